const MIB = 1024 * 1024;

export const MAX_PROGRAM_BYTES = 16 * MIB;
/** Vecs and holes. One can take a byte in the file and 300 in memory; 16 MiB of compiled rules has half as many. */
export const MAX_PARTS = 2 ** 20;
export const MAX_REQUEST_BYTES = 16 * MIB;
export const MAX_CONSTANT_DEPTH = 32;
export const MAX_TEMPLATE_MEMBERS = 16;
export const REGISTERS_PER_FILE = 256;
/** Instructions may share a large operand, but no program may cost more than the largest that shares none. */
export const MAX_WEIGHT = MAX_PROGRAM_BYTES;

/** Normalising is quadratic in these two lengths. No real text or host comes near either. */
export const MAX_COMBINING_MARKS = 255;
export const MAX_UNICODE_LABEL = 255;

/** Estimated bytes, with a margin below the 16 MiB that a program's caches are promised to stay under. */
export const DEFAULT_CACHE_BYTES = 12 * MIB;
