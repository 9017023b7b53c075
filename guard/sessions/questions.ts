import type { Question, Session, SessionStore } from './session.js';

const MAX_QUESTIONS = 32;
export const APPROVAL_MINUTES = 60;

export function withQuestion(session: Session, question: Question): Session {
  return { ...session, questions: [...session.questions.slice(1 - MAX_QUESTIONS), question] };
}

export function withoutQuestions(session: Session, key: string): Session {
  return { ...session, questions: session.questions.filter((question) => question.key !== key) };
}

/** The session once a guard has used one of its approvals for the call, if it has one. */
export function afterApproval(
  session: Session,
  { key, asker }: Pick<Question, 'key' | 'asker'>,
  now: number,
): Session | undefined {
  const isOwn = (question: Question): boolean => question.key === key && question.asker === asker;
  const [used, ...spare] = session.questions.filter(
    (question) => isOwn(question) && now < (question.approved_at ?? -Infinity) + APPROVAL_MINUTES * 60_000,
  );
  const questions = session.questions.filter((question) => !isOwn(question) || spare.includes(question));
  return used && { ...session, questions };
}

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
    // Where two hooks stand before the call, each has asked. The latest question of each is answered.
    const asked = session.questions.filter(({ key }) => key === waiting.key);
    const answered = new Map([...asked, waiting].map(({ asker, incident }) => [asker, incident]));
    const questions = session.questions.map((question) =>
      answered.get(question.asker) === question.incident ? { ...question, approved_at: now } : question,
    );
    return { session: { ...session, questions } };
  });
  return waiting;
}
