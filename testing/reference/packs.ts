/* What rule packs mean, said slowly. It reads conditions as trees, and shares no code with the compiler. */
import { globSource, hostSource } from './native-patterns.js';

const UNKNOWN = null;
const fold = (value) =>
  typeof value === 'string' ? value.trim().toLowerCase().replaceAll('ß', 'ss') : value;
const kindOf = (value) => (value === null ? 'null' : Array.isArray(value) ? 'list' : typeof value);
const asNumber = (value) => (typeof value === 'boolean' ? Number(value) : value);
const spelt = (value) => JSON.stringify(fold(value), (_, part) => asNumber(part));
const equal = (left, right) => spelt(left) === spelt(right);

function float(value) {
  if (typeof value === 'string')
    return /^\s*-?\d+(\.\d+)?(e\d+)?\s*$/.test(value) ? Number(value) : Number.NaN;
  return typeof asNumber(value) === 'number' ? asNumber(value) : Number.NaN;
}

function contains(value, operand) {
  if (Array.isArray(value)) return value.some((item) => equal(item, operand));
  const isText = ['string', 'number'].includes(typeof operand);
  return typeof value === 'string' && isText && fold(value).includes(fold(String(operand)));
}

const search = (sourceOf, spell) => (value, patterns) =>
  typeof value === 'string' &&
  [patterns].flat().some((each) => new RegExp(sourceOf(each), 'u').test(spell(value)));

/** For values that are present. Paths and hosts must already be in their normal form, but for case and space. */
const OPERATORS = {
  is: equal,
  is_not: (value, operand) => !equal(value, operand),
  in: (value, items) => items.some((item) => equal(value, item)),
  not_in: (value, items) => !items.some((item) => equal(value, item)),
  contains,
  not_contains: (value, operand) => !contains(value, operand),
  gt: (value, operand) => float(value) > float(operand),
  gte: (value, operand) => float(value) >= float(operand),
  lt: (value, operand) => float(value) < float(operand),
  lte: (value, operand) => float(value) <= float(operand),
  matches: search(String, String),
  glob: search(globSource, String),
  host: search(hostSource, fold),
  exists: (_, wanted) => wanted,
};

/** Upstream takes any value as an answer. */
export const anyValue = () => true;

/** We take only one of the type that the operator asks about. `negated` says whether `none` inverts the leaf. */
export function rightType({ path, operator, operand, negated }, value) {
  const kind = kindOf(value);
  if (kind === 'null' && ['effect.reversible', 'effect.in_workspace'].includes(path)) return true;
  if (operator === 'exists') return kind !== 'null';
  if (/^[gl]te?$/.test(operator)) return kind === 'number';
  if (operator.endsWith('contains'))
    return kind === 'list' || (kind === 'string' && typeof operand === 'string');
  if (['matches', 'glob', 'host'].includes(operator)) return kind === 'string';
  const kinds = (operator.startsWith('is') ? [operand] : operand).map(kindOf);
  const excludes = negated !== operator.includes('not');
  if (kind === 'list' && excludes && kinds.includes('string')) return true;
  return kinds.includes(kind) || (kind !== 'null' && kinds.every((each) => each === 'null'));
}

/** True, false or unknown, with the paths that left it unknown. */
function evaluate({ path, ...rest }, request, isAnswer, negated = false) {
  const [[operator, operand]] = Object.entries(rest);
  if (path === undefined) {
    const parts = operand.map((part) => evaluate(part, request, isAnswer, negated !== (operator === 'none')));
    if (parts.some(({ truth }) => truth === (operator !== 'all')))
      return { truth: operator === 'any', paths: [] };
    const paths = parts.flatMap((part) => part.paths);
    return { truth: paths.length > 0 ? UNKNOWN : operator !== 'any', paths };
  }
  const value = path
    .split('.')
    .reduce(
      (holder, key) => (kindOf(holder) === 'object' && Object.hasOwn(holder, key) ? holder[key] : undefined),
      request,
    );
  if (value === undefined && operator === 'exists') return { truth: !operand, paths: [] };
  if (value === undefined || !isAnswer({ path, operator, operand, negated }, value))
    return { truth: UNKNOWN, paths: [path] };
  return { truth: OPERATORS[operator](value, operand), paths: [] };
}

function tally(rules = [], request, isAnswer) {
  const hit = rules.filter(({ when }) => evaluate(when, request, anyValue).truth);
  return {
    ids: hit.map(({ id }) => id),
    score: hit.reduce((total, { weight = 1 }) => total + weight, 0),
    paths: rules.flatMap(({ when }) => evaluate(when, request, isAnswer).paths),
  };
}

const summary = (decision, zones, factors) => ({
  decision,
  score: factors.score,
  red_zones: zones.ids,
  risk_factors: factors.ids,
  unknown_paths: [...new Set([...zones.paths, ...factors.paths])].sort(),
});

export function review({ red_zones, risk_factors, tiers }, intake, isAnswer) {
  const zones = tally(red_zones, intake, isAnswer);
  if (zones.ids.length > 0) return { ...summary('deny', zones, tally()), tier: null };
  const factors = tally(risk_factors, intake, isAnswer);
  const tier =
    tiers.find(({ max_score = Number.POSITIVE_INFINITY }) => factors.score <= max_score) ?? tiers.at(-1);
  const approval = zones.paths.length + factors.paths.length > 0 ? 'warn' : 'allow';
  const decision = { approved: approval, needs_review: 'warn', denied: 'deny' }[tier.outcome];
  return { ...summary(decision, zones, factors), tier: tier.name };
}

export function judgeEffect({ red_zones, risk_factors, budget }, request, isAnswer) {
  const zones = tally(red_zones, request, isAnswer);
  const factors = tally(risk_factors, request, isAnswer);
  const asks = zones.paths.length + factors.paths.length > 0 || factors.score > (budget.per_call ?? 7);
  return summary(zones.ids.length > 0 ? 'deny' : asks ? 'warn' : 'allow', zones, factors);
}
