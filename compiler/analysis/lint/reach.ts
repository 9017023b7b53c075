import { isMap } from '../../../vm/constants.js';
import { isObject, type JsonObject } from '../../../vm/json.js';
import { Op } from '../../../vm/opcodes.js';
import type { Decision } from '../../../vm/program.js';
import type { Diagram } from '../logic/diagrams.js';
import { type Formula, not } from '../logic/formulas.js';
import { groupBy } from '../memo.js';
import type { Prover } from '../prover.js';
import type { Side } from '../side.js';
import type { Check, Flaw } from './finding.js';

/** An instruction that speaks for a rule: it gives the rule's outcome, lists it as hit, or traces it. */
interface Site {
  readonly pc: number;
  readonly rule: string;
  readonly source: string | undefined;
  readonly isTrace: boolean;
}

export interface ReachCheck extends Check {
  /** An origin profile is only ever selected, so nothing but the trace speaks for it. */
  readonly isProfile: boolean;
}

const isProfile = (sites: readonly Site[]): boolean => sites.every(({ isTrace }) => isTrace);

function sitesOf({ model }: Side): Site[] {
  return model.image.code.flatMap(({ op, b }, pc) => {
    const output = op === Op.trace ? model.image.constants[b] : model.output(pc);
    if (!isMap(output)) return [];
    const isTrace = op === Op.trace;
    const traced = output.rule_block === 'origin_profile' && output.rule_path;
    const rule = isTrace ? traced : op === Op.push ? output.id : output.matched_rule;
    return typeof rule === 'string'
      ? [{ pc, rule, source: output.source as string | undefined, isTrace }]
      : [];
  });
}

/** Whether the decision is the rule's own or, for a rule that gives no outcome, lists it as hit. */
function speaks(decision: Decision, { rule }: Site, givesOutcome: boolean): boolean {
  if (givesOutcome) return decision.matched_rule === rule;
  return Object.values(decision).some(
    (member) => Array.isArray(member) && member.some((hit) => isObject(hit) && hit.id === rule),
  );
}

/**
 * Checks that each rule that the bytecode names can be reached and, if it gives an outcome, can win.
 * `exampleOf` gives a request that meets a rule's own condition, where the source is at hand.
 */
export function reachChecks(
  side: Side,
  prover: Prover,
  exampleOf: (rule: string) => JsonObject | undefined,
): ReachCheck[] {
  const { model, program } = side;
  const { diagrams } = prover;
  const { formulas } = prover.atoms;
  const whenReadable = (goal: Diagram<boolean>): Formula =>
    formulas.and(diagrams.formula(goal), not(diagrams.formula(model.unreadable)));

  function flawOf(sites: readonly Site[]): Flaw | undefined {
    const { rule } = sites[0]!;
    const outcomes = sites
      .map(({ pc }) => model.output(pc))
      .filter((output) => isMap(output) && 'decision' in output);
    const example = exampleOf(rule);
    // Running one example is far quicker than reasoning about all the other rules, and mostly settles it.
    if (example && speaks(program.decide(example), sites[0]!, outcomes.length > 0)) return undefined;

    const reached = () => whenReadable(model.reaches(new Set(sites.map(({ pc }) => pc))));
    const wins = () => whenReadable(diagrams.map(model.outcome, (outcome) => outcomes.includes(outcome)));
    if (prover.isPossible(outcomes.length > 0 ? wins() : reached())) return undefined;
    const request = example ?? prover.find(reached());
    if (!request) return { kind: 'never_fires', message: 'no request can reach it' };
    const winner = program.decide(request)[isProfile(sites) ? 'origin_profile' : 'matched_rule'];
    return {
      kind: 'shadowed',
      message: `another rule always decides first${winner ? `, such as ${winner}` : ''}`,
      request,
    };
  }

  return groupBy(sitesOf(side), ({ rule }) => rule).map((sites) => ({
    rule: sites[0]!.rule,
    source: sites.find(({ source }) => source)?.source,
    isProfile: isProfile(sites),
    run: () => flawOf(sites),
  }));
}
