import { canonicalJson } from '../vm/json.js';
import type { Verdict } from '../vm/program.js';
import { type Assessment, type Case, taintOf } from './assess.js';
import { hashJson } from './evidence/digest.js';
import { withoutSecrets } from './evidence/passwords.js';
import { PANIC } from './evidence/vocabulary.js';
import { addCost, ceilingWithin, SESSION_BUDGET, withReportedCost } from './limits.js';
import { withOrigin, withProvenance, withVerdict } from './provenance.js';
import { counted } from './sessions/counters.js';
import { afterSignals, afterTimeouts } from './sessions/posture.js';
import { afterApproval, withQuestion } from './sessions/questions.js';
import type { Question, Session } from './sessions/session.js';
import type { Call, Finding, Ruling } from './types.js';
import { weigh } from './weigh.js';

/** What becomes of a warning: who is to be asked, or what they said. */
export type Answer = Question['via'] | 'pending' | 'agreed' | 'refused';

export interface Step {
  session: Session;
  assessment: Assessment;
  decision: Verdict;
  outcome: Ruling['enforcement']['outcome'];
}

/** One call's whole effect on its session. It is pure, and runs while the session is locked. */
export function step(subject: Case, stored: Session, panic: string | undefined, answer: Answer): Step {
  const { settings, call, now } = subject;
  const stopped = stored.panic ?? panic;
  const before = withReportedCost(afterTimeouts(stored, settings.posture, now), call);
  const assessment = weigh(
    stopped === undefined ? subject : { ...subject, objection: panicked(stopped) },
    before,
  );
  const { decision } = assessment.finding;
  const session = withVerdict(withProvenance(before, call), call, decision);

  if (decision === 'allow') {
    return {
      session: admit(
        subject,
        withOrigin(session, call, assessment.judged[0]!.decision),
        assessment,
        assessment.score,
      ),
      assessment,
      decision,
      outcome: 'allowed',
    };
  }
  if (settings.mode !== 'enforce' && !assessment.binding) {
    const signalled = signal(subject, session, violations(subject, assessment));
    const next = admit(subject, signalled, assessment, assessment.score);
    return { session: next, assessment, decision: 'allow', outcome: 'would_block' };
  }
  if (decision === 'warn') return settle(subject, session, assessment, answer);
  return deny(subject, session, assessment, violations(subject, assessment));
}

export function panicked(why: string): Finding {
  return { decision: 'deny', matched_rule: PANIC, reason: `emergency panic mode is active: ${why}` };
}

/** A person has looked at the call, so it costs no risk; if they were asked for more budget, they gave it. */
export function agreed(session: Session, { matched_rule }: Pick<Finding, 'matched_rule'>): Session {
  return matched_rule === SESSION_BUDGET ? { ...session, spent: 0 } : session;
}

/** Recognises the report that a call ran. Its folder is left out, because the call may have changed that. */
export function harnessKey({ tool_use_id, tool_name, tool_input }: Call): string {
  return hashJson([tool_name, tool_use_id || tool_input]);
}

function settle(subject: Case, session: Session, assessment: Assessment, answer: Answer): Step {
  const { finding } = assessment;
  switch (answer) {
    case 'pending':
      return { session, assessment, decision: 'warn', outcome: 'blocked' };
    case 'refused':
      return deny(subject, session, assessment, ['user_denial']);
    case 'agreed': {
      const next = agreed(admit(subject, session, assessment, 0), finding);
      return { session: next, assessment, decision: 'allow', outcome: 'confirmed' };
    }
    case 'harness': {
      // The guard may never hear the answer, so the call counts and taints as if it ran.
      const { incident, call } = subject;
      const question = { incident, key: harnessKey(call), via: answer, matched_rule: finding.matched_rule };
      const next = withQuestion(admit(subject, session, assessment, 0), question);
      return { session: next, assessment, decision: 'warn', outcome: 'blocked' };
    }
    case 'terminal': {
      const question = terminalQuestion(subject, finding);
      const approved = afterApproval(session, question, subject.now);
      if (approved) return settle(subject, approved, assessment, 'agreed');
      return deny(subject, withQuestion(session, question), assessment, []);
    }
  }
}

function admit(subject: Case, session: Session, { ceilings }: Assessment, risk: number): Session {
  const { settings, counts, now } = subject;
  const { counters, recent } = counted(session, counts, now);
  const { max_sensitivity, untrusted } = taintOf(session, subject);
  const next = {
    ...session,
    counters,
    recent,
    max_sensitivity,
    untrusted,
    updated_at: now,
    calls: session.calls + 1,
    spent: session.spent + risk,
    cost_usd: addCost(session.cost_usd, session.cost_reported ? 0 : settings.budget.cost_per_call_usd),
  };
  return ceilingWithin(1, ceilings, session.counters, counts)
    ? signal(subject, next, ['budget_exhausted'])
    : next;
}

function deny(subject: Case, session: Session, assessment: Assessment, signals: string[]): Step {
  const next = { ...session, updated_at: subject.now, denies: session.denies + 1 };
  return { session: signal(subject, next, signals), assessment, decision: 'deny', outcome: 'blocked' };
}

/** The posture signals that a call raises, the gravest first. */
function violations({ settings, counts }: Case, { finding, judged, ceilings }: Assessment): string[] {
  if (finding.decision !== 'deny' || finding.matched_rule === PANIC) return [];
  if (ceilings.some(({ rule, counter }) => rule === finding.matched_rule && counts[counter]))
    return ['budget_exhausted'];
  const denials = judged.filter(({ decision }) => decision.decision === 'deny');
  const critical = denials.some(({ decision }) => settings.criticalRules.has(decision.matched_rule));
  return critical ? ['critical_violation', 'any_violation'] : ['any_violation'];
}

function signal({ program, now, call }: Case, session: Session, signals: string[]): Session {
  return afterSignals(session, signals, program, now, call.origin);
}

/**
 * Recognises a call that is sent again. A model rewords what it says about a command, so that is left out.
 * The effects count, so that an approval does not cover a script that has been made to do something else.
 */
function terminalKey({ call, effects, program }: Case): string {
  const { description, summary, security_risk, ...rest } = Object(call.tool_input);
  const input = 'command' in rest ? rest : call.tool_input;
  return hashJson([program.info.policy_hash, call.tool_name, call.mcp_server, call.cwd, input, effects]);
}

function terminalQuestion(subject: Case, finding: Finding): Question {
  const { incident, call, line, guardName } = subject;
  const { matched_rule, reason = '' } = finding;
  return {
    incident,
    key: terminalKey(subject),
    via: 'terminal',
    asker: guardName && hashJson(guardName),
    call: excerpt(`${call.tool_name} ${line ?? canonicalJson(call.tool_input ?? {})}`),
    matched_rule,
    reason: excerpt(reason),
  };
}

const EXCERPT_LENGTH = 2000;

/** Text for a person: without secrets, and saying so if it is cut short. */
export function excerpt(text: string): string {
  const safe = withoutSecrets(text);
  const omitted = safe.length - EXCERPT_LENGTH;
  return omitted > 0 ? `${safe.slice(0, EXCERPT_LENGTH)}… (${omitted} more characters)` : safe;
}
