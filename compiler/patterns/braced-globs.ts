import * as v from 'valibot';
import { parsedBy } from '../documents/schema.js';
import { MAX_EXPANDED_CHARACTERS } from '../limits.js';
import { expandedLength } from './wildcards.js';

/** The characters so far in the policy being read. A schema can be handed no state, and reading is synchronous. */
let total = 0;

/** The globs of a document and of all its bases are held to one limit, counted from this call. */
export function startCountingGlobs(): void {
  total = 0;
}

function isWithinLimit(globs: unknown[]): boolean {
  for (const glob of globs) if (typeof glob === 'string') total += expandedLength(glob);
  return globs.length === 0 || total <= MAX_EXPANDED_CHARACTERS;
}

/** A list of globs that may have `{a,b}`. It is measured first, since parsing writes out every alternative. */
export function bracedGlobs(parse: (glob: string) => unknown) {
  return v.pipe(
    v.array(v.unknown()),
    v.check(
      isWithinLimit,
      `takes the policy's globs past the limit of ${MAX_EXPANDED_CHARACTERS} characters, with alternatives written out`,
    ),
    v.array(parsedBy(parse)),
  );
}
