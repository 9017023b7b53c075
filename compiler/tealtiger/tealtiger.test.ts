import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { createGuard } from '../../guard/index.js';
import { policy, scratch } from '../../testing/cli.js';
import { corpus, describeCorpus } from '../../testing/corpora.js';
import { load } from '../../vm/index.js';
import { MARKS } from '../formats.js';
import { canonicalPolicy, compile, hashPolicy } from '../node.js';
import { tealTiger } from './index.js';
import { tealTigerSchema } from './schema.js';

const FILES = {
  '.env': 'A=1',
  'app/.env': 'A=1',
  'src/a.py': '',
  'a.py': '',
  'README.md': '',
  'build/a': '',
};
const shell = (command) => ({ tool_name: 'terminal', tool_input: { command } });
const view = (path) => ({ tool_name: 'file_editor', tool_input: { command: 'view', path } });
const create = (path, file_text = 'x') => ({
  tool_name: 'file_editor',
  tool_input: { command: 'create', path, file_text },
});

function guardOf(text, files = FILES) {
  const program = load(compile(text).bytes);
  return createGuard({ program, workspace: scratch(files), home: scratch(), onReceipt() {} });
}

const FILE_POLICY = `file_policy:
  read_allowlist: [src/**, '*.md', /opt/docs/**]
  read_denylist: ['*secret*', '**/*.{pem,key}', ~/.ssh/**, /etc/**, tmp/**]
  write_denylist: [.git/hooks/**]`;

it.each([
  [view('src/a.py'), 'allow'],
  [view('docs/a.md'), 'allow'],
  [view('/opt/docs/a'), 'allow'],
  [view('../other/a.md'), 'deny'],
  [view('vendor/src/a.py'), 'deny'],
  [view('src/secret/a.py'), 'deny'],
  [view('src/a.key'), 'deny'],
  [view('src/.ssh/a'), 'deny'],
  [shell('ls'), 'allow'],
  [shell('grep -r x src'), 'allow'],
  [shell('cd src && cat ../a.py'), 'deny'],
  [shell('cp src/a.py lib/.git/hooks/pre-commit'), 'deny'],
  [create('README.md'), 'allow'],
])('file lists: %j', async (call, decision) => {
  expect((await guardOf(FILE_POLICY).check(call)).decision).toBe(decision);
});

it.each([
  ['git status -s', 'allow'],
  ['/bin/ls | grep a', 'allow'],
  ['for f in a b; do ls $f; done', 'allow'],
  ['git stash', 'deny'],
  ['lsof', 'deny'],
  ['sudo ls', 'deny'],
  ['ls $(whoami)', 'deny'],
  ['ls | xargs ls', 'deny'],
  ["grep  -'r' a", 'deny'],
])('command lists: %s', async (line, decision) => {
  const guard = guardOf('commands: {allowlist: [git status, ls, grep], denylist: [grep -r]}');
  expect((await guard.check(shell(line))).decision).toBe(decision);
});

it('takes a bare request for one simple command, or denies it', () => {
  const program = load(compile('command_policy: {allowlist: [ls]}').bytes);
  const decisions = ['ls -l', 'pwd', 'ls; pwd'].map(
    (target) => program.decide({ type: 'shell_command', target }).decision,
  );
  expect(decisions).toEqual(['allow', 'deny', 'deny']);
});

it('blocks the network for commands, but not for the browser', async () => {
  const guard = guardOf('command_policy: {block_network_access: yes}');
  expect(await guard.check(shell('dig a.example'))).toMatchObject({
    decision: 'deny',
    reason_codes: ['COMMAND_DENIED'],
  });
  expect(
    await guard.check({ tool_name: 'browser_navigate', tool_input: { url: 'https://a.example' } }),
  ).toMatchObject({
    decision: 'allow',
    reason_codes: ['BROWSER_ALLOWED'],
  });
});

it('finds secrets in what a tool or a command writes', async () => {
  const secret = 'password = "not-a-real-one"';
  const findings = [{ type: 'secret', category: 'password' }];
  for (const call of [create('a', secret), shell(`echo '${secret}' > a`)]) {
    expect(await guardOf('secret_scan: true').check(call)).toMatchObject({
      decision: 'deny',
      risk_score: 0.95,
      findings,
    });
    expect(await guardOf('secret_scan: {action: warn}').check(call)).toMatchObject({
      decision: 'allow',
      findings,
    });
  }
});

it.each(['{max_iterations: 2}', '{per_session_usd: 0.004}'])(
  'holds the budget %s in every mode',
  async (budget) => {
    const guard = guardOf(`mode: monitor\nbudget: ${budget}\ncommand_policy: {denylist: [pwd]}`);
    expect(await guard.check(shell('pwd'))).toMatchObject({
      decision: 'allow',
      reason_codes: ['COMMAND_DENIED', 'MODE_PASSTHROUGH'],
    });
    expect((await guard.check(shell('ls'))).decision).toBe('allow');
    expect(await guard.check(shell('ls'))).toMatchObject({
      decision: 'deny',
      reason_codes: ['BUDGET_EXCEEDED'],
      risk_score: 0.8,
    });
    await guard.panic();
    expect(await guard.check(shell('ls'))).toMatchObject({ reason_codes: ['SESSION_FROZEN'], risk_score: 1 });
  },
);

it.each(['files', 'commands'])('is told from other formats by each key of `%s`', (alias) => {
  const keys = Object.keys(tealTigerSchema.entries[alias].wrapped.entries);
  expect(MARKS.get(tealTiger)).toEqual(expect.arrayContaining(keys.map((key) => `${alias}.${key}`)));
});

it('resolves aliases, defaults and empty sections before hashing', () => {
  expect(
    canonicalPolicy('mode: observe\nfiles:\ncommands: no\nsecrets: {categories: [token, api_key]}'),
  ).toBe(
    '{"budget":{"max_iterations":0},"mode":"OBSERVE","secret_scan":{"action":"block","categories":["api_key","token"],"enabled":true}}',
  );
  expect(hashPolicy('files: {read_denylist: [a]}')).toBe(hashPolicy('file_policy: {read_denylist: [a]}'));
  expect(hashPolicy('secrets: on')).toBe(hashPolicy('secret_scan: {action: block}'));
});

it.each([
  ['file_policy: {read_denylsit: [a]}', 'did you mean `read_denylist`'],
  ['secret_scan: {action: blok}', 'did you mean `block`'],
  ['secret_scan: {categories: [apikey]}', 'did you mean `api_key`'],
  ['mode: ENFORSE', 'did you mean `ENFORCE`'],
  ['command_policy: {denylist: rm}', 'must be a list'],
  ['command_policy: {allowlist: [yes]}', 'put it in quotes'],
  ['files: {read_denylist: [a]}\nfile_policy: {read_denylist: [b]}', 'keep one'],
  ["file_policy: {read_denylist: ['**/*.(a|b)']}", 'not a regex'],
  ['file_policy: {read_allowlist: [~/a]}', 'absolute path'],
])('refuses %s', (text, message) => {
  expect(() => compile(text)).toThrow(message);
});

describeCorpus("TealTiger's sample", () => {
  const SAMPLE = corpus('tealtiger/governance.yml');

  it('differs from upstream only where upstream is mistaken', () => {
    const input = readFileSync(corpus('tealtiger/upstream-decisions.jsonl'), 'utf8');
    const cwd = scratch(FILES);
    const { stdout } = policy(['check', '-p', SAMPLE, '--json'], {
      cwd,
      input: input.replaceAll('/workspace', cwd),
    });
    const [theirs, ours] = [input, stdout].map((lines) =>
      lines
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    );
    const differences = theirs.flatMap(
      ({ tool_input: { path, command, url }, action, reason_codes, risk_score }, at) => {
        const ruling = ours[at];
        if (ruling.decision !== action.toLowerCase()) return `${ruling.decision} ${path ?? command ?? url}`;
        expect(ruling).toMatchObject({ reason_codes, risk_score });
        return [];
      },
    );
    expect(differences).toEqual([
      'deny ls && rm -r build',
      'deny ls; curl example.com',
      'deny lsof',
      'deny cat .env',
      'allow FOO=1 python a.py',
      'deny app/.env',
      'deny /workspace/.env',
      'deny key.pem',
      'deny /home/u/.ssh/id_rsa',
      'deny src/../README.md',
      'allow /workspace/src/a.py',
      'deny README.md',
      'deny rm -rf build',
    ]);
  });

  it.each([
    [shell('git status'), 0, 'allow'],
    [shell('cat .env'), 2, 'deny'],
    [create('src/../README.md'), 2, 'deny'],
  ])('answers OpenHands: %j', (call, status, decision) => {
    const input = JSON.stringify({ event_type: 'PreToolUse', working_dir: scratch(FILES), ...call });
    const answer = policy(['hook', 'openhands', '-p', SAMPLE], {
      input,
      env: { POLICY_STATE_DIR: scratch() },
    });
    expect([answer.status, JSON.parse(answer.stdout).decision]).toEqual([status, decision]);
  });

  it('lets ordinary work through the full example', async () => {
    const guard = guardOf(readFileSync(corpus('tealtiger/governance.full-example.yml'), 'utf8'));
    for (const line of [
      'git status',
      'git add src && git commit -m x',
      'ls -la',
      'pytest -q 2>/dev/null',
      'cat README.md | head',
      'mkdir -p src/b',
    ])
      expect([line, (await guard.check(shell(line))).decision]).toEqual([line, 'allow']);
  });
});

it('locates a rule whose section is written under its other name', () => {
  const { locate } = compile('mode: enforce\nfiles:\n  read_denylist: [a]');
  expect(locate('file_policy.read_denylist')).toMatchObject({ line: 3 });
});
