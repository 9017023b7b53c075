import type { Json } from '../../vm/json.js';
import { ANY_KIND, Kind, kindOf } from '../../vm/request.js';
import {
  all,
  anItemMatches,
  any,
  type Condition,
  compare,
  equals,
  field,
  hasItem,
  hasKind,
  isTrue,
  matches,
  measure,
  not,
  number,
  UNKNOWN,
  type Value,
} from '../ir/expressions.js';
import { oncePer } from '../once-per.js';
import { pathGlob } from '../patterns/glob.js';
import { matchesHost } from '../patterns/host.js';
import { PYTHON_REGEX } from '../patterns/python-dialect.js';
import { parseRegex } from '../patterns/regex.js';
import type { Leaf, Test } from './condition.js';
import { findsText } from './lower-texts.js';
import { equalsOf, printed } from './python.js';
import { thresholdOf } from './schema-conditions.js';

/** Readings of one condition. Each is true wherever the one before is, and not true wherever that is false. */
export interface Readings {
  /** Cheap, and known for the usual answers. */
  readonly quick: Condition;
  /** Unknown for an answer that is missing, null or of the wrong type. */
  readonly safe: Condition;
  /** True where upstream, which takes any value as an answer, finds it true. Elsewhere it may be unknown. */
  readonly upstream: Condition;
}

type Affirmed = Omit<Readings, 'quick'> & Partial<Readings>;
type Lowering = (value: Value, operand: Json, negated: boolean) => Affirmed;

const PRESENT = ANY_KIND & ~Kind.missing;
const ANSWERED = PRESENT & ~Kind.null;

/** The guard gives null where these do not apply, so there it is an answer. */
const NULLABLE = ['effect.reversible', 'effect.in_workspace'];

/** A rule's code reads each of its leaves several times. */
export const lowerLeaf = oncePer(readingsOf);

function readingsOf({ path, test, operand, negated }: Leaf): Readings {
  const value = field(path.split('.'));
  const readings = TESTS[test](value, operand, negated);
  const holds = isTrue(readings.upstream);
  // Packs ask whether a list of categories is `not_in` some names. It never is, and it is no wrong answer.
  const takesLists = negated && test === 'in' && (operand as Json[]).some((item) => typeof item === 'string');
  const alsoAnswers = (takesLists ? Kind.list : 0) | (NULLABLE.includes(path) ? Kind.null : 0);
  const safe = alsoAnswers ? either(hasKind(value, alsoAnswers), holds, readings.safe) : readings.safe;
  const { quick = readings.safe } = readings;
  if (!negated) return { quick, safe, upstream: readings.upstream };
  const denial = not(safe);
  return {
    quick: quick === safe ? denial : not(quick),
    safe: denial,
    upstream: test === 'exists' ? not(holds) : all([not(holds), hasKind(value, PRESENT)]),
  };
}

function either(choice: Condition, chosen: Condition, otherwise: Condition): Condition {
  return any([all([choice, chosen]), all([not(choice), otherwise])]);
}

const alike = (condition: Condition): Affirmed => ({ safe: condition, upstream: condition });

function isAmong(value: Value, operand: Json, negated: boolean): Affirmed {
  const items = operand as Json[];
  const texts = items.filter((item) => typeof item === 'string');
  const others = items.filter((item) => typeof item !== 'string');
  const isText = findsText(value, texts, { scan: matches, isWhole: true }, negated);
  const isAnyOf = (candidates: Json[]): Condition =>
    any([isText, ...candidates.map((each) => equals(value, each))]);
  const upstream = isAnyOf(others.flatMap(equalsOf));
  const kinds = items.reduce<number>((found, item) => found | kindOf(item), 0);
  if (kinds & ANSWERED && items.every((item) => kindOf(item) === kinds)) {
    // The other spelling of a boolean or a number is of the wrong type.
    return kinds & (Kind.boolean | Kind.number) ? { safe: isAnyOf(others), upstream } : alike(upstream);
  }
  // Null alone, or nothing, does not say what type an answer should have.
  const answers = kinds & ANSWERED ? kinds : kinds | ANSWERED;
  return { safe: either(hasKind(value, answers), isTrue(upstream), UNKNOWN), upstream };
}

function contains(value: Value, operand: Json, negated: boolean): Affirmed {
  const inText = (text: string): Condition =>
    findsText(value, [text], { scan: matches, isWhole: false }, negated);
  if (typeof operand !== 'string') {
    const inList = any(equalsOf(operand).map((item) => hasItem(value, item)));
    const text = soughtInText(operand, negated);
    return { safe: inList, upstream: text === undefined ? inList : any([inList, inText(text)]) };
  }
  const quick = findsText(value, [operand], { scan: anItemMatches, isWhole: true }, negated);
  // Each of the two tests is unknown unless the value is of its own kind.
  const inEither = all([
    any([quick, hasKind(value, Kind.string)]),
    any([inText(operand), hasKind(value, Kind.list)]),
  ]);
  return { quick, ...alike(inEither) };
}

/**
 * Upstream looks through text for the operand as Python prints it. Canonical JSON does not keep how a list or mapping
 * would be printed, so the rule is hit wherever it might be.
 */
function soughtInText(operand: Json, negated: boolean): string | undefined {
  if (typeof operand === 'number') return printed(operand);
  return typeof operand === 'object' && operand !== null && !negated ? JSON.stringify(operand)[0] : undefined;
}

function comparison(sign: Parameters<typeof compare>[1]): Lowering {
  return (value, operand) => {
    const threshold = thresholdOf(operand);
    const safe = compare(measure(value), sign, threshold);
    const asFlag = (flag: boolean): Condition =>
      all([equals(value, flag), compare(number(Number(flag)), sign, threshold)]);
    return {
      safe,
      upstream: any([safe, compare(measure(value, 'decimal'), sign, threshold), asFlag(false), asFlag(true)]),
    };
  };
}

const listed = (operand: Json): string[] => [operand].flat() as string[];

const TESTS: Record<Test, Lowering> = {
  in: isAmong,
  contains,
  gt: comparison('>'),
  gte: comparison('>='),
  lt: comparison('<'),
  lte: comparison('<='),
  matches: (value, source) => alike(matches(value, 'text', [parseRegex(source as string, PYTHON_REGEX)])),
  glob: (value, globs) => alike(matches(value, 'path', listed(globs).map(pathGlob))),
  host: (value, hosts) => alike(matchesHost(value, listed(hosts))),
  exists: (value) => ({
    safe: either(hasKind(value, Kind.null), UNKNOWN, hasKind(value, PRESENT)),
    upstream: hasKind(value, PRESENT),
  }),
};
