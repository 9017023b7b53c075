/* These numbers change speed and memory, never a decision. */

/** A hook decides a few requests and exits, so each faster means waits for the work that would pay for it. */
export const TREE_PAYS_AFTER_RUNS = 32;
export const DFA_PAYS_AFTER_TEXT = 256;
export const PREFILTER_PAYS_AFTER_TEXT = 64 * 1024;

/** From this length, normalising and then filtering is quicker than walking it all. */
export const LONG_TEXT = 96;
/** The decision tree leaves longer text to the machine, which costs little beside scanning it. */
export const MAX_LEARNT_TEXT = 4096;
/** A matcher numbers at most this many sets of labels, and fewer if they are large. */
export const MAX_NUMBERED = 32;
/** The estimate for a name that a matcher remembers, which is never long text. */
export const NAME_BYTES = 320;

/** How far the DFA walks from a candidate. Where candidates are dense, it walks further each time. */
export const MIN_WALK = 8;
export const MAX_WALK = 1024;

/** More states than this at one offset of the prefilter select nothing, and would be slow to enter in its table. */
export const MAX_FRONTIER = 256;
/** The prefilter encodes text a chunk at a time, to stay in the processor's second-level cache. */
export const CHUNK_UNITS = 65536;
/** It reads this far ahead. The end of a chunk is not filtered, since a match there runs on into the next. */
export const CHUNK_TAIL = 16;
