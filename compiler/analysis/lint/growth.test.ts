import { afterEach, expect, it, vi } from 'vitest';
import { Field } from '../../../vm/request.js';
import { compile, lint } from '../../node.js';
import { Budget } from '../budget.js';

afterEach(() => vi.restoreAllMocks());

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

function stepsOf(policy) {
  const spend = vi.spyOn(Budget.prototype, 'spend');
  let steps = 0;
  spend.mockImplementation((spent) => {
    steps += spent;
    spend.mockClear();
  });
  expect(lint(policy)).toEqual([]);
  return steps;
}

const factors = (count, conditionAt) =>
  times(count, (at) => ({ id: `F${at}`, name: 'f', when: conditionAt(at) }));

const tiers = (max_score) => [
  { name: 'low', outcome: 'approved', max_score },
  { name: 'high', outcome: 'needs_review' },
];

const pack = (count, zones = []) =>
  JSON.stringify({
    version: 1,
    red_zones: [...zones, ...times(count / 4, (at) => `zone == "z${at}"`)].map((when, at) => ({
      id: `Z${at}`,
      name: 'z',
      message: 'm',
      when,
    })),
    risk_factors: factors(count, (at) => `a.f${at % 8} == "v${at}"`),
    tiers: tiers(2),
  });

const byField = (count) =>
  JSON.stringify({
    version: 1,
    risk_factors: factors(count, (at) => `a.f${Math.floor((4 * at) / count)} == "v${at}"`),
    tiers: tiers(3),
  });

const runtimePack = (count) =>
  JSON.stringify({ version: 1, risk_factors: factors(count, (at) => `effect.f${at} == "v"`) });

const paths = (count) =>
  JSON.stringify({
    hushspec: '1.0.0',
    rules: {
      forbidden_paths: {
        patterns: times(count, (at) => `/d${at}/*`),
        exceptions: times(count, (at) => `/d${at}/ok`),
      },
      path_allowlist: { enabled: true, read: times(count, (at) => `/d${at}/ok`) },
    },
  });

it.each([
  ['a pack', 80, pack],
  ['the bytecode of a pack', 80, (count) => compile(pack(count)).bytes],
  [
    'a pack with a red zone that takes every plain example',
    80,
    (count) => pack(count, ['not (owner exists)']),
  ],
  ['a pack whose last tier needs a factor from each field', 80, byField],
  ['paths with exceptions', 20, paths],
])('takes about twice the steps for twice the rules of %s', (_, count, policyOf) => {
  expect(stepsOf(policyOf(2 * count)) / stepsOf(policyOf(count))).toBeLessThan(2.4);
});

it('runs the program once for all the factors that one request can hit', () => {
  const readsOfEachField = (count) => {
    const { bytes } = compile(runtimePack(count));
    const reads = vi.spyOn(Field.prototype, 'findIn');
    reads.mockClear();
    lint(bytes);
    return reads.mock.calls.length / count;
  };
  expect(readsOfEachField(80) / readsOfEachField(40)).toBeLessThan(1.2);
});

it('finds an entry that is shadowed from far away in a long list', () => {
  const block = times(600, (at) => `t${at}`).with(599, 't300');
  expect(lint(JSON.stringify({ hushspec: '1.0.0', rules: { tool_access: { block } } }))).toMatchObject([
    { rule: 'rules.tool_access.block[599]', message: expect.stringContaining('block[300]') },
  ]);
});
