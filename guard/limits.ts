import type { Decision } from '../vm/program.js';
import { postureOf } from './sessions/posture.js';
import type { Counts, Session } from './sessions/session.js';
import type { Settings } from './settings.js';
import type { Call, Finding } from './types.js';

export const SESSION_BUDGET = 'guard.budget.session';

/** A review's refusal and the limits on calls and cost, which no person's agreement lifts. */
export function hardLimitFinding(
  { budget, envelope }: Settings,
  { calls, cost_usd }: Session,
): Finding | undefined {
  if (envelope.use_case_denied) {
    return {
      decision: 'deny',
      matched_rule: 'guard.envelope',
      reason: "the agent's use case was denied in review",
    };
  }
  if (cost_usd >= budget.max_cost_usd) {
    const reason = `the session has cost $${cost_usd}, and its limit is $${budget.max_cost_usd}`;
    return { decision: 'deny', matched_rule: 'guard.budget.max_cost_usd', reason };
  }
  if (calls >= budget.max_calls) {
    const reason = `the session has made all of its ${budget.max_calls} calls`;
    return { decision: 'deny', matched_rule: 'guard.budget.max_calls', reason };
  }
  return undefined;
}

/** How much risk may be taken before a person looks. */
export function riskFinding({ budget }: Settings, { spent }: Session, score: number): Finding | undefined {
  if (score > budget.per_call) {
    const reason = `the call's risk is ${score}, and the limit for one call is ${budget.per_call}`;
    return { decision: 'warn', matched_rule: 'guard.budget.per_call', reason };
  }
  if (score > 0 && spent + score > budget.session) {
    const reason = `the call's risk of ${score} takes the session past its budget of ${budget.session}`;
    return { decision: 'warn', matched_rule: SESSION_BUDGET, reason };
  }
  return undefined;
}

export interface Ceiling {
  rule: string;
  counter: string;
  limit: number;
}

/** The counters that the session's posture and the call's origin profile put a ceiling on. */
export function ceilingsOf(settings: Settings, session: Session, decision: Decision): Ceiling[] {
  if (!settings.posture && decision.origin_profile === undefined) return [];
  const state = postureOf(decision)?.current ?? session.posture?.state;
  const profile = decision.origin_profile as string | undefined;
  const ofState = state === undefined ? undefined : settings.posture?.budgets?.[state];
  const ofOrigin = profile === undefined ? [] : settings.originBudgets(profile);
  return [
    ...ceilings(`extensions.posture.states.${state}`, ofState),
    ...ofOrigin.flatMap((budgets) => ceilings(`extensions.origins.profiles.${profile}`, budgets)),
  ];
}

function ceilings(owner: string, budgets: Counts = {}): Ceiling[] {
  return Object.entries(budgets).map(([counter, limit]) => ({
    rule: `${owner}.budgets.${counter}`,
    counter,
    limit,
  }));
}

/** A ceiling that a call adding `counts` would leave less than `room` below. */
export function ceilingWithin(
  room: number,
  all: Ceiling[],
  used: Counts,
  counts: Counts,
): Ceiling | undefined {
  return all.find(
    ({ counter, limit }) => counts[counter] && (used[counter] ?? 0) + counts[counter] + room > limit,
  );
}

export function ceilingFinding({ rule, counter, limit }: Ceiling): Finding {
  return {
    decision: 'deny',
    matched_rule: rule,
    reason: `the session's budget of ${limit} ${counter} is used up`,
  };
}

/** The session with whatever cost the harness reports. A total never lowers an earlier report. */
export function withReportedCost(session: Session, { cost_usd, total_cost_usd }: Call): Session {
  if (cost_usd == null && total_cost_usd == null) return session;
  const before = session.cost_reported ? session.cost_usd : 0;
  const cost = total_cost_usd == null ? addCost(before, cost_usd!) : Math.max(before, total_cost_usd);
  return { ...session, cost_usd: cost, cost_reported: true };
}

/** Rounded to a billionth of a dollar, so that 2,500 calls at $0.002 make exactly $5. */
export function addCost(left: number, right: number): number {
  return Math.round((left + right) * 1e9) / 1e9;
}
