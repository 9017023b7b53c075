import { isMap } from '../../../vm/constants.js';
import { decode } from '../../../vm/decode.js';
import type { Image } from '../../../vm/image.js';
import { isObject, type JsonObject } from '../../../vm/json.js';
import { Op } from '../../../vm/opcodes.js';
import type { Decision } from '../../../vm/program.js';
import { outputAt } from '../flow.js';
import type { Diagram } from '../logic/diagrams.js';
import { type Formula, not } from '../logic/formulas.js';
import { groupBy } from '../memo.js';
import { Model } from '../model.js';
import type { Prover } from '../prover.js';
import type { Loaded } from '../side.js';
import type { Check, Flaw } from './finding.js';
import { Guards } from './guards.js';

/** How many examples are tried for a rule before the whole program is reasoned about. */
const MAX_EXAMPLES = 8;

/** A rule that the bytecode names. */
export interface NamedRule {
  readonly rule: string;
  readonly source: string | undefined;
  /** The instructions that give its outcome, list it as hit, or trace it. */
  readonly sites: readonly number[];
  readonly outcomes: readonly unknown[];
  /** An origin profile is only ever selected, so nothing but the trace speaks for it. */
  readonly isProfile: boolean;
}

function rulesOf(image: Image): NamedRule[] {
  const sites = image.code.flatMap(({ op, b }, pc) => {
    const output = op === Op.trace ? image.constants[b] : outputAt(image, pc);
    if (!isMap(output)) return [];
    const traced = output.rule_block === 'origin_profile' && output.rule_path;
    const rule = op === Op.trace ? traced : op === Op.push ? output.id : output.matched_rule;
    return typeof rule === 'string' ? [{ pc, op, rule, output }] : [];
  });
  return groupBy(sites, ({ rule }) => rule).map((own) => ({
    rule: own[0]!.rule,
    source: own.find(({ output }) => output.source)?.output.source as string | undefined,
    sites: own.map(({ pc }) => pc),
    outcomes: own.map(({ output }) => output).filter((output) => 'decision' in output),
    isProfile: own.every(({ op }) => op === Op.trace),
  }));
}

/** Whether the decision is the rule's own or, for a rule that gives no outcome, selects it or lists it as hit. */
function speaks(decision: Decision, { rule, outcomes, isProfile }: NamedRule): boolean {
  if (outcomes.length > 0) return decision.matched_rule === rule;
  if (isProfile) return `extensions.origins.profiles.${decision.origin_profile}` === rule;
  return Object.values(decision).some(
    (member) => Array.isArray(member) && member.some((hit) => isObject(hit) && hit.id === rule),
  );
}

/**
 * Checks that each wanted rule can be reached and, if it gives an outcome, can win.
 * `exampleOf` gives a request that meets a rule's own condition, where the source is at hand.
 */
export function reachChecks(
  { bytes, program }: Loaded,
  prover: Prover,
  isWanted: (rule: NamedRule) => boolean,
  exampleOf: (rule: string) => JsonObject | undefined,
): Check[] {
  const image = decode(bytes);
  const rules = new Map(rulesOf(image).map((named) => [named.rule, named]));
  const wanted = [...rules.values()].filter(isWanted);
  if (wanted.length === 0) return [];

  const model = new Model(image, prover);
  const guards = new Guards(model.flow, prover);
  const { diagrams } = prover;
  const { formulas } = prover.atoms;
  const whenReadable = (goal: Diagram<boolean>): Formula =>
    formulas.and(diagrams.formula(goal), not(diagrams.formula(model.unreadable)));
  const conditionOf = ({ sites }: NamedRule, depth?: number): Formula =>
    formulas.any(sites.map((pc) => guards.around(pc, depth)));

  /** Meets the rule's own condition, and then avoids whichever rule took the example, without a look at the rest. */
  function isHeard(named: NamedRule): boolean {
    const rivals = new Set<NamedRule | undefined>([named]);
    for (let goal = conditionOf(named, 1); rivals.size <= MAX_EXAMPLES; ) {
      const request = prover.find(goal);
      if (!request) break;
      const decision = program.decide(request);
      if (speaks(decision, named)) return true;
      const rival = rules.get(decision.matched_rule!);
      if (rivals.has(rival)) break;
      rivals.add(rival);
      goal = formulas.and(goal, rival ? not(conditionOf(rival, 1)) : conditionOf(named));
    }
    return false;
  }

  function flawOf(named: NamedRule): Flaw | undefined {
    let heard = false;
    // An example that cannot be made proves nothing either way.
    prover.attempt(() => {
      heard = isHeard(named);
    });
    if (heard) return undefined;

    const { rule, sites, outcomes, isProfile } = named;
    const example = exampleOf(rule);
    if (example && speaks(program.decide(example), named)) return undefined;
    const reached = () => whenReadable(model.reaches(new Set(sites)));
    const wins = () => whenReadable(diagrams.map(model.outcome, (outcome) => outcomes.includes(outcome)));
    if (prover.isPossible(outcomes.length > 0 ? wins() : reached())) return undefined;
    const request = example ?? prover.find(reached());
    if (!request) return { kind: 'never_fires', message: 'no request can reach it' };
    const winner = program.decide(request)[isProfile ? 'origin_profile' : 'matched_rule'];
    return {
      kind: 'shadowed',
      message: `another rule always decides first${winner ? `, such as ${winner}` : ''}`,
      request,
    };
  }

  return wanted.map((named) => ({ rule: named.rule, source: named.source, run: () => flawOf(named) }));
}
