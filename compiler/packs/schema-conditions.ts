import * as v from 'valibot';
import { MEASURES } from '../../vm/primitives/measures.js';
import { mapping, parsedBy } from '../documents/schema.js';
import { PYTHON_SYNTAX } from '../patterns/python-dialect.js';
import { parseRegex } from '../patterns/regex.js';
import { GROUPS, leavesOf, normalise, type Written } from './condition.js';
import { hasExactNumbers, hasFewFlags, MAX_FLAGS } from './python.js';

const decimal = MEASURES.find(({ name }) => name === 'decimal')!.of;

/** YAML 1.1 reads `1e3` as a string, which upstream then compares as a number. */
export const thresholdOf = (operand: unknown): number =>
  typeof operand === 'number' ? operand : decimal(operand) + 0;

const threshold = v.pipe(
  v.union([v.number(), v.string()]),
  v.check((operand) => Number.isFinite(thresholdOf(operand)), 'must be a number'),
);
const comparable = v.pipe(
  v.unknown(),
  v.check(
    hasFewFlags,
    `has more than the limit of ${MAX_FLAGS} of true, false, 0 and 1: test its parts one by one`,
  ),
  v.check(hasExactNumbers, 'has a number beyond 2^53-1, which cannot be compared exactly'),
);
const pattern = v.pipe(v.string(), v.minLength(1));
const patterns = v.union([pattern, v.pipe(v.array(pattern), v.minLength(1))]);

const OPERATORS = {
  is: comparable,
  is_not: comparable,
  in: v.array(comparable),
  not_in: v.array(comparable),
  contains: comparable,
  not_contains: comparable,
  gt: threshold,
  gte: threshold,
  lt: threshold,
  lte: threshold,
  matches: parsedBy((source) => parseRegex(source, PYTHON_SYNTAX)),
  glob: patterns,
  host: patterns,
  exists: v.boolean(),
};

const parts = v.pipe(v.array(v.lazy(() => condition)), v.minLength(1));
const path = v.pipe(v.string(), v.regex(/^[^.]+(\.[^.]+)*$/, 'must be names joined by single dots'));

const tree = v.pipe(
  mapping(v.partial(v.object({ all: parts, any: parts, none: parts, path, ...OPERATORS })).entries),
  v.rawCheck(({ dataset, addIssue }) => {
    const message = dataset.typed && shapeComplaint(Object.keys(dataset.value));
    if (message) addIssue({ message });
  }),
);

function shapeComplaint(keys: string[]): string | undefined {
  const tests = keys.filter((key) => key !== 'path');
  const hasPath = tests.length < keys.length;
  if (tests.length > 1)
    return `has both \`${tests[0]}\` and \`${tests[1]}\`: make each a condition of its own, under \`all\``;
  if (tests.length === 0) return hasPath ? 'needs an operator, such as `is`' : 'must not be empty';
  const isGroup = GROUPS.some((group) => group === tests[0]);
  if (isGroup === hasPath) return isGroup ? `has \`${tests[0]}\`, so it takes no \`path\`` : 'needs a `path`';
  return undefined;
}

function checkLine(line: string): void {
  for (const { path, test, operand } of leavesOf(normalise(line))) {
    const { issues: [issue] = [] } = v.safeParse(OPERATORS[test], operand, {
      message: ({ expected }) =>
        `must be ${expected!.replace('Array', 'a list').replace(/string|number/g, 'a $&')}`,
    });
    if (issue) throw new Error(`tests \`${path}\` with \`${test}\`, whose operand ${issue.message}`);
  }
}

export const condition = v.union([parsedBy(checkLine), tree]) as v.GenericSchema<Written>;
