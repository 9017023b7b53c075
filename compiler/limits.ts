export const MAX_DOCUMENT_BYTES = 1024 * 1024;
export const MAX_DOCUMENT_DEPTH = 32;
export const MAX_DOCUMENT_NODES = 100_000;
export const MAX_EXTENDS_HOPS = 32;
/** For a document and all its bases. */
export const MAX_CHAIN_BYTES = 2 * MAX_DOCUMENT_BYTES;

export const MAX_REGEX_BYTES = 2048;
export const MAX_REGEX_DEPTH = 100;
/** Counted with repetitions written out: `(ab){100}` is 200. */
export const MAX_REGEX_SIZE = 50_000;
/** For all the globs of a document and its bases: `{a,b}cd` is `acd` and `bcd`, which is 6. */
export const MAX_EXPANDED_CHARACTERS = 2 * MAX_DOCUMENT_BYTES;
/** For one automaton. */
export const MAX_STATES = 1_000_000;

/** Limits in bytes are on UTF-8. */
export const bytesIn = (text: string): number => new TextEncoder().encode(text).length;
