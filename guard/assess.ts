import type { Decision, Program } from '../vm/program.js';
import type { Action } from './actions.js';
import type { Provenance } from './evidence/receipt.js';
import type { Opinion } from './judge/types.js';
import type { Effect, Lifted } from './lift/types.js';
import {
  type Ceiling,
  ceilingFinding,
  ceilingsOf,
  ceilingWithin,
  hardLimitFinding,
  riskFinding,
} from './limits.js';
import { crossedFrom, earlierFinding, eventFacts } from './provenance.js';
import { decideAction } from './relative.js';
import { countersOf } from './sessions/counters.js';
import type { Counts, Session } from './sessions/session.js';
import type { Settings } from './settings.js';
import type { Call, Finding, Judged, Rewrite } from './types.js';

export interface Policy {
  program: Program;
  provenance?: Provenance;
  settings: Settings;
}

/** A call with all that can be worked out before its session is locked. */
export interface Case extends Policy, Omit<Lifted, 'swept'> {
  call: Call;
  incident: string;
  guardName?: string;
  cwd: string;
  workspace: string;
  home: string;
  now: number;
  actions: Action[];
  counts: Counts;
  /** What panic or self-protection has to say. */
  objection?: Finding;
  opinion?: Opinion;
  /** Whether its `rm` is turned into a move. */
  simpleRm?: boolean;
  replaces?: { original: Case; rewrite: Rewrite };
}

export interface Assessment {
  /** The strictest finding; of equals, the first that names a rule. */
  finding: Finding;
  /** Whether it holds in every mode. */
  binding: boolean;
  judged: Judged[];
  score: number;
  ceilings: Ceiling[];
}

/** Puts each action to the program, and weighs the answers with the session's limits. */
export function assess(subject: Case, session: Session): Assessment {
  const { settings, counts } = subject;
  const judged = judge(subject, session);
  const decisions = judged.map(({ decision }) => decision);
  const score = scoreOf(decisions);
  const ceilings = ceilingsOf(settings, session, decisions[0]!);
  const exceeded = ceilingWithin(0, ceilings, session.counters, counts);
  const binding = graver(subject.objection, hardLimitFinding(settings, session));
  const finding = strictest([
    binding,
    unknownFinding(subject, decisions[0]!),
    riskFinding(settings, session, score),
    strictest(decisions),
    exceeded && ceilingFinding(exceeded),
    earlierFinding(subject.call, session),
  ]);
  return {
    finding,
    binding: finding.decision === 'deny' && finding === binding,
    judged,
    score,
    ceilings,
  };
}

/** The session's taint once a call has run. It only ever rises. */
export function taintOf(
  session: Session,
  { call, effects }: Case,
): Pick<Session, 'max_sensitivity' | 'untrusted'> {
  return {
    max_sensitivity: effects.reduce(
      (highest, { verb, sensitivity }) => (verb === 'read' ? Math.max(highest, sensitivity) : highest),
      session.max_sensitivity,
    ),
    untrusted:
      session.untrusted ||
      Boolean(call.untrusted) ||
      effects.some(({ tags }) => tags.includes('untrusted_source')),
  };
}

let latest = { now: 0, text: new Date(0).toISOString() };

/** Many calls share a millisecond, and formatting one takes as long as several decisions. */
function timestamp(now: number): string {
  if (now !== latest.now) latest = { now, text: new Date(now).toISOString() };
  return latest.text;
}

function contextOf({ call: { context: given }, now }: Case, history: Session): object {
  const counters = Object.assign(countersOf(history, now), given?.counters);
  return Object.assign({}, given, { current_time: timestamp(now), counters });
}

export function judge(subject: Case, history: Session): Judged[] {
  const { program, settings, actions, opinion } = subject;
  const { origin } = subject.call;
  const signals =
    opinion && 'signals' in opinion
      ? { ...subject.call.signals, judge: opinion.signals }
      : subject.call.signals;
  const call = callFacts(subject);
  const { max_sensitivity, untrusted } = taintOf(history, subject);
  const session = {
    max_sensitivity,
    untrusted,
    spent: history.spent,
    calls: history.calls,
    denies: history.denies,
  };
  const context = settings.unread?.context ? undefined : contextOf(subject, history);
  const posture = settings.posture && { current: history.posture?.state };
  const { envelope } = settings;
  const event = eventFacts(subject.call, history);
  const crossed_from = crossedFrom(subject.call, history);
  return actions.map(({ type, target, content, args_size, code, command, relative, effect }) => {
    // One literal gives every request the same shape, which the VM reads fastest.
    const request = {
      type,
      target,
      content,
      args_size,
      code,
      command,
      relative,
      event,
      origin,
      crossed_from,
      posture,
      context,
      effect,
      call,
      session,
      envelope,
      signals,
    };
    return {
      request,
      decision: decideAction(program, request),
    };
  });
}

function callFacts({ call, actions, effects, unknown, simpleRm = false, opinion }: Case): object {
  return {
    tool: call.tool_name,
    agent: call.agent_type || 'main',
    simple_rm: simpleRm,
    runs_code: actions[0]!.code !== undefined,
    reads_secret: effects.some(readsSecret),
    has_egress: effects.some(({ verb }) => verb === 'egress'),
    has_delete: effects.some(({ verb }) => verb === 'delete'),
    ambiguous: unknown.length > 0,
    judged: opinion !== undefined,
    n_effects: effects.length,
  };
}

function readsSecret({ verb, sensitivity, tags }: Effect): boolean {
  return verb === 'read' && (sensitivity >= 3 || tags.includes('secret_store'));
}

const UNDESCRIBED: unknown[] = ['unknown_tool', 'unregistered_mcp_tool'];

/** What is not understood goes to a person, unless it is a tool that the policy allows by name. */
function unknownFinding({ unknown, effects }: Case, onTheCall: Decision): Finding | undefined {
  if (unknown.length === 0) return undefined;
  const onlyTheTool = effects.every(({ resolved, tags }) => resolved || UNDESCRIBED.includes(tags[0]));
  if (onlyTheTool && onTheCall.decision === 'allow' && onTheCall.matched_rule?.endsWith('.allow'))
    return undefined;
  return { decision: 'warn', matched_rule: 'guard.unknown', reason: `not understood: ${unknown.join('; ')}` };
}

export function scoreOf(decisions: readonly Decision[]): number {
  return decisions.reduce((total, { score }) => total + (typeof score === 'number' ? score : 0), 0);
}

const rank = ({ decision, matched_rule }: Finding): number =>
  (decision === 'deny' ? 4 : decision === 'warn' ? 2 : 0) + (matched_rule ? 1 : 0);

function graver(first: Finding | undefined, next: Finding | undefined): Finding | undefined {
  return !first || (next && next !== first && rank(next) > rank(first)) ? next : first;
}

export const strictest = (findings: readonly (Finding | undefined)[]): Finding => findings.reduce(graver)!;
