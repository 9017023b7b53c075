import { checkedCall } from '../call.js';
import { attempt, messageOf } from '../errors.js';
import { receiptId } from '../evidence/receipt.js';
import { type AnswerOptions, refusal, respond } from '../harnesses/answer.js';
import type { Payload } from '../harnesses/dialect.js';
import { dialectOf, HARNESSES } from '../harnesses/index.js';
import { failure } from '../ruling.js';
import type { SessionStore } from '../sessions/session.js';
import type { Call, Guard } from '../types.js';
import { Rejection } from './access.js';
import type { Metrics } from './metrics.js';
import { answeringNothing } from './one-way.js';

export interface Route {
  method: 'GET' | 'POST';
  /** Needs no token. */
  open?: boolean;
  /** Takes an empty body for `{}`. */
  bodyOptional?: boolean;
  /** An object is sent as JSON, and a string as metrics. */
  answer(body: Payload): object | Promise<object | string>;
}

const HOOKS = '/v1/hooks/';

export function routesOf(given: Guard, metrics: Metrics, options: AnswerOptions): Map<string, Route> {
  const guard = served(given, metrics);
  const confirm = options.ask === false ? 'terminal' : undefined;
  const remote = { ...options, remote: true };
  const post = (answer: Route['answer']): Route => ({ method: 'POST', answer });

  function decide(request: Payload): object {
    const decision = given.program.decide(request);
    metrics.decided('request', decision.decision);
    return decision;
  }

  async function record({ output, ...call }: Payload): Promise<object> {
    await guard.record(wellFormed(call), output);
    return {};
  }

  async function panic({ session_id, reason, ...rest }: Payload): Promise<object> {
    // A misspelt `session_id` would stop every session, and `off` must not seem to have worked.
    if (
      Object.keys(rest).length > 0 ||
      [session_id, reason].some((text) => text !== undefined && typeof text !== 'string')
    )
      throw new Rejection(400, 'a panic takes only the strings session_id and reason');
    await guard.panic({ session_id, reason } as Parameters<Guard['panic']>[0]);
    return {};
  }

  async function health(): Promise<object> {
    if (!(await isReachable(guard.store))) throw new Rejection(503, 'the session store cannot be reached');
    return { status: 'ok', policy_hash: guard.program.info.policy_hash };
  }

  const hook = (harness: string): Route =>
    post(async (event) => (await respond(guard, dialectOf(harness, event), event, remote)).body ?? {});

  return new Map([
    ['/v1/decide', post(decide)],
    ['/v1/check', post((call) => guard.check(call as unknown as Call, { confirm }))],
    ['/v1/record', post(record)],
    ['/v1/panic', { ...post(panic), bodyOptional: true }],
    ...HARNESSES.map((harness): [string, Route] => [`${HOOKS}${harness}`, hook(harness)]),
    ['/healthz', { method: 'GET', open: true, answer: health }],
    ['/metrics', { method: 'GET', answer: metrics.text }],
  ]);
}

/** A harness runs the call if its hook answers with an error status, so a hook's failure is a denial with 200. */
export function hookRefusal(
  path: string,
  error: unknown,
  event: Payload,
  options: AnswerOptions,
): object | undefined {
  if (!path.startsWith(HOOKS)) return undefined;
  // Only Claude Code has HTTP hooks of its own, so a mistyped name is most likely its.
  const dialect = attempt(() => dialectOf(path.slice(HOOKS.length), event)) ?? dialectOf('claude-code');
  return refusal(failure(error, receiptId()), dialect, event, options).body;
}

/** The guard as callers over HTTP meet it. */
function served(guard: Guard, metrics: Metrics): Guard {
  const overrides: Pick<Guard, 'check' | 'record'> = {
    async check(call, options) {
      const start = performance.now();
      const ruling = await guard.check(call, options);
      metrics.checked((performance.now() - start) / 1000, ruling.matched_rule === 'guard.error');
      metrics.decided('call', ruling.decision);
      return ruling;
    },
    record: (call, output) => guard.record(answeringNothing(call), output),
  };
  return Object.setPrototypeOf(overrides, guard);
}

function wellFormed(call: unknown): Call {
  try {
    return checkedCall(call);
  } catch (error) {
    throw new Rejection(400, messageOf(error));
  }
}

/** A change is run only once the store has been read, and one that throws writes nothing. */
async function isReachable(store: SessionStore): Promise<boolean> {
  let reached = false;
  const look = (): never => {
    reached = true;
    throw new Error('only looking');
  };
  await store.update('', look).catch(() => {});
  return reached;
}
