import { sessionIdOf } from '../call.js';
import type { Session } from '../sessions/session.js';
import { excerpt } from '../step.js';
import type { Call, Guard, Ruling } from '../types.js';
import { type Answer, type Dialect, type Payload, REFUSED, type Reply } from './dialect.js';
import { isHarmless } from './harmless.js';

export interface AnswerOptions {
  /** Skip the harness's own prompt for calls that are understood and harmless. */
  grant?: boolean;
  /** Tell the agent nothing about a denial but its incident id. */
  minimal?: boolean;
  /** With `false`, a person approves from their terminal even where the harness could ask. */
  ask?: boolean;
  /** Something to tell the person, once in each session. */
  notice?: string;
  /** The harness did not start this process, so its environment says nothing of the call. */
  remote?: boolean;
}

/** A reply, and its text for harnesses that read standard error. */
export interface Response extends Reply {
  diagnostic?: string;
}

/** Answers one hook event. Throws if it cannot be read, or if a result cannot be recorded. */
export async function respond(
  guard: Guard,
  dialect: Dialect,
  payload: Payload,
  options: AnswerOptions = {},
): Promise<Response> {
  const event = dialect.read(payload, guard.program);
  const project = !options.remote && dialect.projectVariable && process.env[dialect.projectVariable];
  const call = (project ? { ...event.call, workspace: project } : event.call) as Call;
  if (event.result) {
    await guard.record(call, event.result.output);
    return { body: dialect.acknowledge?.(payload), status: 0 };
  }
  const canAsk = options.ask !== false && dialect.canAsk(payload);
  const ruling = await guard.check(call, canAsk ? { rewrite: dialect.canRewrite } : { confirm: 'terminal' });
  if (ruling.matched_rule === 'guard.error') return refusal(ruling, dialect, payload, options);

  const answer = answerOf(ruling, call, options);
  if (options.notice && (await isNews(options.notice, guard, call))) {
    answer.notice = answer.notice ? `${answer.notice}\n${options.notice}` : options.notice;
  }
  const reply = dialect.reply(answer, payload);
  const diagnostic = [reply.status === REFUSED && answer.message, answer.notice].filter(Boolean).join('\n');
  return { ...reply, diagnostic };
}

/** The guard's own failure is said in every way at once, since even the dialect may be the wrong one. */
export function refusal(
  ruling: Ruling,
  dialect: Dialect | undefined,
  payload: Payload,
  { minimal }: AnswerOptions,
): Response {
  const message = denial(ruling, minimal);
  return {
    body: dialect?.reply({ kind: 'deny', message, ruling }, payload).body,
    status: REFUSED,
    diagnostic: message,
  };
}

async function isNews(notice: string, { store }: Guard, call: Call): Promise<boolean> {
  const change = (session: Session) => ({ session: { ...session, notice }, news: session.notice !== notice });
  return (await store.update(sessionIdOf(call), change)).news;
}

function answerOf(ruling: Ruling, call: Call, { grant, minimal }: AnswerOptions): Answer {
  const { decision, enforcement } = ruling;
  if (decision === 'deny') return { kind: 'deny', message: denial(ruling, minimal), ruling };
  // The harness's own rules were written for `rm`, and might let a move through unasked.
  if (ruling.rewrite) {
    const message = `The policy has rewritten this to move files to quarantine. \`policy restore\` undoes the moves, but not any \`rm\` that is left: ${explained(ruling)}`;
    return { kind: 'ask', message, ruling };
  }
  if (decision === 'warn')
    return { kind: 'ask', message: `The policy asks you first: ${explained(ruling)}`, ruling };
  if (enforcement.mode === 'monitor' && enforcement.outcome === 'would_block') {
    const notice = `The policy would stop this, but only monitors: ${minimal ? `incident ${ruling.incident}` : explained(ruling)}`;
    return { kind: 'pass', message: '', notice, ruling };
  }
  if (grant && isHarmless(ruling, call))
    return { kind: 'grant', message: 'The policy finds this harmless.', ruling };
  return { kind: 'pass', message: '', ruling };
}

export function denial(ruling: Ruling, minimal = false): string {
  const { incident, evaluated } = ruling;
  if (minimal) return `Denied by policy (incident ${incident})`;
  if (evaluated !== 'warn') return `Denied by policy: ${explained(ruling)}`;
  return (
    `This needs a person's approval: ${explained(ruling)}\n` +
    `Ask the person to run \`policy approve ${incident}\` in their own terminal, then send the same call again.`
  );
}

export function explained({ reason, matched_rule, incident }: Ruling): string {
  const rule = matched_rule ? `${matched_rule}, ` : '';
  return `${excerpt(reason?.trim() || 'no reason is given')} (${rule}incident ${incident})`;
}
