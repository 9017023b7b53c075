import type { PolicyInfo } from '../vm/program.js';
import type { Dialect } from './documents/dialects.js';
import type { Document } from './documents/document.js';
import type { Place, Source } from './documents/problems.js';
import type { Code } from './ir/statements.js';

/** One document of an `extends` chain, hashed alone. */
export interface Link {
  readonly source: string;
  readonly content_hash: string;
}

export interface Hop {
  readonly source: string;
  readonly file: string | undefined;
  /** The hash of this document merged with its bases, and of it alone. */
  readonly contentHash: string;
  readonly ownHash: string;
  /** Whether the document that extends it names its hash. */
  readonly pinned: boolean;
}

export interface CompileOptions {
  /** Gives the document that `extends` names by path, or throws. Without it, only built-ins can be extended. */
  readonly open?: (reference: string, from: Source) => Source;
  /** Sees each document, bases first. Throwing refuses the policy. */
  readonly onDocument?: (hop: Hop) => void;
}

/** A valid policy with its bases merged in. */
export interface Policy<Resolved = unknown> {
  readonly resolved: Resolved;
  /** The text that the policy hash covers. */
  readonly canonical: string;
  /** Everything here goes into the program, so it must follow from `canonical` alone. */
  readonly info: Omit<PolicyInfo, 'format' | 'hash'>;
  /** Each document with its own canonical text, bases first. Absent in formats that have no `extends`. */
  readonly chain?: readonly { source: Source; canonical: string; hop: Hop }[];
  /** Where the rule that a decision names is written. */
  locate(matchedRule: string): Place | undefined;
}

/** A front end: it validates, resolves and lowers, and holds no evaluator. */
export interface Format<Resolved = unknown> {
  readonly name: string;
  readonly dialect: Dialect;
  /** All its top-level keys, by which a document that lacks its mark still gets this format's messages. */
  readonly keys: readonly string[];
  /** Throws `PolicyError` with all that is wrong. */
  read(document: Document, options: CompileOptions): Policy<Resolved>;
  /** Given one policy, unless the format's policies add up into one, as rule packs do. */
  lower(policies: readonly [Policy<Resolved>, ...Policy<Resolved>[]]): Code;
  readonly addsUp?: boolean;
}
