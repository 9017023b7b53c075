import type { Json, JsonObject } from '../vm/json.js';
import type { Decision } from '../vm/program.js';
import { withoutText } from './actions.js';
import type { Case } from './assess.js';
import { messageOf } from './errors.js';
import type { Step } from './step.js';
import type { Judged, Ruling } from './types.js';

export function rulingOf(subject: Case, { assessment, decision, outcome }: Step): Ruling {
  const { finding, judged, score, binding } = assessment;
  const risk_factors_hit = gathered(judged, (each) => each.risk_factors_hit);
  const overBudget = finding.matched_rule?.startsWith('guard.budget.') && finding.decision === 'warn';
  const factors = overBudget ? risk_factors_hit.map((hit) => (hit as JsonObject).name) : [];
  const ruling: Ruling = {
    decision,
    matched_rule: finding.matched_rule,
    reason: factors.length > 0 ? `${factors.join(', ')}: ${finding.reason}` : finding.reason,
    evaluated: finding.decision,
    enforcement: { mode: binding ? 'enforce' : subject.settings.mode, outcome },
    incident: subject.incident,
    effects: subject.effects.map(withoutText),
    unknown: subject.unknown,
    score,
    rewrite: decision === 'deny' ? undefined : subject.replaces?.rewrite,
    red_zones_hit: gathered(judged, (each) => each.red_zones_hit),
    risk_factors_hit,
    categories:
      (finding as Decision).categories ||
      judged.find((each) => each.decision.categories)?.decision.categories,
  };
  return withOthers(withOthers(ruling, finding), subject.settings.ruleFields.get(finding.matched_rule));
}

/** Adds a format's own fields. Most findings have none, and copying all the others would be several times slower. */
function withOthers(ruling: Ruling, fields: object | undefined): Ruling {
  for (const key in fields)
    if (!(key in ruling)) (ruling as Record<string, unknown>)[key] = fields[key as keyof object];
  return ruling;
}

/** The denial of a call that could not be decided. */
export function failure(error: unknown, incident: string): Ruling {
  return {
    decision: 'deny',
    matched_rule: 'guard.error',
    reason: /call stack/.test(messageOf(error)) ? 'the call is nested too deeply to read' : messageOf(error),
    evaluated: 'deny',
    enforcement: { mode: 'enforce', outcome: 'blocked' },
    incident,
    effects: [],
    unknown: [],
    score: 0,
  };
}

/** A list that several of a call's decisions may have, without repeats. */
function gathered(judged: readonly Judged[], listOf: (decision: Decision) => unknown): Json[] {
  const items: Json[] = [];
  for (const { decision } of judged) {
    const list = listOf(decision) as Json[] | undefined;
    if (list?.length) items.push(...list);
  }
  if (items.length < 2) return items;
  return [...new Map(items.map((item) => [(item as JsonObject).id ?? item, item])).values()];
}
