import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hushspecAction, hushspecPolicy } from '../../testing/generators/hushspec.js';
import { load } from '../../vm/index.js';
import { OPERANDS, Op } from '../../vm/opcodes.js';
import { FORMS } from '../../vm/primitives/forms.js';
import { MEASURES } from '../../vm/primitives/measures.js';
import { VERDICTS } from '../../vm/program.js';
import { encode } from '../bytecode/encode.js';
import { Tables } from '../bytecode/tables.js';
import { compile, diff } from '../index.js';
import { buildAutomaton } from '../patterns/automaton.js';
import { parseRegex } from '../patterns/regex.js';
import { isMalformed } from './side.js';

/** `DIFF_RUNS=20` tries twenty times as many cases. */
const SCALE = Number(process.env.DIFF_RUNS ?? 1);

const rank = ({ decision }) => VERDICTS.indexOf(decision);
const oneOf = (...values) => fc.constantFrom(...values);
const few = (item, maxLength = 3) => fc.array(item, { maxLength });
const some = (members) => fc.record(members, { requiredKeys: [], noNullPrototype: true });
const joined = (...tokens) =>
  fc.array(oneOf(...tokens), { minLength: 1, maxLength: 4 }).map((each) => each.join(''));

function words(alphabet, length) {
  if (length === 0) return [''];
  return ['', ...words(alphabet, length - 1).flatMap((word) => [...alphabet].map((letter) => letter + word))];
}

function grid(axes) {
  return Object.entries(axes).reduce(
    (requests, [name, values]) =>
      requests.flatMap((request) => values.map((value) => ({ ...request, [name]: value }))),
    [{}],
  );
}

/** Holds `diff` to what the programs do with every one of the requests. Returns how often each relation came up. */
function checkAgainst(requests, pairs, runs) {
  const relations = { equivalent: 0, narrower: 0, wider: 0, mixed: 0, unknown: 0 };
  const property = fc.property(pairs, ([before, after]) => {
    const [old, next] = [load(before), load(after)];
    const result = diff(before, after);
    relations[result.relation]++;
    const signs = new Set(
      requests
        // Beside a widening, a request that has become malformed is not reported.
        .filter((request) => result.wider.length === 0 || !isMalformed(next.decide(request)))
        .map((request) => Math.sign(rank(old.decide(request)) - rank(next.decide(request)))),
    );
    if (signs.has(1)) expect(['wider', 'mixed', 'unknown']).toContain(result.relation);
    for (const [sign, witnesses] of [
      [1, result.wider],
      [-1, result.narrower],
    ]) {
      if (signs.has(sign)) expect(witnesses.length + result.unknown.length).toBeGreaterThan(0);
      for (const { request, ...decisions } of JSON.parse(JSON.stringify(witnesses))) {
        expect(decisions).toEqual(
          JSON.parse(JSON.stringify({ old: old.decide(request), new: next.decide(request) })),
        );
        expect(Math.sign(rank(decisions.old) - rank(decisions.new))).toBe(sign);
      }
    }
  });
  fc.assert(property, { numRuns: runs * SCALE, endOnFailure: true });
  for (const relation of ['equivalent', 'narrower', 'wider']) expect(relations[relation]).toBeGreaterThan(0);
  return relations;
}

/** A value, and a copy of it with one part taken from another, so that most pairs are near each other. */
function edits(arbitrary, bytesOf) {
  const graft = (own, other, [choice, ...rest]) => {
    if (
      choice === undefined ||
      !own ||
      !other ||
      typeof own !== 'object' ||
      own.constructor !== other.constructor
    )
      return other;
    const keys = Object.keys({ ...own, ...other });
    if (keys.length === 0) return other;
    const key = keys[choice % keys.length];
    const copy = Object.assign(Array.isArray(own) ? [] : {}, own, {
      [key]: graft(own[key], other[key], rest),
    });
    return Array.isArray(copy) ? copy.filter((item) => item !== undefined) : copy;
  };
  return fc
    .tuple(arbitrary, arbitrary, fc.array(fc.nat(50), { minLength: 1, maxLength: 3 }))
    .map(([own, other, choices]) => [own, graft(own, other, choices)].map(bytesOf));
}

const hushspec = (document) => compile(JSON.stringify({ hushspec: '1.0.0', ...document })).bytes;
const blocks = (members) => edits(some(members), (rules) => hushspec({ rules }));

const regex = joined(
  'a',
  'b',
  '.',
  'a*',
  '[ab]{2}',
  '(a|bb)',
  'b?',
  '^',
  '$',
  '\\b',
  ' ',
  'b+',
  'a.{0,2}',
  '[ab]{1,3}',
);

test('paths', () => {
  const globs = few(joined('a', 'b', '.', '/', '*', '**', '**/', '?', '..'));
  const rules = {
    forbidden_paths: some({ patterns: globs, exceptions: globs }),
    path_allowlist: some({ enabled: fc.boolean(), read: globs }),
  };
  const requests = grid({ type: ['file_read'], target: [undefined, 1, 'a\\b', ...words('ab./', 5)] });
  expect(checkAgainst(requests, blocks(rules), 80).unknown).toBe(0);
});

test('hosts', () => {
  const hosts = few(joined('a', '1', '.', '*', '**', '*.', '1.1.'));
  const egress = some({ allow: hosts, block: hosts, default: oneOf('allow', 'block') });
  const requests = grid({
    type: ['egress'],
    target: ['1.1.1.1', '1.1.1.a', '[::1]', 'A.a:1', 'a/://a', 'a://a/://', ...words('a1.', 6)],
  });
  expect(checkAgainst(requests, blocks({ egress }), 80).unknown).toBe(0);
});

test('regexes and line counts', () => {
  const secret = fc.record({ pattern: regex, severity: oneOf('warn', 'error') });
  const rules = {
    secret_patterns: some({ patterns: few(secret) }),
    patch_integrity: some({
      forbidden_patterns: few(regex, 2),
      max_additions: fc.nat(4),
      max_deletions: fc.nat(4),
      require_balance: fc.boolean(),
      max_imbalance_ratio: oneOf(0.5, 1, 1.5, 3),
    }),
  };
  const named = (written) => {
    const patterns = written.secret_patterns?.patterns?.map((each, at) => ({ ...each, name: `s${at}` }));
    return hushspec({ rules: { ...written, ...(patterns && { secret_patterns: { patterns } }) } });
  };
  const patches = words(['\n+', '\n-', 'a'], 6);
  const requests = grid({
    type: ['patch_apply'],
    target: ['f'],
    content: [undefined, ...words('ab ', 5), ...patches],
  });
  expect(checkAgainst(requests, edits(some(rules), named), 60).unknown).toBeLessThan(3 * SCALE);
});

test('conditions, origins and posture', () => {
  const tools = few(oneOf('a', 'b'), 2);
  const lists = { allow: tools, block: tools, require_confirmation: tools, max_args_size: oneOf(1, 2) };
  const leaf = oneOf(
    { context: { env: 'x' } },
    { context: { env: ['x', 1] } },
    { capability: 'shell' },
    { rate: { counter: 'n', threshold: 2, comparison: 'gte' } },
    { time_window: { start: '09:00', end: '17:00' } },
    { time_window: { start: '10:00', end: '02:00', days: ['mon'] } },
  );
  const when = fc.oneof(
    leaf,
    leaf.map((not) => ({ not })),
    fc.tuple(leaf, leaf).map((any_of) => ({ any_of })),
  );
  const state = fc.record({ capabilities: fc.subarray(['shell', 'tool_call']) });
  const profile = fc.record({
    match: oneOf({ provider: 'slack' }, { tags: ['t'] }),
    tool_access: some(lists),
  });
  const policy = fc.record(
    { base: some({ ...lists, when }), states: fc.record({ s: state, t: state }), profiles: few(profile, 2) },
    { noNullPrototype: true },
  );
  const bytesOf = ({ base, states, profiles }) =>
    hushspec({
      rules: { tool_access: base },
      extensions: {
        posture: { initial: 's', states, transitions: [] },
        origins: {
          default_behavior: 'minimal_profile',
          profiles: profiles.map((each, at) => ({ ...each, id: `p${at}` })),
        },
      },
    });
  const times = ['08', '09', '12', '20'].map((hour) => `2024-01-08T${hour}:30:00Z`);
  const requests = grid({
    type: ['tool_call'],
    target: ['a', 'b', 'c'],
    args_size: [undefined, 2, 3],
    posture: [undefined, { current: 't' }],
    origin: [undefined, { provider: 'slack' }, { tags: ['t'] }, { provider: 'slack', tags: 't' }],
    context: [
      1,
      ...grid({
        env: [undefined, 'x', [1]],
        counters: [{ n: 1 }, { n: 2 }],
        current_time: [undefined, ...times],
      }),
    ],
  });
  expect(checkAgainst(requests, edits(policy, bytesOf), 80).unknown).toBe(0);
});

test('whole HushSpec policies, with one block from another', () => {
  const pairs = fc.tuple(hushspecPolicy, hushspecPolicy, fc.nat(11)).map(([own, other, choice]) => {
    const names = Object.keys({ ...own.rules, ...other.rules });
    const name = names[choice % names.length];
    return [own, { ...own, rules: { ...own.rules, [name]: other.rules?.[name] } }].map(hushspec);
  });
  expect(checkAgainst(fc.sample(hushspecAction, 2000), pairs, 50).unknown).toBeLessThan(3 * SCALE);
});

test('rule packs', () => {
  const path = oneOf('x', 'y', 'x.z');
  const tests = [
    { is: true },
    { is: 'a' },
    { is_not: 'a' },
    { in: ['a', 'b'] },
    { not_in: ['b'] },
    { contains: 'a' },
    { gt: 1 },
    { lte: 2 },
    { exists: true },
    { matches: '^a' },
  ];
  const leaf = fc.tuple(path, oneOf(...tests)).map(([name, asked]) => ({ path: name, ...asked }));
  const when = fc.oneof(
    leaf,
    fc.tuple(oneOf('all', 'any', 'none'), leaf, leaf).map(([group, ...parts]) => ({ [group]: parts })),
  );
  const pack = fc.record(
    {
      zones: few(fc.record({ when }), 1),
      factors: few(fc.record({ when, weight: oneOf(0.1, 0.2, 1, 2) }), 4),
      limit: oneOf(0.3, 1, 2.1),
    },
    { noNullPrototype: true },
  );
  const bytesOf = ({ zones, factors, limit }) =>
    compile(
      JSON.stringify({
        version: 1,
        red_zones: zones.map((zone, at) => ({ ...zone, id: `Z${at}`, name: 'zone', message: 'no' })),
        risk_factors: factors.map((factor, at) => ({ ...factor, id: `F${at}`, name: 'factor' })),
        tiers: [
          { name: 'low', outcome: 'approved', max_score: limit },
          { name: 'middle', outcome: 'needs_review', max_score: 3 },
          { name: 'high', outcome: 'denied' },
        ],
      }),
    ).bytes;
  const answers = [
    undefined,
    null,
    true,
    false,
    1,
    2,
    3,
    'a',
    ' A',
    'ab',
    'b',
    '2',
    '3',
    [],
    ['a'],
    ['b', 'A'],
  ];
  const requests = grid({ x: [...answers, ...answers.map((z) => ({ z }))], y: answers });
  expect(checkAgainst(requests, edits(pack, bytesOf), 80).unknown).toBeLessThan(3 * SCALE);
});

const SCALARS = [null, true, 0, 1, 2.5, 'a', 'b', ''];
const REGISTERS = 2;

/** Turns any numbers into a valid program. Each instruction is its opcode and a choice for each operand. */
function assembled(instructions) {
  const tables = new Tables({ policy_hash: '', policies: [] });
  const automata = ['text', 'folded', 'path'].map((name) =>
    tables.automaton(
      FORMS.findIndex((form) => form.name === name),
      buildAutomaton(
        [['^a', 'b$'], ['b$'], ['^a$']].map((sources) => sources.map((source) => parseRegex(source))),
      ),
    ),
  );
  const constants = {
    strings: [['x'], ['y'], ['x', 'z']],
    scalar: SCALARS,
    data: [...SCALARS, ['a'], []],
    number: [0, 1, 2, -1, 0.5],
    string: ['UTC'],
    outcome: VERDICTS.flatMap((decision) => [{ decision }, { decision, matched_rule: 'r' }]),
  };
  const numbers = {
    kinds: [127, 127, 127, 16, 24, 19, 96],
    automaton: automata,
    label: [0, 1, 2],
    truth: [0, 1, 2],
    truths: [1, 2, 3, 4, 5, 6],
    measure: [0, 1, 0, ...MEASURES.keys()],
    _: [0],
  };
  const start = [Op.load, Op.measure, Op.scan, Op.hit].flatMap((op) =>
    [0, 1].map((register) => [op, register, register, op === Op.hit ? register : 0]),
  );
  const end = [
    [Op.branch, 0, 3, 1],
    [Op.rule, 0, 5, 0],
    [Op.decide, 0, 0, 0],
  ];
  const all = [...start, ...instructions, ...end];
  const code = all.map(([op, ...choices], pc) => {
    const [a, b, c] = OPERANDS[op].map((operand, at) => {
      const pick = (options) => options[choices[at] % options.length];
      if (operand === 'target') return Math.min(pc + 1 + (choices[at] % 4), all.length - 1);
      if (operand in constants) return tables.constant(pick(constants[operand]));
      return operand in numbers ? pick(numbers[operand]) : choices[at] % REGISTERS;
    });
    return { op, a, b, c };
  });
  return encode(tables.image(code));
}

test('programs that no front end would emit', () => {
  const computing = Object.values(Op).filter((op) => typeof op === 'number' && OPERANDS[op][0][0] === '=');
  const op = fc.oneof({ weight: 3, arbitrary: oneOf(...computing) }, oneOf(Op.branch, Op.branch, Op.rule));
  const instructions = fc.array(fc.tuple(op, fc.nat(59), fc.nat(59), fc.nat(59)), {
    minLength: 4,
    maxLength: 20,
    size: 'max',
  });
  const values = [
    undefined,
    null,
    true,
    0,
    -1,
    0.5,
    1,
    2,
    2.5,
    3,
    '',
    'a',
    'A',
    'b',
    'ab',
    'ba',
    'a/',
    'b/..',
    '1',
    '+',
    [],
    ['a'],
    ['b', 1],
    {},
  ];
  const requests = grid({ x: [...values, ...values.map((z) => ({ z }))], y: values });
  expect(checkAgainst(requests, edits(instructions, assembled), 400).unknown).toBeLessThan(30 * SCALE);
});
