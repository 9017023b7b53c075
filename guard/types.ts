import type { JsonObject } from '../vm/json.js';
import type { Decision, Program, Verdict } from '../vm/program.js';
import type { AuditOptions } from './audit.js';
import type { Provenance } from './evidence/receipt.js';
import type { JudgeOptions } from './judge/types.js';
import type { Effect, ToolCall } from './lift/types.js';
import type { SessionStore } from './sessions/session.js';

/** From least to most strict. Only `enforce` stops what the policy refuses; `monitor` says what it would stop. */
export const MODES = ['observe', 'monitor', 'enforce'] as const;
export type Mode = (typeof MODES)[number];

/** A tool call and its circumstances. All but `tool_name` and `tool_input` must come from the harness. */
export interface Call extends ToolCall {
  /** Calls without one share a session. Give sub-agents their parent's. */
  session_id?: string;
  tool_use_id?: string;
  agent_type?: string;
  /** The project's root. Defaults to the guard's, and then to `cwd`. */
  workspace?: string;
  /** The call was prompted by, or returned, text that an attacker could have written. */
  untrusted?: boolean;
  /** What this call cost, where the harness reports it. */
  cost_usd?: number;
  /** What the session has cost so far, where the harness reports it. */
  total_cost_usd?: number;
  /** HushSpec's origin and runtime context. */
  origin?: JsonObject;
  context?: JsonObject;
  /** Facts from outside, which rules read as `signals`. */
  signals?: JsonObject;
  /** Names one act wherever it is seen. In a session, its later decisions can only be stricter. */
  guard_id?: string;
  /** What an OpenGuardrails event says besides the act. `taint_tags` are those of its untrusted sources. */
  event?: {
    kind?: string;
    event_id?: string;
    env_keys?: string[];
    unverified?: boolean;
    taint_tags?: string[];
    context_refs?: string[];
  };
}

/** One reason to stop a call, or the lack of one. */
export interface Finding {
  readonly decision: Verdict;
  readonly matched_rule?: string;
  readonly reason?: string;
}

/** A call that is to run in place of the one that was sent, and the rule that asked for it. */
export interface Rewrite {
  readonly id: string;
  readonly name: string;
  readonly tool_input: Readonly<Record<string, unknown>>;
}

/** The guard's answer. It also has the deciding rule's own fields, such as `origin_profile`. */
export interface Ruling extends Finding {
  /** Only `allow` may run. `warn` means that a person must agree and none has. */
  readonly decision: Verdict;
  /** What was decided before the mode or a person had a say. */
  readonly evaluated: Verdict;
  readonly enforcement: {
    readonly mode: Mode;
    readonly outcome: 'allowed' | 'confirmed' | 'blocked' | 'would_block';
  };
  /** The id of the decision's receipt in the log. */
  readonly incident: string;
  readonly effects: readonly Effect[];
  /** What could not be understood. */
  readonly unknown: readonly string[];
  /** The call's risk, summed over its effects. */
  readonly score: number;
  /** If present, the ruling is on this input, and the original must not run. */
  readonly rewrite?: Rewrite;
  readonly [field: string]: unknown;
}

export interface Judged {
  readonly request: object;
  readonly decision: Decision;
}

/** Asks a person about a call. Anything but `true` refuses it. */
export type Confirm = (question: Ruling, call: Call) => boolean | Promise<boolean>;

export interface CheckOptions {
  /** With `terminal`, a warning is denied until the person approves its incident. */
  confirm?: Confirm | 'terminal';
  /** Promises that the caller runs a ruling's `rewrite` in place of the call. */
  rewrite?: boolean;
  /** Promises that a call which is left at `warn` does not run, so that it neither counts nor taints. */
  final?: boolean;
}

export interface GuardOptions extends Pick<CheckOptions, 'confirm'>, AuditOptions {
  program: Program;
  /** A second opinion on the calls that a runtime pack picks out. It can only make a decision stricter. */
  judge?: JudgeOptions;
  /** What is known of where the program came from, for receipts. */
  provenance?: Provenance;
  /** In memory by default. */
  store?: SessionStore;
  /** Tells apart guards that share a store and see the same calls. An approval lets a call pass each of them once. */
  name?: string;
  /** Overrides the policy's own. */
  mode?: Mode;
  /** More files and folders that no call may change, such as the policy's source. */
  protect?: readonly string[];
  workspace?: string;
  home?: string;
  /** The clock, in Unix milliseconds. */
  now?: () => number;
}

export interface Guard {
  readonly program: Program;
  readonly store: SessionStore;
  /** Decides a call, charges its session and logs the decision. Never rejects: whatever fails is a denial. */
  check(call: Call, options?: CheckOptions): Promise<Ruling>;
  /** Notes that a call ran: what it returned, what it cost, and that a person agreed if one was asked. */
  record(call: Call, output?: unknown): Promise<void>;
  /** Puts another program in force, keeping the sessions. A bad one throws and leaves the old in force. */
  swap(program: Program, provenance?: Provenance): void;
  /** Denies every further call of one session, or of all. */
  panic(options?: { session_id?: string; reason?: string }): Promise<void>;
  /** Ends the panic of one session, or the panic of all. */
  resume(options?: { session_id?: string }): Promise<void>;
  close(): Promise<void>;
}
