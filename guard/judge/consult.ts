import type { Case } from '../assess.js';
import { sessionIdOf } from '../call.js';
import type { Session, SessionStore } from '../sessions/session.js';
import { httpJudge, JudgeFailure } from './http.js';
import { judgeRequest } from './request.js';
import type { JudgeOptions, JudgeRequest, Opinion } from './types.js';

/** Node fires a longer timer at once. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Asks the judge about a call, within its session's caps. Rejects only if the store fails. */
export async function consult(judge: JudgeOptions, subject: Case, store: SessionStore): Promise<Opinion> {
  const { maxCalls = 1000, maxTokens = 1_000_000 } = judge;
  const id = sessionIdOf(subject.call);
  // The call is counted before it is made, so that parallel hooks cannot pass the cap together.
  const { session, affordable } = await store.update(id, (session) => {
    const { judge_calls = 0, judge_tokens = 0 } = session;
    const affordable = judge_calls < maxCalls && judge_tokens < maxTokens;
    return { session: { ...session, judge_calls: judge_calls + Number(affordable) }, affordable };
  });
  if (!affordable) return { failure: "has used up this session's cap" };

  let response: Record<string, unknown>;
  try {
    response = Object(await inTime(judge, judgeRequest(subject, session, judge.userRequest?.(subject.call))));
  } catch (error) {
    return { failure: error instanceof JudgeFailure ? error.message : 'could not be asked' };
  }
  const { input_tokens, output_tokens } = Object(response.usage);
  const tokens = amount(input_tokens) + amount(output_tokens);
  if (tokens > 0) await store.update(id, (session) => ({ session: charged(session, tokens) }));
  return opinionOf(response);
}

const amount = (value: unknown): number => (Number.isFinite(value) ? Math.max(0, value as number) : 0);

function charged(session: Session, tokens: number): Session {
  return {
    ...session,
    judge_tokens: Math.min(Number.MAX_SAFE_INTEGER, (session.judge_tokens ?? 0) + tokens),
  };
}

async function inTime(judge: JudgeOptions, request: JudgeRequest): Promise<unknown> {
  const { timeoutMs = 3000 } = judge;
  const ask = 'ask' in judge ? judge.ask : httpJudge(judge.url, judge.token);
  const controller = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise((_, reject) => {
    timer = setTimeout(
      reject,
      Math.min(timeoutMs, LONGEST_TIMER_MS),
      new JudgeFailure(`did not answer within ${timeoutMs} ms`),
    );
  });
  try {
    return await Promise.race([ask(request, controller.signal), late]);
  } finally {
    clearTimeout(timer);
    controller.abort();
  }
}

function opinionOf({ harmful, off_task, confidence, label, model }: Record<string, unknown>): Opinion {
  if (!Number.isFinite(harmful)) return { failure: 'gave no number for `harmful`' };
  if (off_task != null && !Number.isFinite(off_task)) return { failure: 'gave no number for `off_task`' };
  return {
    signals: {
      harmful: fraction(harmful)!,
      off_task: fraction(off_task),
      confidence: fraction(confidence),
      label: name(label),
      model: name(model),
    },
  };
}

function fraction(value: unknown): number | undefined {
  return Number.isFinite(value) ? Math.round(Math.min(1, amount(value)) * 1e4) / 1e4 : undefined;
}

const name = (value: unknown): string | undefined =>
  typeof value === 'string' ? value.slice(0, 100) : undefined;
