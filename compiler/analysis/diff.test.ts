import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { load } from '../../vm/index.js';
import { emit } from '../bytecode/emit.js';
import { encode } from '../bytecode/encode.js';
import { cappedAt, compare, equals, field, number, plus, variable } from '../ir/expressions.js';
import { assign, rule, when } from '../ir/statements.js';
import { assemble, compile, compileFile, diff, disassemble } from '../node.js';
import { programOf } from './side.js';

const hushspec = (rules, extensions) => compile(JSON.stringify({ hushspec: '1.0.0', rules, extensions }));
const between = (make, old, next) => diff(make(old), make(next));
const settingsOf = ({ settings }) => settings.map(({ name, effect }) => `${name} ${effect}`);

const paths = (patterns) => hushspec({ forbidden_paths: { patterns } });
const hosts = (allow) => hushspec({ egress: { allow } });
const commands = (forbidden_patterns) => hushspec({ shell_commands: { forbidden_patterns } });

/** A shipped pack against itself after `edit`. */
function edited(name, edit) {
  const read = () => parse(readFileSync(`rulepacks/${name}.yaml`, 'utf8'), { version: '1.1' });
  const pack = read();
  edit(pack);
  return diff(compile(JSON.stringify(read())), compile(JSON.stringify(pack)));
}

describe('patterns', () => {
  it('shows the file that a shorter glob lets through', () => {
    expect(between(paths, ['**/.env*'], ['**/.env'])).toMatchObject({
      relation: 'wider',
      wider: [
        {
          request: { type: 'file_read', target: '.enva' },
          old: { decision: 'deny' },
          new: { decision: 'allow' },
        },
      ],
      narrower: [],
    });
  });

  it('shows the host that a deeper wildcard lets through', () => {
    const { relation, wider } = between(hosts, ['*.example.com'], ['**.example.com']);
    expect([relation, wider[0].request]).toEqual(['wider', { type: 'egress', target: 'a.a.example.com' }]);
  });

  it('proves that longer gaps catch no less', () => {
    const within = (gap) => commands([`(password|token).{0,${gap}}=.{0,${gap}}[A-Z0-9]{20}`]);
    expect(between(within, 60, 100)).toMatchObject({ relation: 'narrower', unknown: [] });
  });

  it('shows the key that a longer count misses', () => {
    const secrets = (pattern) =>
      hushspec({ secret_patterns: { patterns: [{ name: 'aws', pattern, severity: 'critical' }] } });
    const { relation, wider } = between(secrets, 'AKIA[0-9A-Z]{16}', 'AKIA[0-9A-Z]{17}');
    expect([relation, wider[0].request.content]).toEqual(['wider', 'AKIA0000000000000000']);
  });

  it.each([
    ['reordering', commands, ['a+b', 'c'], ['c', 'a+b']],
    ['a redundant glob', paths, ['**/.ssh/**'], ['**/.ssh/**', '/root/.ssh/id_*']],
    ['a glob that no normalised path matches', paths, ['x'], ['x', 'a/../b', './c', 'd/', 'e//f']],
    ['another spelling of a host', hosts, ['Bücher.example.'], ['xn--bcher-kva.example']],
    ['one pattern split in two', commands, ['rm -[rf]'], ['rm -r', 'rm -f']],
  ])('proves %s equivalent', (_, make, old, next) => {
    expect(between(make, old, next).relation).toBe('equivalent');
  });

  it('gives one witness for each pair of rules', () => {
    const { relation, wider, narrower } = between(commands, ['a', 'b', 'c'], ['c', 'd']);
    expect([
      relation,
      ...[wider, narrower].map((each) => each.map(({ request }) => request.target).sort()),
    ]).toEqual(['mixed', ['a', 'b'], ['d']]);
  });

  it('stops at a hundred witnesses, and says so', () => {
    const many = Array.from({ length: 120 }, (_, at) => `^c${at}$`);
    expect(between(commands, many, [])).toMatchObject({
      relation: 'wider',
      wider: { length: 100 },
      truncated: true,
    });
  });
});

it('settles every pair of the built-in rulesets', () => {
  const programs = ['permissive', 'default', 'strict', 'ai-agent', 'cicd', 'remote-desktop', 'panic'].map(
    (name) => compileFile(name),
  );
  for (const [at, old] of programs.entries()) {
    for (const next of programs.slice(at + 1))
      expect(diff(old, next)).toMatchObject({ unknown: [], truncated: false });
  }
  expect(diff(programs[1], programs[2]).relation).toBe('narrower');
});

describe('malformed requests', () => {
  const origins = (match) =>
    hushspec({}, { origins: { default_behavior: 'minimal_profile', profiles: [{ id: 'p', match }] } });

  it('are shown when nothing else is wider', () => {
    expect(between(origins, { provider: 'slack' }, {}).wider).toMatchObject([
      {
        request: { origin: { provider: false } },
        old: { matched_rule: '__unreadable_request__' },
        new: { decision: 'allow' },
      },
    ]);
  });

  it('do not make a widening or a tightening mixed', () => {
    const gated = (when) => hushspec({ shell_commands: { forbidden_patterns: ['rm'], when } });
    expect(between(gated, undefined, { context: { env: 'prod' } }).relation).toBe('wider');
    expect(between(gated, { context: { env: 'prod' } }, undefined).relation).toBe('narrower');
  });

  it('include a target that hides a second host', () => {
    const open = (block) => hushspec({ egress: { block, default: 'allow' }, secret_patterns: {} });
    const text = disassemble(open(['a.example']).bytes);
    const [load] = /load v\d \["target"\].*/.exec(text);
    const header = text.slice(0, text.indexOf('.code'));
    const scanning = (scan) => assemble(`${header}.code\n${load}\n${scan}\ndecide {"decision": "allow"}\n`);
    const register = /v\d/.exec(load)[0];
    const { wider } = diff(scanning(`measure n0 ${register} port`), scanning(''));
    expect(wider).toMatchObject([{ request: { target: expect.stringContaining('://') } }]);
  });
});

describe('measures', () => {
  it('finds the time at which a window in another zone differs', () => {
    const during = (timezone) =>
      hushspec({
        shell_commands: {
          forbidden_patterns: ['rm'],
          when: { time_window: { start: '09:00', end: '17:00', timezone } },
        },
      });
    expect(between(during, 'UTC', 'America/New_York').relation).toBe('mixed');
  });

  it('knows that small limits bound the ratio of a patch', () => {
    const patches = (max_imbalance_ratio) =>
      hushspec({
        patch_integrity: { max_additions: 4, max_deletions: 4, require_balance: true, max_imbalance_ratio },
      });
    expect(between(patches, 5, 10).relation).toBe('equivalent');
    expect(between(patches, 3, 10).relation).toBe('wider');
  });

  it('hides text beyond a shorter scan', () => {
    const scanning = (max_input_bytes) =>
      hushspec({}, { detection: { jailbreak: { enabled: true, max_input_bytes } } });
    expect(between(scanning, 1000, 100)).toMatchObject({ relation: 'wider', unknown: [] });
    expect(between(scanning, 100, 1000).relation).toBe('narrower');
  });

  it('shows that a longer scan can spoil a match that the shorter one cut off', () => {
    const scanning = (max_scan_bytes) =>
      hushspec({}, { detection: { prompt_injection: { enabled: true, max_scan_bytes } } });
    const { wider } = between(scanning, 200, 400);
    expect(wider[0].request.content).toMatch(/^.{200}\u0301$/s);
  });

  it('follows the scores of the detectors', () => {
    const blocking = (block_at_or_above) =>
      hushspec({}, { detection: { prompt_injection: { enabled: true, block_at_or_above } } });
    expect(between(blocking, 'high', 'critical').relation).toBe('wider');
    expect(between(blocking, 'critical', 'high').relation).toBe('narrower');
  });
});

describe('packs', () => {
  it('shows the intake that a higher max_score approves', () => {
    const { relation, wider } = edited('baseline', ({ tiers }) => (tiers[0].max_score += 1));
    expect([relation, wider[0].old.outcome, wider[0].new.outcome]).toEqual([
      'wider',
      'NEEDS_REVIEW',
      'APPROVED',
    ]);
  });

  it('proves a heavier weight narrower, though it changes who reviews', () => {
    expect(edited('baseline', (pack) => (pack.risk_factors[0].weight += 3)).relation).toBe('narrower');
  });

  it('lists a lost obligation, and accepts a further one', () => {
    expect(settingsOf(edited('baseline', ({ tiers }) => tiers[1].obligations.pop()))).toEqual([
      'obligations wider',
    ]);
    expect(edited('baseline', ({ tiers }) => tiers[1].reviewers.push('board')).relation).toBe('narrower');
  });

  it('lists an intake that falls to an earlier tier with the same verdict', () => {
    expect(settingsOf(edited('baseline', ({ tiers }) => (tiers[1].max_score += 1)))).toContain('tier wider');
  });

  const runtime = ({ weight = 2, ...settings }) =>
    compile(
      JSON.stringify({
        version: 1,
        risk_factors: [{ id: 'F', name: 'f', weight, when: 'effect.verb == "delete"' }],
        ...settings,
      }),
    );

  it.each([
    [{ weight: 1 }, 'wider', 'score wider'],
    [{ weight: 3 }, 'narrower', 'score narrower'],
    [{ budget: { session: 21 } }, 'wider', 'budget.session wider'],
    [{ budget: { max_calls: 5 } }, 'narrower', 'budget.max_calls narrower'],
    [{ mode: 'monitor' }, 'wider', 'mode wider'],
    [{ envelope: { allowed_egress: ['a.example'] } }, 'wider', 'envelope.allowed_egress wider'],
    [{ tools: { send: { verb: 'none' } } }, 'unknown', 'tools.send unknown'],
  ])('weighs %j in a runtime pack', (change, relation, setting) => {
    const result = between(runtime, {}, change);
    expect([result.relation, result.wider, settingsOf(result)]).toEqual([relation, [], [setting]]);
  });
});

describe('what a guard or a launcher acts on', () => {
  const posture = ({ to = 'locked', calls = 10 }) =>
    hushspec(
      {},
      {
        posture: {
          initial: 'open',
          states: {
            open: { capabilities: ['shell'], budgets: { tool_calls: calls } },
            locked: {},
            other: {},
          },
          transitions: [{ from: 'open', to, on: 'any_violation' }],
        },
      },
    );

  it('does not prove a changed transition', () => {
    expect(between(posture, {}, { to: 'other' })).toMatchObject({
      relation: 'unknown',
      settings: [{ name: 'posture', old: { next: 'locked' }, new: { next: 'other' } }],
    });
  });

  describe('critical violations', () => {
    const locking = ({ paths = [], on = 'critical_violation', ...key }) =>
      hushspec(
        {
          forbidden_paths: { patterns: paths },
          secret_patterns: {
            patterns: [
              { name: 'key', pattern: 'AKIA[0-9]{4}', severity: 'critical', ...key },
              { name: 'prefix', pattern: 'AKIA', severity: 'error' },
            ],
          },
        },
        {
          posture: {
            initial: 'open',
            states: { open: { capabilities: ['file_write'] }, locked: {} },
            transitions: [{ from: '*', to: 'locked', on }],
          },
        },
      );

    it.each([
      [{}, { pattern: 'AKIA[0-9]{5}' }, 'wider', ['critical_violation wider']],
      [{}, { severity: 'error' }, 'wider', ['critical_violation wider']],
      [{ severity: 'error' }, {}, 'narrower', ['critical_violation narrower']],
      [{}, { name: 'renamed' }, 'equivalent', []],
      [{}, { paths: ['**/.env'] }, 'narrower', []],
      [{ on: 'user_denial' }, { on: 'user_denial', severity: 'error' }, 'equivalent', []],
    ])('%j to %j is %s', (old, next, relation, settings) => {
      const result = between(locking, old, next);
      expect([result.relation, result.wider, settingsOf(result)]).toEqual([relation, [], settings]);
    });
  });

  it('does not prove a move to a profile that may cross to other origins', () => {
    const slackUnder = (id) => {
      const profile = (own, allow_cross_origin) => ({
        id: own,
        match_rules: { provider: own === id ? 'slack' : 'teams' },
        bridge_policy: { allow_cross_origin },
      });
      const profiles = [profile('closed', false), profile('open', true)];
      return compile(JSON.stringify({ version: '1.4.0', name: 'p', guards: {}, origins: { profiles } }));
    };
    const result = between(slackUnder, 'closed', 'open');
    expect([result.relation, settingsOf(result)]).toEqual(['unknown', ['origin_profile unknown']]);
  });

  const declaring = (all) => {
    const policies = all.map((settings) => ({ format: 'hashimori', hash: '', settings }));
    return encode(emit([], { policy_hash: '', policies }));
  };
  const [open, locked] = ['open', 'locked'].map((initial) => ({ posture: { initial } }));
  const egress = (allowed_egress) => ({ envelope: { allowed_egress } });
  const calls = (max_calls) => ({ budget: { max_calls } });

  it.each([
    [[locked], [open, locked], 'posture.initial unknown'],
    [[calls(5)], [calls(5), calls('many')], 'budget.max_calls unknown'],
    [[egress([])], [egress(null), egress(['*'])], 'envelope.allowed_egress unknown'],
    [[], [{ mode: 'monitor' }], 'mode wider'],
  ])('reads settings that no compiler writes as a guard does: %j to %j', (old, next, setting) => {
    expect(settingsOf(between(declaring, old, next))).toEqual([setting]);
  });

  it("orders a state's budgets", () => {
    expect(between(posture, {}, { calls: 11 }).relation).toBe('wider');
    expect(between(posture, {}, { calls: 9 }).relation).toBe('narrower');
  });

  const pbp = ({ process, ...files }) =>
    compile(JSON.stringify({ pbp: 1, id: 'p', files, network: 'none', process }));

  it('tells a right to execute from a right to read', () => {
    expect(settingsOf(between(pbp, { read: ['/usr'] }, { exec: ['/usr'] }))).toEqual(['sandbox.exec wider']);
    expect(between(pbp, { exec: ['/usr'] }, { exec: ['/usr/bin'] }).relation).toBe('narrower');
    expect(between(pbp, { process: { max_pids: 9 } }, {}).relation).toBe('wider');
  });

  it('sees sandbox lists that were changed behind unchanged code', () => {
    const honest = pbp({ write: ['/work'] });
    const forged = assemble(disassemble(honest.bytes).replace('"write": ["/work"]', '"write": ["/"]'));
    expect(load(forged).info.policies[0].settings.sandbox.write).toEqual(['/']);
    expect(settingsOf(diff(honest, forged))).toEqual(['sandbox wider']);
  });

  it('compares across formats', () => {
    const { wider } = diff(
      pbp({ write: ['/work'] }),
      hushspec({ path_allowlist: { enabled: true, read: ['/**'], write: ['/work/**'] } }),
    );
    expect(wider.map(({ request }) => request.type)).toContain('file_read');
  });
});

it('says unknown, with the reason, when its steps run out', () => {
  expect(diff(compileFile('default'), compileFile('strict'), { steps: 1000 })).toMatchObject({
    relation: 'unknown',
    unknown: [expect.stringContaining('1000 steps')],
  });
});

it('refuses what is not a program', () => {
  expect(() => diff('hushspec: "1.0.0"', compileFile('default'))).toThrow('not a .pvm file');
});

it.each([
  ['a negative weight', (score) => plus(score, -5)],
  ['a cap', (score) => cappedAt(score, 1)],
])('follows a score that passes a threshold, and that %s brings back', (_, lower) => {
  const score = variable('n', 'score');
  const flag = (name) => equals(field([name]), true);
  const scoring = (later) =>
    programOf([
      assign(score, number(0)),
      when(flag('a'), assign(score, plus(score, 5))),
      later,
      when(flag('c'), assign(score, plus(score, 1))),
      when(compare(score, '>', 3), rule({ decision: 'deny' })),
    ]);
  const { wider } = diff(scoring([]), scoring(when(flag('b'), assign(score, lower(score)))));
  expect(wider).toMatchObject([{ request: { a: true, b: true } }]);
});
