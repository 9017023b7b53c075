import type { Verdict } from '../../vm/program.js';

/** Counts by counter name, such as `tool_calls` and `file_writes`. */
export type Counts = Readonly<Record<string, number>>;

/** A call that waits for a person's answer. */
export interface Question {
  readonly incident: string;
  /** Recognises the call when it comes again. */
  readonly key: string;
  /** Who asks: the harness, by its own prompt, or nobody until the person runs `policy approve`. */
  readonly via: 'harness' | 'terminal';
  /** The hash of the name of the guard that asked, if it has one. */
  readonly asker?: string;
  /** The call as the terminal shows it, with secrets redacted. A harness shows its own. */
  readonly call?: string;
  readonly matched_rule?: string;
  readonly reason?: string;
  /** When the person approved it from their terminal. */
  readonly approved_at?: number;
}

/** All that is remembered between the calls of a session. It is plain JSON; times are Unix milliseconds. */
export interface Session {
  readonly updated_at: number;
  /** Calls that ran, or that a person was asked about. */
  readonly calls: number;
  readonly denies: number;
  /** Risk spent since a person last agreed to more. */
  readonly spent: number;
  readonly cost_usd: number;
  /** Once the harness reports cost, the policy's estimate is no longer added. */
  readonly cost_reported?: boolean;
  readonly judge_calls?: number;
  readonly judge_tokens?: number;
  readonly max_sensitivity: number;
  readonly untrusted: boolean;
  /** A harness has said so, or has reported a result from outside. */
  readonly reported_untrusted?: boolean;
  /** The latest events that had taint tags, and the latest acts that were not allowed. */
  readonly tainted?: readonly (readonly [event_id: string, tags: readonly string[]])[];
  readonly stopped?: readonly (readonly [guard_id: string, decision: Verdict])[];
  /** Where the last allowed call came from, and the origin profile that it matched. */
  readonly origin?: { readonly place: string; readonly profile: string };
  readonly counters: Counts;
  /** The last minute's counts, second by second. */
  readonly recent: readonly (readonly [second: number, counts: Counts])[];
  readonly posture?: { readonly state: string; readonly since: number };
  readonly questions: readonly Question[];
  /** Why the session is stopped. */
  readonly panic?: string;
  /** The last notice given to the person, so that it is given once. */
  readonly notice?: string;
}

export const NEW_SESSION: Session = {
  updated_at: 0,
  calls: 0,
  denies: 0,
  spent: 0,
  cost_usd: 0,
  max_sensitivity: 0,
  untrusted: false,
  counters: {},
  recent: [],
  questions: [],
};

/**
 * Takes a session, and the reason if all sessions are stopped. Returns the next session, with anything else
 * that the caller wants back. It must be pure: a store may run it again after losing a race.
 */
export type Change<Result extends { session: Session }> = (session: Session, panic?: string) => Result;

/** Where sessions are kept. Any failure rejects, and the guard then denies. */
export interface SessionStore {
  /** Applies `change` as one atomic step, starting from `NEW_SESSION` if the id is new. */
  update<Result extends { session: Session }>(id: string, change: Change<Result>): Promise<Result>;
  /** Removes a session, with any panic of its own. */
  forget(id: string): Promise<void>;
  /** Every session, and the reason if all are stopped. */
  list(): Promise<{ sessions: Map<string, Session>; panic?: string }>;
  /** Stops all sessions, present and future, or with `undefined` lets them go on. */
  setPanic(reason: string | undefined): Promise<void>;
  close(): Promise<void>;
}
