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
export const MAX_NUMBERED = 64;
/** The estimate for a node of the decision tree, with its question. */
export const NODE_BYTES = 320;

/** How far the DFA walks from a candidate. Where candidates are dense, it walks further each time. */
export const MIN_WALK = 8;
export const MAX_WALK = 1024;
