import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { assemble, compile } from '../compiler/index.js';
import { hushspecAction, hushspecPolicy } from '../testing/generators/hushspec.js';
import { load } from './index.js';

let machineRuns = 0;

vi.mock('./machine.js', async (importOriginal) => {
  const { machineFor } = await importOriginal();
  const counting = (machine) => ({
    ...machine,
    run(...args) {
      machineRuns++;
      return machine.run(...args);
    },
  });
  return { machineFor: (...args) => counting(machineFor(...args)) };
});

const numRuns = Number(process.env.PROPERTY_RUNS ?? 300);

const programOf = (code, automata = '') =>
  assemble(
    `.info {"policy_hash": "", "policies": []}\n.code\n${code}\ndecide {"decision": "allow"}\n${automata}`,
  );

/** Past the runs that come before learning. */
function warmed(bytes, options) {
  const program = load(bytes, options);
  for (let run = 0; run < 40; run++) program.decide({});
  return program;
}

/** `explain` always runs the machine. Returns how many decisions did not. */
function expectAgreement(program, requests) {
  const expected = requests.map((request) =>
    JSON.stringify({ ...program.explain(request), trace: undefined }),
  );
  machineRuns = 0;
  for (let pass = 0; pass < 2; pass++)
    expect(requests.map((request) => JSON.stringify(program.decide(request)))).toEqual(expected);
  return 2 * requests.length - machineRuns;
}

/** Each finds the label 0 for one letter, and 1 for the other. */
const AUTOMATA = ['text', 'folded']
  .map(
    (form, at) => `.automaton a${at} ${form}
      zero: accept (0)
      one:  accept (1)
      x:    char ("x") zero
      y:    char ("y") one
            fork x y`,
  )
  .join('\n');

const ALL = '(missing null boolean number string list map)';
const PRELUDE = `load v0 ["a"] ${ALL}\nconstant v1 "x"\nnumber n0 1\nmeasure n1 v0 number\nscan m0 v1 a0\ntruth t0 true\ntruth t1 unknown`;

/** Every instruction that a field can reach, on so few registers that they meet and are overwritten. */
const instruction = fc
  .tuple(
    fc.constantFrom(
      'load v# ["a"] ALL',
      'load v# ["b"] ALL',
      'load v# ["b", "c"] ALL',
      'load v# ["b"] (missing boolean number string list map)',
      'constant v# 1',
      'clip v# v# 1',
      'measure n# v# number',
      'measure n# v# count',
      'measure n# v# additions',
      'measure n# v# decimal',
      'measure n# v# port',
      'clock n# v# "UTC"',
      'number n# 1',
      'add n# n# 1',
      'min n# n# 1',
      'divide n# n# n#\nge t# n# 1',
      'scan m0 v# a#\nhit t# m0 0',
      'scan_items m0 v# a#\nhit t# m0 0',
      'hit t# m0 #',
      'kind t# v# (null string)',
      'equals t# v# true',
      'equals t# v# "x"',
      'equals t# v# [1]',
      'has t# v# 1',
      'lt t# n# 1',
      'le t# n# 1',
      'gt t# n# #',
      'ge t# n# 2',
      'and t# t# t#',
      'select v# ["x", "1"]\njump @\njump @_\npush "cases" 0\n@: push "cases" 1\n@_: not t0 t0',
      'bind v#\npush "bound" <>',
      'bind_number n#\npush "bound" <>',
      'branch t# (true) @\nload v# ["c"] ALL\nunanswered "c"\n@: bind_unanswered\nput "names" <>',
    ),
    fc.array(fc.nat(1), { minLength: 5, maxLength: 5 }),
  )
  .map(([text, [...digits]]) => text.replaceAll('ALL', ALL).replaceAll('#', () => digits.pop()));

/** Shows the truths in the decision. */
const SHOW = [0, 1]
  .flatMap((t) =>
    ['true', 'unknown'].map(
      (truth) => `branch t${t} (${truth}) @${t}${truth}\npush "not" "${t} ${truth}"\n@${t}${truth}: `,
    ),
  )
  .join('');

const value = fc.constantFrom(
  ...[
    undefined,
    null,
    true,
    false,
    0,
    1,
    2,
    Number.NaN,
    '',
    'x',
    'X',
    'y',
    'xy',
    '1',
    '2',
    '2024-01-01T00:00:00Z',
  ],
  ...[
    '+',
    'a/b://c',
    'x'.repeat(100),
    1.5,
    [],
    [1],
    ['x'],
    ['y', 'x'],
    { c: 'x' },
    { c: 1 },
    `${'z'.repeat(5000)}x`,
    'z'.repeat(5000),
  ],
);

it('decides as the machine does, whatever the instructions and however little room it has', () => {
  let learnt = 0;
  fc.assert(
    fc.property(
      fc.array(instruction, { minLength: 1, maxLength: 8 }),
      fc.array(fc.record({ a: value, b: value, c: value }), { minLength: 80, maxLength: 80 }),
      fc.constantFrom(undefined, undefined, 20_000),
      // The tree has short cuts for these members, which must hold for whatever they are given.
      fc.constantFrom('a', 'type', 'target', 'content', 'args_size'),
      (instructions, requests, cacheBytes, member) => {
        const code = instructions.map((text, at) => `${text}\n${SHOW}`.replaceAll('@', `L${at}_`)).join('');
        learnt += expectAgreement(
          warmed(programOf(`${PRELUDE}\n${code}put "end" 1`.replaceAll('["a"]', `["${member}"]`), AUTOMATA), {
            cacheBytes,
          }),
          requests.map(({ a, ...others }) => ({ [member]: a, ...others })),
        );
      },
    ),
    { numRuns },
  );
  expect(learnt).toBeGreaterThan(40 * numRuns);
});

it('does so for compiled policies', () => {
  let learnt = 0;
  const requests = fc.sample(hushspecAction, 200);
  for (const policy of fc.sample(hushspecPolicy, numRuns / 10))
    learnt += expectAgreement(warmed(compile(JSON.stringify(policy)).bytes), requests);
  expect(learnt).toBeGreaterThan(20 * numRuns);
});

it('does so when a field gives more sets of labels than can be numbered', () => {
  const tools = Array.from({ length: 200 }, (_, at) => `^tool${at}$`);
  const policy = { hushspec: '1.0.0', rules: { shell_commands: { forbidden_patterns: tools } } };
  const requests = tools.map((_, at) => ({ type: 'shell_command', target: `tool${at}` }));
  const learnt = expectAgreement(warmed(compile(JSON.stringify(policy)).bytes), requests);
  expect(learnt).toBeGreaterThan(10);
  expect(learnt).toBeLessThan(100);
});

it('lets no caller change a decision that it shares', () => {
  const program = warmed(programOf('push "hits" {"score": <>}'));
  const decision = program.decide({});
  expect(program.decide({ other: 1 })).toBe(decision);
  expect([decision, decision.hits, decision.hits[0]].map(Object.isFrozen)).toEqual([true, true, true]);
});

it('keeps one copy of a decision that many paths lead to, and tells apart what they bind', () => {
  const choice = (other) =>
    `load v0 ["a"] ${ALL}\nload v0 ["b"] ${ALL}\nequals t0 v0 true\nconstant v1 "x"\nnumber n0 1
    branch t0 (true) end\n${other}\nend: `;
  const requests = [true, false].flatMap((a) => [true, false].map((b) => ({ a, b })));
  const decisionsOf = (code) => {
    const program = warmed(programOf(`${code}\nput "bound" <>`));
    expectAgreement(program, requests);
    return requests.map(program.decide);
  };
  const numbered = decisionsOf(`${choice('number n0 2')}bind_number n0`);
  expect(numbered.map(({ bound }) => bound)).toEqual([1, 2, 1, 2]);
  expect(new Set(numbered).size).toBe(2);
  const named = decisionsOf(`${choice('constant v1 "y"')}bind v1`);
  expect(named.map(({ bound }) => bound)).toEqual(['x', 'y', 'x', 'y']);
});

it('stops growing when it has taken its share of the cache', () => {
  const names = Array.from({ length: 10 }, (_, at) => `f${at}`);
  const bytes = programOf(names.map((name) => `load v0 ["${name}"] ${ALL}\nequals t0 v0 1`).join('\n'));
  const requests = Array.from({ length: 1024 }, (_, bits) =>
    Object.fromEntries(names.map((name, at) => [name, (bits >> at) & 1])),
  );
  expect(expectAgreement(warmed(bytes), requests)).toBe(1024);
  expect(expectAgreement(warmed(bytes, { cacheBytes: 100_000 }), requests)).toBeLessThan(512);
});

it('neither forgets nor stops growing after a long text has gone into a decision', () => {
  const program = warmed(programOf(`load v0 ["a"] ${ALL}\nload v1 ["b"] ${ALL}\nbind v0\nput "a" <>`));
  program.decide({ a: 'x'.repeat(5_000_000) });
  expect(expectAgreement(program, [{ b: 1 }])).toBe(1);
});

it('learns nothing from a getter that changes its answer', () => {
  const test = `load v0 ["a"] ${ALL}\nequals t0 v0 1`;
  const program = warmed(
    programOf(`${test}\n${test}\nbranch t0 (true) end\nrule {"decision": "deny"}\nend:`),
  );
  let reads = 0;
  // The tree reads it once before the machine does.
  program.decide(Object.defineProperty({}, 'a', { get: () => (++reads < 3 ? 0 : 1) }));
  expect(program.decide({ a: 0 }).decision).toBe('deny');
});

it('denies a request whose getter overwrites the registers, and learns nothing from it', () => {
  const other = load(programOf('truth t0 true'));
  const program = warmed(
    programOf(`truth t0 false\nload v0 ["a"] ${ALL}\nbranch t0 (true) end\nrule {"decision": "warn"}\nend:`),
  );
  const request = Object.defineProperty({}, 'a', { get: () => other.decide({}).decision });
  expect(program.decide(request).matched_rule).toBe('__unreadable_request__');
  expect(program.decide({ a: 'allow' }).decision).toBe('warn');
});
