import { expect, it } from 'vitest';
import { compile, lint, lintFile } from '../../node.js';

const hushspec = (document) => JSON.stringify({ hushspec: '1.0.0', ...document }, null, 1);
const summary = (findings) => findings.map(({ kind, rule }) => `${kind} ${rule}`);
const secret = (name, pattern, severity) => ({ name, pattern, severity });

it.each([
  [{ forbidden_paths: { patterns: ['./a/**'] } }, 'never_fires rules.forbidden_paths.patterns[0]'],
  [{ forbidden_paths: { patterns: ['a/b', 'a/*'] } }, 'shadowed rules.forbidden_paths.patterns[0]'],
  [{ forbidden_paths: { patterns: ['a', 'a'] } }, 'shadowed rules.forbidden_paths.patterns[1]'],
  [
    { forbidden_paths: { patterns: ['a/b'], exceptions: ['a/*'] } },
    'shadowed rules.forbidden_paths.patterns[0]',
  ],
  [
    { forbidden_paths: { patterns: ['*.key'], exceptions: ['*.md'] } },
    'idle_exception rules.forbidden_paths.exceptions[0]',
  ],
  [
    { forbidden_paths: { patterns: ['a/**'] }, path_allowlist: { enabled: true, read: ['a/b/**'] } },
    'hidden_allow rules.path_allowlist.read[0]',
  ],
  [{ egress: { allow: ['a.b.example'], block: ['**.example'] } }, 'hidden_allow rules.egress.allow[0]'],
  [{ egress: { allow: ['https://a.example'] } }, 'never_fires rules.egress.allow[0]'],
  [
    { tool_access: { block: ['x'], require_confirmation: ['x'] } },
    'shadowed rules.tool_access.require_confirmation[0]',
  ],
  [
    { shell_commands: { forbidden_patterns: ['ab', 'ac', 'a[bc]d'] } },
    'shadowed rules.shell_commands.forbidden_patterns[2]',
  ],
  [
    { secret_patterns: { patterns: [secret('w', 'k[0-9]{4}', 'warn'), secret('c', 'k[0-9]', 'critical')] } },
    'shadowed rules.secret_patterns.patterns.w',
  ],
  [
    { egress: { when: { all_of: [{ context: { a: 1 } }, { not: { context: { a: 1 } } }] } } },
    'never_fires rules.egress.when',
  ],
])('finds the one flaw in %j', (rules, expected) => {
  expect(summary(lint(hushspec({ rules })))).toEqual([expected]);
});

it.each([
  { shell_commands: { forbidden_patterns: ['rm -rf', 'rm'] } },
  { egress: { allow: ['*.example'], block: ['a.example'] } },
  { egress: { enabled: false, allow: ['a'], block: ['a'] } },
  {
    forbidden_paths: { patterns: ['a/**'], exceptions: ['a/b/c'] },
    path_allowlist: { enabled: true, read: ['a/b/*'] },
  },
  {
    forbidden_paths: { patterns: ['a'], when: { context: { x: 1 } } },
    path_allowlist: { enabled: true, read: ['a'] },
  },
])('finds nothing in %j', (rules) => {
  expect(lint(hushspec({ rules }))).toEqual([]);
});

it('gives the place, and an example with its real decision', () => {
  const text =
    'hushspec: "1.0.0"\nrules:\n  egress:\n    block: ["*.example"]\n    allow:\n      - a.example\n';
  expect(lint({ name: 'p.yaml', text })).toMatchObject([
    {
      place: { file: 'p.yaml', line: 6, column: 9 },
      example: {
        request: { type: 'egress', target: 'a.example' },
        decision: { matched_rule: 'rules.egress.block' },
      },
    },
  ]);
});

it('finds a child that loses the patterns of its base, and not one that only adds a block', () => {
  const child = (rules) => lint(hushspec({ extends: 'builtin:default', rules }));
  expect(child({ forbidden_paths: { patterns: ['**/mine'] } })).toMatchObject([
    {
      kind: 'widens_base',
      rule: 'rules.forbidden_paths',
      place: { file: 'memory', line: 5 },
      example: { base: { decision: 'deny' }, decision: { decision: 'allow' } },
    },
  ]);
  expect(child({ path_allowlist: { enabled: true, read: ['src/**'] } })).toEqual([]);
});

it('lets a Clawdstrike child widen a list by asking for just that', () => {
  const child = (guards) => summary(lint(JSON.stringify({ version: '1.2.0', extends: 'default', guards })));
  expect(child({ egress_allowlist: { additional_allow: ['a.example'] } })).toEqual([]);
  expect(child({ forbidden_path: { remove_patterns: ['/etc/passwd'] } })).toEqual([]);
  expect(child({ egress_allowlist: { allow: ['a.example'] } })).toEqual([
    'widens_base guards.egress_allowlist',
  ]);
});

it('accepts a right to execute what may be read', () => {
  const files = { read: ['/usr'], exec: ['/usr/bin'] };
  expect(lint(JSON.stringify({ pbp: 1, id: 'p', files, network: 'none' }))).toEqual([]);
});

it.each(['two', 'one.two'])('finds the origin profile %s, which an earlier one always takes', (second) => {
  const profiles = ['one', second].map((id) => `\n      - {id: ${id}, match: {provider: slack}}`).join('');
  expect(lint(`hushspec: "1.0.0"\nextensions:\n  origins:\n    profiles:${profiles}`)).toMatchObject([
    {
      kind: 'shadowed',
      rule: `extensions.origins.profiles.${second}`,
      place: { line: 6 },
      example: { decision: { origin_profile: 'one' } },
    },
  ]);
});

it('finds such a profile in a Clawdstrike policy', () => {
  const profiles = ['a.b', 'a.c'].map((id) => ({ id, match_rules: { provider: 'slack' } }));
  const policy = JSON.stringify({ version: '1.4.0', guards: {}, origins: { profiles } }, null, 1);
  expect(policy.split('\n')[lint(policy)[0].place.line]).toContain('a.c');
  expect(summary(lint(policy))).toEqual(['shadowed extensions.origins.profiles.a.c']);
});

it.each([
  ['egress', ['*.a.example'], ['x.a.example', 'b.example']],
  ['tool_access', ['ls', 'cat'], ['ls', 'deploy']],
])("finds an origin's allow that lies outside the policy's %s", (block, base, allow) => {
  const extensions = { origins: { profiles: [{ id: 'p', match: {}, [block]: { allow } }] } };
  expect(lint(hushspec({ rules: { [block]: { allow: base } }, extensions }))).toMatchObject([
    {
      kind: 'hidden_allow',
      rule: `extensions.origins.profiles.p.${block}.allow[1]`,
      example: { decision: { decision: 'deny' } },
    },
  ]);
  expect(lint(hushspec({ rules: { [block]: {} }, extensions }))).toEqual([]);
});

it('checks the lists of a Clawdstrike policy', () => {
  const text = `version: "1.2.0"
guards:
  forbidden_path: {patterns: ["/a/**"], exceptions: ["/b/c"]}
  mcp_tool: {allow: [git_push, ls], block: ["git_*"]}
`;
  expect(summary(lint(text))).toEqual([
    'idle_exception guards.forbidden_path.exceptions[0]',
    'hidden_allow guards.mcp_tool.allow[0]',
  ]);
});

it('keeps a Clawdstrike path that only a pattern below `~` covers, where shell lines are read for it', () => {
  const policy = (shell_command) =>
    JSON.stringify({
      version: '1.2.0',
      guards: { shell_command, forbidden_path: { patterns: ['~/a/*', '**/a/b', '~/a/c'] } },
    });
  const shadowed = (...indices) => indices.map((at) => `shadowed guards.forbidden_path.patterns[${at}]`);
  expect(summary(lint(policy({})))).toEqual(shadowed(2));
  expect(summary(lint(policy({ enforce_forbidden_paths: false })))).toEqual(shadowed(1, 2));
});

it('accepts a limit for one call that only several effects can pass', () => {
  const pack = (risk_factors) => JSON.stringify({ version: 1, budget: { per_call: 5 }, risk_factors });
  const deleting = pack([{ id: 'D', name: 'd', weight: 3, when: 'effect.verb == "delete"' }]);
  expect([lint(deleting), lint(compile(deleting).bytes)]).toEqual([[], []]);
  expect(summary(lint(pack([])))).toEqual(['never_fires budget.per_call']);
});

const PACK = `version: 1
red_zones:
  - {id: A, name: a, message: m, when: x > 5}
  - {id: B, name: b, message: m, when: x > 7}
  - {id: C, name: c, message: m, when: y > 7 and y < 2}
risk_factors:
  - {id: F, name: f, weight: 2, when: x > 9}
  - {id: G, name: g, weight: 2, when: z == true}
tiers:
  - {name: low, outcome: approved, max_score: 3}
  - {name: high, outcome: needs_review}
`;

it('finds the rules and tiers of a pack that never decide', () => {
  expect(summary(lint(PACK))).toEqual([
    'shadowed B',
    'never_fires C',
    'shadowed F',
    'never_fires tiers.high',
  ]);
});

it('finds them in the bytecode alone', () => {
  expect(lint(compile(PACK).bytes).map(({ rule }) => rule)).toEqual(['B', 'C', 'F', 'tiers.high']);
});

it.each(['default', 'strict', 'builtin:baseline', 'builtin:coding-agent'])('finds nothing in %s', (name) => {
  expect(lintFile(name)).toEqual([]);
});
