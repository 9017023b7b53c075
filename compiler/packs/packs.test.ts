import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { BUILT_IN } from '../../guard/lift/commands/index.js';
import { corpus, describeCorpus } from '../../testing/corpora.js';
import { load } from '../../vm/index.js';
import { canonicalDocument, canonicalPolicy, compile, compileFile } from '../node.js';

const pack = (more) => JSON.stringify({ version: 1, ...more });
const zone = (when, id = 'Z') => ({ id, name: 'zone', message: 'no', when });
const factor = (when, weight, id = 'F') => ({ id, name: 'factor', when, weight });
const tiers = [
  { name: 'fast', max_score: 2, outcome: 'approved', obligations: ['log'] },
  { name: 'slow', outcome: 'needs_review', reviewers: ['legal'], sla_days: 5 },
];
const programOf = (...texts) => load(compile(texts).bytes);

describe('a condition', () => {
  // Hit, missed, or in doubt.
  it.each([
    ['a', true, 'deny'],
    ['not a', false, 'deny'],
    ['not not a', false, 'allow'],
    ['not a', 'false', 'deny'],
    ['a == false', 'false', 'warn'],
    ['a == false', null, 'warn'],
    ['a == false', 0, 'deny'],
    ['a == null', null, 'deny'],
    ['a == null', 'text', 'allow'],
    ['a != "x"', null, 'deny'],
    ['a == "Straße"', ' STRASSE ', 'deny'],
    ['a in ["credit"]', ['credit'], 'warn'],
    ['a > 1e3', '5000', 'deny'],
    ['a > 1e3', '5', 'warn'],
    ['a <= -1.5', -1.5, 'deny'],
    ['a contains "data"', ['personal_data'], 'allow'],
    ['a contains "data"', 'personal_data', 'deny'],
    ['a not contains "data"', 3, 'deny'],
    // Python holds that true is 1 at any depth.
    [{ path: 'a', is: [true, { b: 0 }] }, [1, { b: false }], 'deny'],
    [{ path: 'a', is: [true, { b: 0 }] }, [1, { b: true }], 'allow'],
    [{ path: 'a', not_in: [[true], [2]] }, [1], 'allow'],
    [{ path: 'a', contains: { b: 1 } }, [{ b: true }], 'deny'],
    // It looks through text for the operand as it prints it.
    [{ path: 'a', not_contains: 5 }, 'room 15', 'warn'],
    [{ path: 'a', not_contains: 0.00001 }, '0.00001', 'deny'],
    [{ path: 'a', contains: 0.00001 }, 'p < 1E-05', 'deny'],
    [{ path: 'a', contains: ['x'] }, "tags: ['x']", 'deny'],
    [{ path: 'a', not_contains: ['x'] }, '["x"]', 'deny'],
    // Its case folding keeps a dotless i apart.
    ['a != "internal"', 'ınternal', 'deny'],
    ['a != "internal"', '\u00a0INTERNAL', 'allow'],
    ['a != "kırmızı"', 'KIRMIZI', 'deny'],
    ['a != "kırmızı"', ' Kırmızı ', 'allow'],
    ['a not contains "pii"', ['pıı'], 'deny'],
    ['a not contains "pii"', ['kırmızı', 'PII'], 'allow'],
    ['a not contains "pii"', 'kırmızı pıi', 'deny'],
    ['a not contains "pii"', 'kırmızı Pii', 'allow'],
    ['a exists', null, 'deny'],
    ['not exists(a)', null, 'warn'],
    ['exists a', undefined, 'allow'],
    ['a or a.b and false_', true, 'deny'],
    ['(a or android) and not a', true, 'allow'],
    ["a == 'it\\'s'", "It's", 'deny'],
    ['a matches "\\bÉ\\w+\\d$"', 'un Été٣\n', 'deny'],
    ['a matches "\\bt"', 'été', 'allow'],
    ['a matches "(?i)^σ\\s+k\\Z"', 'ς\u2003\u212a', 'deny'],
    ['a matches "secret"', 'SECRET', 'allow'],
    ['a glob "/etc/**"', '/tmp/../etc/passwd', 'deny'],
    ['a not glob ["*.md", "*.txt"]', 'notes.txt', 'allow'],
    ['a host "*.example.com"', 'https://API.example.com:8443/x', 'deny'],
    ['a not host "example.com"', 'https://example.com@other.example/', 'deny'],
  ])('%j on %j is %s', (when, a, decision) => {
    expect(programOf(pack({ red_zones: [zone(when)], tiers })).decide({ a }).decision).toBe(decision);
  });

  it('may be a line inside a tree, and may name a field as an operator is named', () => {
    const program = programOf(pack({ red_zones: [zone({ none: ['host host "a.example"'] })] }));
    expect(program.decide({ host: 'b.example' }).decision).toBe('deny');
  });

  it('reads scalars as YAML 1.1', () => {
    const program = programOf(
      'version: 1\nred_zones: [{id: Z, name: z, message: m, when: {all: [{path: a, is: no}, {path: b, gt: 1e3}]}}]',
    );
    expect(program.decide({ a: false, b: 1001 }).decision).toBe('deny');
  });
});

describe('a review', () => {
  const program = programOf(
    pack({ pack: { name: 'zones' }, red_zones: [{ ...zone('x and y'), remedy: 'stop', refs: ['R'] }] }),
    pack({ risk_factors: [factor('a', 2), factor('b', undefined, 'G')], tiers }),
  );

  it('gives the tier that the score falls in, and why', () => {
    expect(program.decide({ x: false, a: true, b: true })).toEqual({
      decision: 'warn',
      outcome: 'NEEDS_REVIEW',
      matched_rule: 'tiers.slow',
      reason: "Score 3 falls in tier 'slow'",
      reasons: ["Score 3 falls in tier 'slow'", 'Risk factor F (+2): factor', 'Risk factor G (+1): factor'],
      tier: 'slow',
      score: 3,
      red_zones_hit: [],
      risk_factors_hit: [
        { id: 'F', name: 'factor', pack: null, refs: [], weight: 2 },
        { id: 'G', name: 'factor', pack: null, refs: [], weight: 1 },
      ],
      obligations: [],
      reviewers: ['legal'],
      sla_days: 5,
      unknown_paths: [],
      auto_approval_blocked: false,
    });
  });

  it('stops at a red zone', () => {
    expect(program.decide({ x: true, y: true, a: true })).toMatchObject({
      outcome: 'DENIED',
      matched_rule: 'Z',
      score: 0,
      tier: null,
      red_zones_hit: [{ id: 'Z', pack: 'zones', message: 'no', remedy: 'stop', refs: ['R'] }],
      risk_factors_hit: [],
      unknown_paths: [],
    });
  });

  it('names only the answers that could change a rule, and withholds approval for them', () => {
    expect(program.decide({ x: false, a: true, b: false }).outcome).toBe('APPROVED');
    expect(program.decide({ x: true, a: true, b: 'no' })).toMatchObject({
      outcome: 'NEEDS_REVIEW',
      tier: 'fast',
      auto_approval_blocked: true,
      unknown_paths: ['b', 'y'],
      reasons: [
        'Auto-approval blocked: no usable answer for b, y',
        "Score 2 falls in tier 'fast'",
        expect.any(String),
      ],
    });
  });

  it('approves nothing without tiers', () => {
    expect(
      programOf(pack({ red_zones: [zone('effect.on_children')] })).decide({ effect: { on_children: false } })
        .decision,
    ).toBe('warn');
  });

  it('takes a list as an answer to `not_in`', () => {
    const program = programOf(pack({ risk_factors: [factor({ path: 'a', not_in: ['public'] }, 1)], tiers }));
    expect(program.decide({ a: ['internal'] })).toMatchObject({ outcome: 'APPROVED', score: 1 });
  });
});

describe('a runtime pack', () => {
  const rules = pack({
    red_zones: [zone('effect.verb == "delete" and not effect.in_workspace')],
    risk_factors: [factor('effect.reversible == false', 8)],
  });
  const effect = { verb: 'exec', reversible: null, in_workspace: null };

  it('has no opinion on a request with no effect, and refuses an effect that is not a mapping', () => {
    expect(programOf(rules).decide({ type: 'egress' })).toEqual({ decision: 'allow' });
    expect(programOf(rules).decide({ effect: 'delete' }).decision).toBe('deny');
  });

  it.each([
    [{}, { decision: 'allow', score: 0 }],
    [{ reversible: false }, { decision: 'warn', matched_rule: 'budget.per_call', score: 8 }],
    [
      { verb: undefined },
      { decision: 'warn', matched_rule: 'unknown_paths', unknown_paths: ['effect.verb'] },
    ],
    [
      { verb: 'delete', reversible: false },
      { decision: 'deny', matched_rule: 'Z', score: 8 },
    ],
  ])('judges %j', (change, expected) => {
    expect(programOf(rules).decide({ effect: { ...effect, ...change } })).toMatchObject(expected);
  });

  it('keeps to the lowest limit that a pack declares', () => {
    const limited = (...limits) =>
      programOf(rules, ...limits.map((per_call) => pack({ budget: { per_call } }))).decide({
        effect: { ...effect, reversible: false },
      });
    expect([limited(8).decision, limited(4, 8).decision]).toEqual(['allow', 'warn']);
  });

  it("may describe any command as the guard's own tables do", () => {
    for (const commands of BUILT_IN)
      expect(programOf(pack({ commands })).info.policies[0].settings.commands).toEqual(commands);
  });

  it('carries its settings in the program', () => {
    const settings = { mode: 'monitor', budget: { session: 3 }, tools: { send: [{ verb: 'egress' }] } };
    expect(programOf(pack(settings)).info.policies[0].settings).toEqual({ pack: 'runtime', ...settings });
  });

  describe('beside a HushSpec policy', () => {
    const program = programOf('hushspec: "1.0.0"\nname: net\nrules: {egress: {allow: [a.example]}}', rules);
    const egress = (target, change) =>
      program.decide({ type: 'egress', target, effect: { ...effect, ...change } });

    it('lets the stricter decide, and keeps its score either way', () => {
      expect(egress('a.example')).toMatchObject({ decision: 'allow', source: 'net' });
      expect(egress('a.example', { verb: 'delete' })).toMatchObject({ decision: 'deny', matched_rule: 'Z' });
      expect(egress('b.example', { reversible: false })).toMatchObject({
        decision: 'deny',
        source: 'net',
        score: 8,
      });
    });
  });
});

describe('a review pack beside a HushSpec policy', () => {
  const program = programOf(
    pack({ risk_factors: [factor('a', 3)], tiers }),
    'hushspec: "1.0.0"\nrules: {egress: {allow: [a.example]}}',
  );

  it('allows only a request that both allow', () => {
    expect(program.decide({ type: 'egress', target: 'a.example' })).toMatchObject({
      decision: 'warn',
      unknown_paths: ['a'],
    });
    expect(program.decide({ a: false }).decision).toBe('deny');
    expect(program.decide({ type: 'egress', target: 'a.example', a: false }).outcome).toBe('APPROVED');
  });

  it('never says APPROVED of a request that is denied', () => {
    const denied = program.decide({ type: 'egress', target: 'b.example', a: false });
    expect([denied.decision, denied.outcome]).toEqual(['deny', undefined]);
  });
});

it('hashes the document as parsed, and compiles it alike whatever its name or order of keys', () => {
  const one = {
    name: 'one.yaml',
    text: 'version: 1\ntiers: [{name: t, outcome: approved}]\nrisk_factors: [{id: F, name: f, when: {path: a, is: {x: 1, y: 2}}}]',
  };
  const other = { name: 'other.json', text: canonicalDocument(one).replace('"x":1,"y":2', '"y":2,"x":1') };
  expect(canonicalPolicy(one)).toBe(canonicalDocument(one));
  expect(compile(other).programHash).toBe(compile(one).programHash);
});

describe('validation', () => {
  it.each([
    ['a = 1', 'write `==`'],
    ['a && b', 'write `and`'],
    ['a == yes', 'text goes in quotes'],
    ['a == "open', 'not closed'],
    ['a b', 'expected an operator'],
    ['(a', 'at its end: expected `)`'],
    ['a and', 'expected a condition'],
    ['a in "x"', 'must be a list'],
    ['a > 9007199254740993', 'beyond 2^53-1'],
    [`${'('.repeat(5000)}a`, 'limit of 32 levels'],
    ['a matches "(?=x)"', 'outside the linear-time profile'],
    [{ path: 'a', matches: '(a)\\1' }, 'backreferences'],
    [{ path: 'a', is: Array(7).fill(true) }, 'limit of 6 of true, false, 0 and 1'],
    [{ path: 'a', gt: 1, lt: 3 }, 'has both `gt` and `lt`'],
    [{ path: 'a', contain: 1 }, 'did you mean `contains`'],
    [{ path: 'a', gt: 'many' }, 'must be a number'],
    [{ path: 'a', exists: 'false' }, 'must be true or false'],
    [{ path: 'a..b', is: 1 }, 'single dots'],
    [{ path: 'a' }, 'needs an operator'],
    [{ is: 1 }, 'needs a `path`'],
    [{ path: 'a', all: ['b'] }, 'takes no `path`'],
    [{ any: [] }, 'must not be empty'],
    [{ all: [{ any: ['a', { path: 'b', in: 1 }] }] }, 'when.all[0].any[1].in` must be a list'],
    [null, 'not empty (null)'],
  ])('refuses condition %#', (when, message) => {
    expect(() => compile(pack({ red_zones: [zone(when)] }))).toThrow(message);
  });

  const withLeaf = (leaf) =>
    `version: 1\npack: {description: &day 2020-01-01}\nred_zones:\n- {id: Z, name: z, message: m, when: {none: [{path: a, ${leaf}}]}}`;

  it.each([
    ['not_contains: 5.0', 'write `5` to look for this number, or "5.0" in quotes'],
    ['contains: -0.', 'write `0`'],
    ['contains: 1.0e+3', 'write `1000`'],
    ['contains: !!float 5.0', 'write `5`'],
    ['is_not: 2020-01-01', 'reads this as a date'],
    ['in: [x, {b: 2020-1-1 10:00:00}]', 'reads this as a date'],
    ['is: *day', 'reads this as a date'],
    ['is: {1: x}', 'the key `1` is not text'],
    ['not_in: [[{no: x}]]', 'the key `no` is not text'],
    ['is_not: 1.0e+20', 'cannot be compared exactly'],
  ])('refuses `%s`, which Python reads otherwise than JSON', (leaf, message) => {
    expect(() => compile(withLeaf(leaf))).toThrow(message);
  });

  it('can still hash such a pack', () => {
    expect(canonicalPolicy(withLeaf('is: 2020-01-01'))).toContain('"is":"2020-01-01"');
  });

  it.each([
    'contains: 5',
    'contains: 5.5',
    'contains: "5.0"',
    'is: 5.0',
    'is: "2020-01-01"',
    'is: {"1": [0, 1, yes, no, 1, 0]}',
  ])('accepts `%s`', (leaf) => expect(programOf(withLeaf(leaf)).decide({}).unknown_paths).toEqual(['a']));

  it.each([
    [[{ tiers, version: undefined }], '`version` is required'],
    [[{ tiers, red_zone: [] }], 'did you mean `red_zones`'],
    [[{ risk_factors: [factor('a', 0)] }], 'must be positive'],
    [[{ red_zones: [zone('a')], risk_factors: [factor('a', 1, 'Z')] }], 'also has the id `Z`'],
    [[{ tiers: [tiers[1], tiers[0]] }], 'tier `fast` is hidden by tier `slow`'],
    [[{ tiers: [tiers[0], { ...tiers[0], name: 'same' }, tiers[1]] }], '`max_score` must rise'],
    [[{ tiers }, { tiers }], 'use only one pack that has tiers'],
    [[{ tiers, budget: { per_call: 1 } }], 'split the file'],
    [[{ commands: { deploy: 'text reed*' } }], 'did you mean `read`'],
    [[{ commands: { deploy: { subcommands: { up: { upload: true } } } } }], 'did you mean `uploads`'],
    [[{ tools: { send: { verb: 'post' } } }], '`tools.send.verb` cannot be `post`'],
  ])('refuses packs %#', (packs, message) => {
    expect(() => compile(packs.map(pack))).toThrow(message);
  });
});

describeCorpus("Hashimori's own files", () => {
  const upstream = (...paths) => load(compileFile(paths.map((path) => corpus('hashimori', path))).bytes);
  const loan = (reviver) =>
    JSON.parse(readFileSync(corpus('hashimori/examples/intake/loan-agent.json'), 'utf8'), reviver);

  it('denies the loan agent, and does not approve it when every answer is null', () => {
    const program = upstream('rulepacks/red-zone', 'rulepacks/baseline');
    expect(program.decide(loan()).red_zones_hit.map(({ id }) => id)).toEqual(['REDZONE-001', 'REDZONE-005']);
    const nulls = loan((_, value) => (typeof value === 'object' && !Array.isArray(value) ? value : null));
    expect(program.decide(nulls)).toMatchObject({
      outcome: 'NEEDS_REVIEW',
      unknown_paths: expect.arrayContaining(['oversight.human_in_loop']),
    });
  });

  it('runs the runtime pack with its registries', () => {
    const program = upstream('hashimori/runtime/packs', 'examples/runtime/tools.yaml');
    const request = {
      effect: {
        verb: 'delete',
        reversible: false,
        in_workspace: true,
        blast: 100,
        external: false,
        allowlisted: false,
        tags: [],
      },
      call: { tool: 'Bash', simple_rm: true, has_delete: true, judged: false },
      envelope: { use_case_denied: false },
    };
    expect(program.decide(request)).toMatchObject({
      decision: 'allow',
      score: 6,
      consult_judge: true,
      rewrites_hit: [{ id: 'REWRITE-001', action: 'quarantine' }],
    });
    expect(program.info.policies[2].settings.tools.chat_post_message.verb).toBe('egress');
  });
});
