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
import type { Prover, Values } from '../prover.js';
import type { Loaded } from '../side.js';
import { combined } from './combined.js';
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

/** The rules that a decision speaks for: its own and, of those that give no outcome, any that it selects or lists. */
function speakersIn(decision: Decision, rules: ReadonlyMap<unknown, NamedRule>): NamedRule[] {
  const listed = Object.values(decision).flatMap((member) =>
    Array.isArray(member) ? member.filter(isObject) : [],
  );
  return [
    [rules.get(decision.matched_rule)].filter((own) => own?.outcomes.length),
    [rules.get(`extensions.origins.profiles.${decision.origin_profile}`)].filter((each) => each?.isProfile),
    listed.map(({ id }) => rules.get(id)).filter((each) => each && isOnlyListed(each)),
  ].flat() as NamedRule[];
}

const isOnlyListed = ({ outcomes, isProfile }: NamedRule): boolean => outcomes.length === 0 && !isProfile;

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
  // The guard holds the sum over a call's effects to this limit, so no one request need pass it.
  const isSummed = ({ rule }: NamedRule): boolean =>
    rule === 'budget.per_call' && [...rules.values()].some(isOnlyListed);
  const wanted = [...rules.values()].filter((named) => isWanted(named) && !isSummed(named));
  if (wanted.length === 0) return [];

  const model = new Model(image, prover);
  const guards = new Guards(model.flow, prover);
  const { diagrams } = prover;
  const { formulas } = prover.atoms;
  const whenReadable = (goal: Diagram<boolean>): Formula =>
    formulas.and(diagrams.formula(goal), not(diagrams.formula(model.unreadable)));
  const conditionOf = ({ sites }: NamedRule, depth?: number): Formula =>
    formulas.any(sites.map((pc) => guards.around(pc, depth)));

  const heard = new Set<NamedRule>();
  /** Those whose own condition nothing meets. */
  const unmet = new Set<NamedRule>();
  function listenTo(request: JsonObject): Decision {
    const decision = program.decide(request);
    for (const speaker of speakersIn(decision, rules)) heard.add(speaker);
    return decision;
  }

  /** Meets the rule's own condition, and then avoids whichever rule took the example, without a look at the rest. */
  function tryExamples(named: NamedRule): void {
    const rivals = new Set<NamedRule | undefined>([named]);
    const guesses: Values = new Map();
    for (let goal = conditionOf(named, 1); rivals.size <= MAX_EXAMPLES; ) {
      const request = prover.findRough(goal, guesses);
      if (!request && rivals.size === 1) unmet.add(named);
      if (!request) return;
      const rival = rules.get(listenTo(request).matched_rule!);
      if (heard.has(named) || rivals.has(rival)) return;
      rivals.add(rival);
      goal = formulas.and(goal, rival ? not(conditionOf(rival, 1)) : conditionOf(named));
    }
  }

  function flawOf(named: NamedRule): Flaw | undefined {
    // An example that cannot be made proves nothing either way.
    if (!heard.has(named)) prover.attempt(() => tryExamples(named));
    if (heard.has(named)) return undefined;

    const { rule, sites, outcomes, isProfile } = named;
    const example = exampleOf(rule);
    if (example) listenTo(example);
    if (heard.has(named)) return undefined;
    // The branches around a rule mostly show that it is out of reach, without a walk over all the code.
    const isShutIn = unmet.has(named) || (isOnlyListed(named) && !prover.isPossible(conditionOf(named)));
    const reached = () => whenReadable(model.reaches(new Set(sites)));
    const wins = () => whenReadable(diagrams.map(model.outcome, (outcome) => outcomes.includes(outcome)));
    if (!isShutIn && prover.isPossible(outcomes.length > 0 ? wins() : reached())) return undefined;
    const request = example ?? (isShutIn ? undefined : prover.find(reached()));
    if (!request) return { kind: 'never_fires', message: 'no request can reach it' };
    const winner = program.decide(request)[isProfile ? 'origin_profile' : 'matched_rule'];
    return {
      kind: 'shadowed',
      message: `another rule always decides first${winner ? `, such as ${winner}` : ''}`,
      request,
    };
  }

  // A run takes time for every rule, so each is made to serve as many as it can.
  prover.attempt(() => {
    const examples = wanted
      .filter(isOnlyListed)
      .map((named) => prover.findRough(conditionOf(named, 1)) ?? {});
    for (const request of combined(examples)) listenTo(request);
  });
  return wanted.map((named) => ({ rule: named.rule, source: named.source, run: () => flawOf(named) }));
}
