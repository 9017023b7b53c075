import type { Json, JsonObject } from './json.js';

/** From least to most strict. `warn` means that a person must agree. */
export const VERDICTS = ['allow', 'warn', 'deny'] as const;
export type Verdict = (typeof VERDICTS)[number];

export const stricter = (left: Verdict, right: Verdict): Verdict =>
  VERDICTS.indexOf(right) > VERDICTS.indexOf(left) ? right : left;

/** Decisions may be shared between calls: read them, do not change them. */
export interface Decision {
  readonly decision: Verdict;
  readonly matched_rule?: string;
  readonly reason?: string;
  /** The format's own fields, such as `posture`, `origin_profile`, `tier` and `score`. */
  readonly [field: string]: Json | undefined;
}

export interface Explanation extends Decision {
  /** What was consulted, in order. */
  readonly trace: readonly JsonObject[];
}

/** One of the policies that a program was compiled from. */
export interface PolicyInfo {
  readonly format: string;
  readonly hash: string;
  readonly name?: string;
  /** The version of the format that the document declares. */
  readonly spec_version?: string;
  /** The document's own revision number. */
  readonly version?: number;
  /** What a guard needs besides decisions: budgets, modes, tool registries, sandbox lists. */
  readonly settings?: JsonObject;
}

/** What the program says about its source. Only compiling that source again proves it. */
export interface ProgramInfo {
  readonly policy_hash: string;
  readonly policies: readonly PolicyInfo[];
}

export interface Program {
  readonly info: ProgramInfo;
  /** Never throws: a request that the program cannot read is denied, with the reason. */
  decide(request: unknown): Decision;
  /** The same decision, with its trace. */
  explain(request: unknown): Explanation;
  /** Whether a decision can depend on this member of a request. It looks through all the code, so ask once. */
  reads(member: string): boolean;
}

/** The denial of a request that could not be judged. */
export const unreadable = (reason: string): Decision => ({
  decision: 'deny',
  matched_rule: '__unreadable_request__',
  reason,
});
