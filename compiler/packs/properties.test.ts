import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { anyValue, judgeEffect, review, rightType } from '../../testing/reference/packs.js';
import { decode } from '../../vm/decode.js';
import { load } from '../../vm/index.js';
import { VERDICTS } from '../../vm/program.js';
import { compile } from '../index.js';

const text = fc.constantFrom(
  'credit',
  ' Credit ',
  'red',
  'Straße',
  'STRASSE',
  '',
  '1',
  '15',
  'a.example',
  'src/a.ts',
);
const number = fc.constantFrom(0, 1, 2.5, 15, -1);
const scalar = fc.oneof(text, number, fc.boolean(), fc.constant(null));
const list = (item, minLength = 0) => fc.array(item, { minLength, maxLength: 3 });
const flag = fc.constantFrom(0, 1, false, true);
const nested = fc.oneof(
  flag.map((each) => [each]),
  flag.map((each) => ({ credit: each })),
);
const anything = fc.oneof(scalar, scalar, list(fc.oneof(scalar, nested)), nested);
const operand = fc.oneof(scalar, scalar, list(text), nested);

const leaf = (path, operators, operands) =>
  fc
    .tuple(path, fc.constantFrom(...operators), operands)
    .map(([path, operator, value]) => ({ path, [operator]: value }));

/** Most questions fit the type of their answer, so that cases get past the first check. */
function questions(root) {
  const at = (...names) => fc.constantFrom(...names.map((name) => `${root}.${name}`));
  const anywhere = at('text', 'number', 'reversible', 'list', 'text.length', 'constructor');
  return fc.oneof(
    leaf(at('text'), ['is', 'is_not', 'contains', 'not_contains'], text),
    leaf(at('text', 'list'), ['in', 'not_in'], list(text)),
    leaf(at('list'), ['contains', 'not_contains'], scalar),
    leaf(at('reversible'), ['is', 'is_not'], fc.boolean()),
    leaf(at('number'), ['gt', 'gte', 'lt', 'lte', 'is'], number),
    leaf(at('text'), ['matches'], fc.constantFrom('^c', 'red$', '[0-9]{2}')),
    leaf(at('text'), ['glob'], fc.constantFrom('src/*', ['**/*.ts', 'c*'])),
    leaf(at('text'), ['host'], fc.constantFrom('*.example', ['red', 'credit'])),
    leaf(anywhere, ['exists'], fc.boolean()),
    fc.oneof(
      leaf(anywhere, ['is', 'is_not', 'contains', 'not_contains'], operand),
      leaf(anywhere, ['in', 'not_in'], list(operand)),
    ),
  );
}

function conditions(root, depth = 3) {
  if (depth === 0) return questions(root);
  const group = fc.tuple(fc.constantFrom('all', 'all', 'any', 'none'), list(conditions(root, depth - 1), 1));
  return fc.oneof(
    questions(root),
    group.map(([name, parts]) => ({ [name]: parts })),
  );
}

const mostly = (usual) =>
  fc.oneof({ arbitrary: usual, weight: 6 }, { arbitrary: anything, weight: 2 }, fc.constant(undefined));
const answers = fc.record({
  text: mostly(text),
  number: mostly(number),
  reversible: mostly(fc.boolean()),
  list: mostly(list(text)),
});

const packs = (root, rest) =>
  fc
    .tuple(
      fc.array(conditions(root), { maxLength: 1 }),
      list(fc.tuple(conditions(root), fc.constantFrom(0.1, 0.2, 2, 3))),
    )
    .map(([zones, factors]) => ({
      version: 1,
      red_zones: zones.map((when, at) => ({ id: `Z${at}`, name: 'zone', message: 'no', when })),
      risk_factors: factors.map(([when, weight], at) => ({ id: `F${at}`, name: 'factor', weight, when })),
      ...rest,
    }));

const tiers = [
  { name: 'low', max_score: 0.3, outcome: 'approved' },
  { name: 'middle', max_score: 3, outcome: 'needs_review' },
  { name: 'high', max_score: 4, outcome: 'denied' },
];

const ids = (hits) => hits.map(({ id }) => id);

describe.each([
  ['review', 'intake', { tiers }, review],
  ['runtime', 'effect', { budget: { per_call: 2 } }, judgeEffect],
])('a %s pack', (_, root, rest, reference) => {
  function forAll(check, numRuns) {
    const mix = { allow: 0, warn: 0, deny: 0 };
    fc.assert(
      fc.property(packs(root, rest), fc.array(answers, { minLength: 20, maxLength: 20 }), (pack, cases) => {
        const program = load(compile(JSON.stringify(pack)).bytes);
        for (const request of cases.map((each) => ({ [root]: each }))) {
          const { decision, score, tier, unknown_paths, red_zones_hit, risk_factors_hit } =
            program.decide(request);
          mix[decision]++;
          const hits = { red_zones: ids(red_zones_hit), risk_factors: ids(risk_factors_hit) };
          check({ decision, score, tier, unknown_paths, ...hits }, (isAnswer) =>
            reference(pack, request, isAnswer),
          );
        }
      }),
      { numRuns },
    );
    return mix;
  }

  it('decides as the reference does, over a mix of decisions', () => {
    const mix = forAll((ours, theirs) => expect(ours).toEqual(theirs(rightType)), 250);
    expect(Math.min(...Object.values(mix))).toBeGreaterThan(500);
  });

  it('is never looser than upstream, and is sometimes stricter', () => {
    let stricter = 0;
    forAll((ours, theirs) => {
      const { decision, unknown_paths, ...hits } = theirs(anyValue);
      const margin = VERDICTS.indexOf(ours.decision) - VERDICTS.indexOf(decision);
      expect(margin).toBeGreaterThanOrEqual(0);
      expect(ours).toMatchObject({ ...hits, unknown_paths: expect.arrayContaining(unknown_paths) });
      stricter += margin;
    }, 100);
    expect(stricter).toBeGreaterThan(0);
  });
});

const SPELLINGS = { is: '==', is_not: '!=', gt: '>', gte: '>=', lt: '<', lte: '<=' };

function lineOf({ path, ...rest }) {
  const [[key, value]] = Object.entries(rest);
  if (key === 'exists') return `${path} ${value ? '' : 'not '}exists`;
  if (path) return `${path} ${SPELLINGS[key] ?? key.replace('_', ' ')} ${JSON.stringify(value)}`;
  return `${key === 'none' ? 'not ' : ''}(${value.map(lineOf).join(key === 'all' ? ' and ' : ' or ')})`;
}

it('compiles a line and its tree to the same instructions', () => {
  const imageOf = (when) => {
    const pack = { version: 1, red_zones: [{ id: 'Z', name: 'zone', message: 'no', when }] };
    const { constants, ...rest } = decode(compile(JSON.stringify(pack)).bytes);
    return { ...rest, constants: constants.slice(1) };
  };
  // A line has no way to write one.
  const withoutMappings = conditions('a').filter((tree) => !lineOf(tree).includes('{"'));
  fc.assert(
    fc.property(withoutMappings, (tree) => void expect(imageOf(lineOf(tree))).toEqual(imageOf(tree))),
  );
});
