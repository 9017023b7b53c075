import type { Hole } from '../../vm/constants.js';
import type { JsonObject } from '../../vm/json.js';
import type { Verdict } from '../../vm/program.js';
import {
  all,
  any,
  type Condition,
  FALSE,
  isFalse,
  isTrue,
  isUnknown,
  number,
  plus,
  TRUE,
  type Variable,
  variable,
} from '../ir/expressions.js';
import { assign, type Code, push, skipped, trace, unanswered, when } from '../ir/statements.js';
import type { Normal } from './condition.js';
import { lowerLeaf, type Readings } from './lower-leaves.js';
import type { Rule } from './pack.js';
import { anyAtOnce, inRuns } from './shortcuts.js';

export const SCORE = variable('n', 'score');
export const IN_RED_ZONE = variable('t', 'in red zone');
/** Whether some rule could not be decided. */
export const IN_DOUBT = variable('t', 'in doubt');
const HOLDS = variable('t', 'holds');

export interface Lowered extends Readings {
  /** To run when `safe` is unknown: it names the paths that left it so. */
  readonly blame: Code;
}

export function lowerCondition(condition: Normal, readingsOf = lowerLeaf): Lowered {
  if (!('group' in condition)) return { ...readingsOf(condition), blame: unanswered(condition.path) };
  const parts = condition.parts.map((part) => lowerCondition(part, readingsOf));
  const combine = condition.group === 'all' ? all : any;
  return {
    quick: (condition.group === 'all' ? all : anyAtOnce)(parts.map(({ quick }) => quick)),
    safe: combine(parts.map(({ safe }) => safe)),
    upstream: combine(parts.map(({ upstream }) => upstream)),
    blame: parts.map(({ safe, blame }) => when(isUnknown(safe), blame)),
  };
}

/** How many of a rule's leaves may each have a register. */
const KEPT_LEAVES = 16;

/** As `lowerCondition`, once `prelude` has worked out each leaf, which the rest would otherwise do again and again. */
function lowerKeepingLeaves(condition: Normal): Lowered & { prelude: Code } {
  const prelude: Code[] = [];
  const lowered = lowerCondition(condition, (leaf) => {
    const readings = lowerLeaf(leaf);
    if (prelude.length === KEPT_LEAVES) return readings;
    const safe = variable('t', `leaf ${prelude.length}`);
    prelude.push(assign(safe, readings.safe));
    return { ...readings, safe, upstream: readings.upstream === readings.safe ? safe : readings.upstream };
  });
  return { ...lowered, prelude };
}

/** The quick readings of the parts that must all hold. */
function needsOf({ when: condition }: Rule): Condition[] {
  const parts = 'group' in condition && condition.group === 'all' ? condition.parts : [condition];
  return parts.length > 0 ? parts.map((part) => lowerCondition(part).quick) : [TRUE];
}

/**
 * Runs `then` if the rule is hit, and leaves in `holds` whether it is. Most rules miss most requests, and their first
 * test shows it. One in doubt is still hit if upstream would hit it, so that no pack is looser here than there.
 */
function test(
  rule: Rule,
  holds: Variable<'t'>,
  then: Code,
  inDoubt: (lowered: Lowered) => Code = () => [],
): Code {
  const lowered = lowerKeepingLeaves(rule.when);
  const [gate, ...others] = needsOf(rule);
  const narrow = (need: Condition): Code => assign(holds, all([holds, need]));
  const rest = [
    others.map((need, at) => (at === 0 ? narrow(need) : when(isFalse(holds), [], narrow(need)))),
    when(isUnknown(holds), [lowered.prelude, inDoubt(lowered), assign(holds, isTrue(lowered.upstream))]),
    when(holds, then),
  ];
  return [assign(holds, gate!), when(isFalse(holds), [], rest)];
}

function judged(block: string, rule: Rule, holds: Variable<'t'>, then: Code): Code {
  const note = [skipped(block, `${rule.id} rests on an unanswered path`), assign(IN_DOUBT, TRUE)];
  return test(rule, holds, then, ({ safe, blame }) => when(isUnknown(safe), [blame, note]));
}

/** The first factors each keep their result in a register; the rest must be tested again. */
const REMEMBERED = 64;
const holdsOf = (at: number): Variable<'t'> => (at < REMEMBERED ? variable('t', `factor ${at}`) : HOLDS);

/** After `riskFactors`, runs `then` for each factor that was hit. */
export function forFactorsHit(rules: readonly Rule[], then: (rule: Rule) => Code): Code {
  return rules.map((rule, at) =>
    at < REMEMBERED ? when(holdsOf(at), then(rule)) : test(rule, HOLDS, then(rule)),
  );
}

function hitOf({ id, name, pack, refs, message, remedy }: Rule): JsonObject {
  return { id, name, pack, refs: refs ?? [], ...(message && { message }), ...(remedy && { remedy }) };
}

export const redZoneReason = ({ id, name }: Rule): string => `Red zone ${id}: ${name}`;
export const factorReason = ({ id, name, weight = 1 }: Rule): string =>
  `Risk factor ${id} (+${weight}): ${name}`;

export function traceRule(block: string, outcome: Verdict, path: string, reason: string | Hole): Code {
  return trace({ rule_block: block, rule_path: path, outcome, evaluated: true, reason });
}

export const START_TALLY: Code = [
  assign(IN_RED_ZONE, FALSE),
  assign(IN_DOUBT, FALSE),
  assign(SCORE, number(0)),
];

/** `deny` gives the ruling for a red zone that is hit. */
export function redZones(rules: readonly Rule[], deny: (rule: Rule) => Code): Code {
  const hit = (rule: Rule): Code => [
    push('red_zones_hit', hitOf(rule)),
    assign(IN_RED_ZONE, TRUE),
    deny(rule),
  ];
  return inRuns(
    rules.map((rule) => ({ gate: needsOf(rule)[0]!, code: judged('red_zones', rule, HOLDS, hit(rule)) })),
  );
}

export function riskFactors(rules: readonly Rule[]): Code {
  return rules.map((rule, at) => {
    const { id, weight = 1 } = rule;
    return judged('risk_factors', rule, holdsOf(at), [
      push('risk_factors_hit', { ...hitOf(rule), weight }),
      assign(SCORE, plus(SCORE, weight)),
      traceRule('risk_factors', 'allow', id, factorReason(rule)),
    ]);
  });
}
