import { mkdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { compile, compileFile } from '../compiler/node.js';
import { scratch } from '../testing/cli.js';
import { load } from '../vm/index.js';
import { approve, createGuard, memoryStore, verifyLog } from './index.js';
import { stateFiles } from './state.js';

const programOf = (document) => load(compile(JSON.stringify(document)).bytes);
const hushspec = (rules = {}, extensions = undefined) => programOf({ hushspec: '1.0.0', rules, extensions });
const withSettings = (program, ...all) => ({
  ...program,
  info: { ...program.info, policies: all.map((settings) => ({ format: 'hushspec', hash: '', settings })) },
});

const bash = (command, more) => ({ tool_name: 'Bash', tool_input: { command }, ...more });
const read = (file_path, more) => ({ tool_name: 'Read', tool_input: { file_path }, ...more });
const write = (file_path, content = '') => ({ tool_name: 'Write', tool_input: { file_path, content } });
const fetch = (url) => ({ tool_name: 'WebFetch', tool_input: { url } });
const TOKEN = `ghp_${'a1B2'.repeat(9)}`;

function setUp(program, options = {}, files = {}) {
  const workspace = scratch({ '.env': '', 'a.txt': '', ...files });
  const guard = createGuard({ program, workspace, home: scratch(), ...options });
  async function decisions(...calls) {
    const all = [];
    for (const call of calls) all.push((await guard.check(call)).decision);
    return all;
  }
  const session = async (id = 'default') => (await guard.store.list()).sessions.get(id);
  return { guard, workspace, decisions, session };
}

describe('effects as HushSpec actions', () => {
  const rules = {
    forbidden_paths: { patterns: ['**/.env', '**/vault/**'] },
    egress: { allow: ['example.com'], default: 'block' },
    shell_commands: { forbidden_patterns: ['date.*\\|.*wc'] },
    secret_patterns: {
      patterns: [{ name: 'pin', pattern: 'pin: "\\d+"', severity: 'error' }],
      skip_paths: ['**/fixtures/**'],
    },
    tool_access: { allow: ['Bash', 'Read', 'Write', 'WebFetch', 'mcp__crm__find'] },
  };

  it.each([
    [bash('cat a.txt'), 'allow', undefined],
    [bash('cat .env'), 'deny', 'rules.forbidden_paths'],
    [bash('grep -r key vault'), 'deny', 'rules.forbidden_paths'],
    [bash('curl https://example.com/a'), 'allow', undefined],
    [bash('ls; curl https://other.example'), 'deny', 'rules.egress'],
    [bash('date | wc'), 'deny', 'rules.shell_commands'],
    [bash('frobnicate'), 'warn', 'guard.unknown'],
    [write('b.txt', 'pin: "1234"'), 'deny', 'rules.secret_patterns'],
    [write('fixtures/b.txt', 'pin: "1234"'), 'allow', undefined],
    [{ tool_name: 'mcp__crm__find', tool_input: { text: 'Ada' } }, 'allow', undefined],
    [{ tool_name: 'mcp__crm__find', tool_input: { text: 'pin: "1234"' } }, 'deny', 'rules.secret_patterns'],
    [{ tool_name: 'mcp__crm__drop', tool_input: {} }, 'deny', 'rules.tool_access'],
  ])('%j is %s', async (call, decision, rule) => {
    const ruling = await setUp(hushspec(rules), {}, { 'vault/key': '' }).guard.check(call);
    expect(ruling.decision).toBe(decision);
    if (rule) expect(ruling.matched_rule).toContain(rule);
  });

  it('judges a symlink by its name and by its target', async () => {
    const { workspace, decisions } = setUp(hushspec(rules), {}, { 'sub/keep': '' });
    symlinkSync('.env', join(workspace, 'notes.txt'));
    symlinkSync('../a.txt', join(workspace, 'sub/.env'));
    expect(await decisions(read('notes.txt'), read('sub/.env'))).toEqual(['deny', 'deny']);
  });

  it('asks about a tool that the policy allows only by default', async () => {
    expect(
      await setUp(hushspec({ tool_access: { default: 'allow' } })).decisions({ tool_name: 'launch' }),
    ).toEqual(['warn']);
  });
});

describe('failing closed', () => {
  it.each([[null], [{}], [{ tool_name: 7 }], [read('a', { session_id: {} })], [read('a', { cost_usd: -1 })]])(
    'denies the call %j',
    async (call) => {
      expect(await setUp(hushspec()).guard.check(call)).toMatchObject({
        decision: 'deny',
        matched_rule: 'guard.error',
      });
    },
  );

  it('denies, in any mode, when the store or the log fails', async () => {
    const store = { ...memoryStore(), update: () => Promise.reject(new Error('store is down')) };
    const monitored = setUp(hushspec(), { store, mode: 'monitor', onReceipt() {} });
    expect(await monitored.guard.check(read('a.txt'))).toMatchObject({
      decision: 'deny',
      reason: 'store is down',
    });
    const log = join(scratch({ file: '' }), 'file', 'log.jsonl');
    expect(await setUp(hushspec(), { log }).decisions(read('a.txt'))).toEqual(['deny']);
  });

  it('refuses to monitor without a record', () => {
    expect(() => createGuard({ program: hushspec(), mode: 'monitor' })).toThrow('needs `log` or `onReceipt`');
  });
});

describe('a warning', () => {
  const asking = () => hushspec({ tool_access: { require_confirmation: ['Read'] } });

  it('is refused without a callback', async () => {
    const ruling = await setUp(asking()).guard.check(read('a.txt'));
    expect(ruling).toMatchObject({ decision: 'warn', enforcement: { outcome: 'blocked' } });
  });

  it.each([
    [() => true, 'allow', 'confirmed'],
    [async () => false, 'deny', 'blocked'],
    [() => 'no', 'deny', 'blocked'],
    [() => Promise.reject(new Error('no terminal')), 'deny', 'blocked'],
  ])('is put to the callback %s', async (confirm, decision, outcome) => {
    const { guard, session } = setUp(asking(), { confirm });
    expect(await guard.check(read('.env'))).toMatchObject({ decision, enforcement: { outcome } });
    expect(await session()).toMatchObject(
      decision === 'allow' ? { calls: 1, max_sensitivity: 3 } : { calls: 0, max_sensitivity: 0 },
    );
  });

  it('stays denied if a panic began while the person thought', async () => {
    const { guard } = setUp(asking(), { confirm: () => guard.panic().then(() => true) });
    expect(await guard.check(read('a.txt'))).toMatchObject({
      decision: 'deny',
      matched_rule: '__hushspec_panic__',
    });
  });

  it('is approved from the terminal for one call, in one session, for an hour', async () => {
    let time = Date.now();
    const { guard, decisions } = setUp(hushspec(), { confirm: 'terminal', now: () => time });
    const reworded = { tool_name: 'Bash', tool_input: { command: 'frobnicate a', description: 'again' } };
    await approve(guard.store, (await guard.check(bash('frobnicate a'))).incident, time);
    const others = [
      bash('frobnicate b'),
      bash('frobnicate a', { session_id: 'other' }),
      bash('frobnicate a', { cwd: '/' }),
    ];
    expect(await decisions(...others, reworded, reworded)).toEqual(['deny', 'deny', 'deny', 'allow', 'deny']);
    await approve(guard.store, (await guard.check(reworded)).incident, time);
    time += 3_600_000;
    expect(await decisions(reworded)).toEqual(['deny']);
  });

  it('is the only thing that can be approved', async () => {
    const { guard } = setUp(hushspec({ tool_access: { block: ['Read'] } }), { confirm: 'terminal' });
    await expect(approve(guard.store, (await guard.check(read('a.txt'))).incident)).rejects.toThrow(
      'no call',
    );
  });
});

describe('limits', () => {
  it('admits exactly the calls that the tightest policy allows, even at once and in monitor mode', async () => {
    const settings = [9, 5].map((max_calls) => ({ mode: 'monitor', budget: { max_calls } }));
    const { guard } = setUp(withSettings(hushspec(), ...settings));
    const rulings = await Promise.all(Array.from({ length: 20 }, () => guard.check(read('a.txt'))));
    expect(rulings.filter(({ decision }) => decision === 'allow')).toHaveLength(5);
  });

  it('estimates cost without drift', async () => {
    const { decisions } = setUp(
      withSettings(hushspec(), { budget: { max_cost_usd: 1, cost_per_call_usd: 0.1 } }),
    );
    expect((await decisions(...Array(12).fill(read('a.txt')))).indexOf('deny')).toBe(10);
  });

  it('prefers reported cost, which never falls', async () => {
    const { guard, decisions, session } = setUp(
      withSettings(hushspec(), { budget: { max_cost_usd: 1, cost_per_call_usd: 0.6 } }),
    );
    await decisions(
      read('a.txt'),
      read('a.txt', { total_cost_usd: 0.25 }),
      read('a.txt', { total_cost_usd: 0.1 }),
    );
    expect(await session()).toMatchObject({ calls: 3, cost_usd: 0.25 });
    await guard.record(read('a.txt', { cost_usd: 0.75 }));
    expect((await guard.check(read('a.txt'))).matched_rule).toBe('guard.budget.max_cost_usd');
  });

  it('feeds `when.rate`, by the session and by the minute', async () => {
    let time = 1e12;
    const blockAfter = (counter) =>
      hushspec({
        tool_access: { block: ['Read'], when: { rate: { counter, threshold: 2, comparison: 'gte' } } },
      });
    const both = ['file_reads', 'file_reads_per_minute'].map((counter) =>
      setUp(blockAfter(counter), { now: () => time }),
    );
    for (const { decisions } of both)
      expect(await decisions(...Array(3).fill(read('a.txt')))).toEqual(['allow', 'allow', 'deny']);
    time += 61_000;
    expect([await both[0].decisions(read('a.txt')), await both[1].decisions(read('a.txt'))]).toEqual([
      ['deny'],
      ['allow'],
    ]);
  });

  it("holds an origin profile's budget", async () => {
    const origins = { profiles: [{ id: 'chat', match: { provider: 'slack' }, budgets: { tool_calls: 1 } }] };
    const call = read('a.txt', { origin: { provider: 'slack' } });
    expect(await setUp(hushspec({}, { origins })).decisions(call, call)).toEqual(['allow', 'deny']);
  });
});

describe('posture', () => {
  const all = ['tool_call', 'file_access', 'file_write'];
  const program = () =>
    hushspec(
      {
        forbidden_paths: { patterns: ['**/.env'] },
        secret_patterns: { patterns: [{ name: 'key', pattern: 'KEY', severity: 'critical' }] },
      },
      {
        posture: {
          initial: 'work',
          states: {
            work: { capabilities: all, budgets: { file_writes: 2 } },
            look: { capabilities: all.slice(0, 2) },
            locked: {},
          },
          transitions: [
            { from: 'work', to: 'look', on: 'any_violation' },
            { from: 'work', to: 'look', on: 'budget_exhausted' },
            { from: '*', to: 'locked', on: 'critical_violation' },
            { from: 'look', to: 'work', on: 'timeout', after: '5m' },
          ],
        },
      },
    );

  it('narrows on a violation, until a timeout', async () => {
    let time = 1e12;
    const { decisions } = setUp(program(), { now: () => time });
    expect(await decisions(read('.env'), write('b'), read('a.txt'))).toEqual(['deny', 'deny', 'allow']);
    time += 300_000;
    expect(await decisions(write('b'))).toEqual(['allow']);
  });

  it('locks on a critical violation', async () => {
    expect(await setUp(program()).decisions(write('b', 'KEY'), read('a.txt'))).toEqual(['deny', 'deny']);
  });

  it('moves on when a budget is used up', async () => {
    const { decisions, session } = setUp(program());
    expect(await decisions(write('b'), write('c'))).toEqual(['allow', 'allow']);
    expect((await session()).posture.state).toBe('look');
  });
});

describe('a runtime pack', () => {
  const pack = (more) => programOf({ version: 1, pack: { name: 'test' }, ...more });
  const priced = () =>
    pack({
      budget: { per_call: 5, session: 6 },
      risk_factors: [{ id: 'R', name: 'Reads', weight: 3, when: 'effect.verb == "read"' }],
    });

  it('has its scores summed over a call', async () => {
    expect(await setUp(priced()).guard.check(bash('cat a.txt .env'))).toMatchObject({
      decision: 'warn',
      score: 6,
      reason: expect.stringMatching(/^Reads: .* 6.* 5/),
    });
  });

  it('has its session budget refilled only when a person agrees to more', async () => {
    const { guard, decisions } = setUp(priced());
    const [cheap, dear] = [read('a.txt'), bash('cat a.txt .env')];
    expect(await decisions(cheap, cheap, cheap, bash('pwd'), dear)).toEqual([
      'allow',
      'allow',
      'warn',
      'allow',
      'warn',
    ]);
    await guard.record(dear);
    expect(await decisions(cheap)).toEqual(['warn']);
    await guard.record(cheap);
    expect(await decisions(cheap, cheap, cheap)).toEqual(['allow', 'allow', 'warn']);
  });

  it('is told which hosts its envelope allows', async () => {
    const { decisions } = setUp(
      pack({
        envelope: { allowed_egress: ['*.Example.com', 'api-*.*.test'] },
        red_zones: [
          {
            id: 'Z',
            name: 'Out',
            message: 'No.',
            when: 'effect.verb == "egress" and not effect.allowlisted',
          },
        ],
      }),
    );
    const hosts = [
      'a.example.com',
      'api-1.eu.test',
      'example.com',
      'a.example.com.evil.test',
      'a.example.com@evil.test',
      'api-.test',
    ];
    expect(await decisions(...hosts.map((host) => fetch(`https://${host}/`)))).toEqual([
      'allow',
      'allow',
      'deny',
      'deny',
      'deny',
      'deny',
    ]);
  });
});

describe('taint', () => {
  it('stops private data, untrusted input and a way out across calls, and nothing less', async () => {
    const { decisions } = setUp(load(compileFile('builtin:coding-agent').bytes), { confirm: () => true });
    const out = bash('curl https://example.com/');
    expect(await decisions(fetch('https://example.org/'), bash('ls'), out)).toEqual([
      'allow',
      'allow',
      'allow',
    ]);
    expect(await decisions(read('.env'), bash('ls'), { ...out, agent_type: 'helper' })).toEqual([
      'allow',
      'allow',
      'deny',
    ]);
    expect(await decisions({ ...out, session_id: 'other' })).toEqual(['allow']);
  });

  it('rises with reads, fetches and secrets in output, and not with a denied call', async () => {
    const { guard, decisions, session } = setUp(hushspec({ forbidden_paths: { patterns: ['**/.env'] } }));
    await decisions(read('a.txt'), read('.env'));
    expect(await session()).toMatchObject({ max_sensitivity: 1, untrusted: false });
    await guard.record(bash('ls'), { stdout: `x\n${TOKEN}` });
    await decisions(fetch('https://example.com'), read('a.txt'));
    expect(await session()).toMatchObject({ max_sensitivity: 3, untrusted: true });
  });
});

describe('panic', () => {
  it.each(['enforce', 'monitor', 'observe'])('stops one session, or all, in %s mode', async (mode) => {
    const { guard, decisions } = setUp(hushspec(), { mode, onReceipt() {} });
    const calls = ['a', 'b'].map((session_id) => read('a.txt', { session_id }));
    await guard.panic({ session_id: 'a' });
    expect(await decisions(...calls)).toEqual(['deny', 'allow']);
    await guard.panic();
    await guard.resume({ session_id: 'a' });
    expect(await decisions(...calls)).toEqual(['deny', 'deny']);
    await guard.resume();
    expect(await decisions(...calls)).toEqual(['allow', 'allow']);
  });

  it('latches on a sentinel in any folder above the call', async () => {
    const { guard, workspace, decisions } = setUp(
      hushspec(),
      {},
      { '.hushspec_panic': '', 'deep/er/file': '' },
    );
    const call = read('file', { cwd: join(workspace, 'deep/er') });
    expect((await guard.check(call)).matched_rule).toBe('__hushspec_panic__');
    rmSync(join(workspace, '.hushspec_panic'));
    expect(await decisions(call)).toEqual(['deny']);
    await guard.resume();
    expect(await decisions(call)).toEqual(['allow']);
  });
});

describe('self-protection, under a policy that allows everything and only observes', () => {
  function protectedGuard() {
    const workspace = scratch({
      'rules/policy.yaml': '',
      '.claude/settings.json': '',
      'dotfiles/cursor.json': '',
      'src/a': '',
    });
    mkdirSync(join(workspace, '.cursor'));
    symlinkSync('../dotfiles/cursor.json', join(workspace, '.cursor/hooks.json'));
    symlinkSync('rules/policy.yaml', join(workspace, 'alias'));
    const protect = [join(workspace, 'rules/policy.yaml')];
    return createGuard({ program: hushspec(), workspace, protect, mode: 'observe', onReceipt() {} });
  }

  it.each([
    'echo x > rules/policy.yaml',
    'sed -i s/deny/allow/ src/../rules/policy.yaml',
    'echo x >> alias',
    'cd rules && rm policy.yaml',
    'rm rules/*',
    'rm -r rules',
    'mv rules old',
    'find . -name "*.yaml" -delete',
    'ln -s /tmp/elsewhere .gemini',
    `cat ${stateFiles().log}`,
    'mv .claude old',
    'cp src/a .claude/settings.json',
    'echo {} > .claude/settings.local.json',
    'echo {} > src/.Codex/Hooks.json',
    'echo {} > dotfiles/cursor.json',
    `rm ${stateFiles().sessions}`,
    'rm ../other/.hushspec_panic',
    'policy panic --off',
    'policy approve 1',
    'policy session reset --all',
    'policy uninstall claude-code',
    'echo {} | policy hook claude-code',
  ])('denies %s', async (command) => {
    expect(await protectedGuard().check(bash(command))).toMatchObject({
      decision: 'deny',
      matched_rule: 'guard.self_protection',
    });
  });

  it.each([
    'tar xf a.tar',
    'cp -r /tmp/other/. .',
    'find . -mtime +9 -delete',
    'cp -r .claude /tmp/backup/.claude',
  ])('asks about %s', async (command) => {
    expect(await protectedGuard().check(bash(command))).toMatchObject({
      evaluated: 'warn',
      matched_rule: 'guard.self_protection',
    });
  });

  it.each([
    'cat rules/policy.yaml .claude/settings.json',
    'cp rules/policy.yaml draft.yaml',
    'echo x > rules/policy.yaml.bak',
    'mkdir -p .claude/commands && echo x > .claude/commands/a.md',
    'rm -r src',
    'mkdir .codex',
    'find . -name "*.pyc" -delete',
    'git checkout -b topic && git commit -m "policy approve"',
  ])('has nothing against %s', async (command) => {
    expect((await protectedGuard().check(bash(command))).evaluated).toBe('allow');
  });
});

describe('modes, the log and swapping', () => {
  const strict = () => hushspec({ forbidden_paths: { patterns: ['**/.env'] } });

  it('has logged each of many calls at once by the time it is answered', async () => {
    const log = join(scratch(), 'log.jsonl');
    const { guard } = setUp(strict(), { log });
    const checkAndLook = async () => {
      const { incident } = await guard.check(read('a.txt'));
      expect(readFileSync(log, 'utf8')).toContain(incident);
    };
    await Promise.all(Array.from({ length: 20 }, checkAndLook));
    expect(verifyLog([log])).toMatchObject({ entries: 21 });
  });

  it('logs what monitor mode lets through, without its secrets', async () => {
    const log = join(scratch(), 'log.jsonl');
    const { guard, session } = setUp(strict(), { mode: 'monitor', log });
    const ruling = await guard.check(bash(`grep ${TOKEN} .env`));
    expect(ruling).toMatchObject({ decision: 'allow', evaluated: 'deny' });
    expect((await session()).max_sensitivity).toBe(3);
    const text = readFileSync(log, 'utf8');
    expect(text).not.toContain(TOKEN);
    expect(JSON.parse(text.trim().split('\n').at(-1)).receipt).toMatchObject({
      receipt_id: ruling.incident,
      decision: 'deny',
      enforcement: { mode: 'monitor', outcome: 'would_block' },
    });
  });

  it('enforces unless every policy asks for less', async () => {
    expect(await setUp(withSettings(strict())).decisions(read('.env'))).toEqual(['deny']);
    expect(await setUp(withSettings(strict(), { mode: 'observe' }, {})).decisions(read('.env'))).toEqual([
      'deny',
    ]);
    expect(await setUp(withSettings(strict(), { mode: 'observe' })).decisions(read('.env'))).toEqual([
      'allow',
    ]);
  });

  it('swaps the policy, keeps the sessions, and survives a bad one', async () => {
    const { guard, decisions, session } = setUp(hushspec());
    expect(await decisions(read('.env'))).toEqual(['allow']);
    guard.swap(strict());
    expect(() => guard.swap({})).toThrow('needs a program');
    expect(await decisions(read('.env'))).toEqual(['deny']);
    expect(await session()).toMatchObject({ calls: 1, denies: 1 });
  });
});
