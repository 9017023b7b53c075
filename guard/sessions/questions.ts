import type { Question, Session, SessionStore } from './session.js';

const MAX_QUESTIONS = 32;
export const APPROVAL_MINUTES = 60;

export function withQuestion(session: Session, question: Question): Session {
  return { ...session, questions: [...session.questions.slice(1 - MAX_QUESTIONS), question] };
}

export function withoutQuestions(session: Session, key: string): Session {
  return { ...session, questions: session.questions.filter((question) => question.key !== key) };
}

/** The session once it has used an approval for the call, if it has one. Another hook's approval for it stays. */
export function afterApproval(session: Session, key: string, now: number): Session | undefined {
  const [used, ...spare] = session.questions.filter(
    (question) =>
      question.key === key && now < (question.approved_at ?? -Infinity) + APPROVAL_MINUTES * 60_000,
  );
  const isKept = (question: Question): boolean =>
    question.key !== key || (spare.includes(question) && areTwins(question, used!));
  return used && { ...session, questions: session.questions.filter(isKept) };
}

const areTwins = (one: Question, other: Question): boolean =>
  one.key === other.key && !!one.tool_use_id && one.tool_use_id === other.tool_use_id;

export interface Waiting extends Question {
  session_id: string;
  call: string;
}

/** The calls that were denied for want of an approval from the terminal. */
export async function waitingCalls(store: SessionStore): Promise<Waiting[]> {
  const { sessions } = await store.list();
  return [...sessions].flatMap(([session_id, { questions }]) =>
    questions
      .filter(({ via }) => via === 'terminal')
      .map((question) => ({ call: '', ...question, session_id })),
  );
}

/** Lets the call of an incident run once, when its session sends it again. */
export async function approve(store: SessionStore, incident: string, now = Date.now()): Promise<Waiting> {
  const waiting = (await waitingCalls(store)).find((question) => question.incident === incident);
  if (!waiting) throw new Error(`no call with the incident id ${incident} is waiting for approval`);
  await store.update(waiting.session_id, (session) => {
    const questions = session.questions.map((question) =>
      question.incident === incident || areTwins(question, waiting)
        ? { ...question, approved_at: now }
        : question,
    );
    return { session: { ...session, questions } };
  });
  return waiting;
}
