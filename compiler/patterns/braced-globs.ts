import * as v from 'valibot';
import { parsedBy } from '../documents/schema.js';
import { MAX_EXPANDED_CHARACTERS } from '../limits.js';
import { expandedLength } from './wildcards.js';

/** A list of globs that may have `{a,b}`. It is measured first, since parsing writes out every alternative. */
export function bracedGlobs(parse: (glob: string) => unknown) {
  return v.pipe(
    v.array(v.unknown()),
    v.check(
      (globs) =>
        globs.reduce<number>(
          (total, glob) => total + (typeof glob === 'string' ? expandedLength(glob) : 0),
          0,
        ) <= MAX_EXPANDED_CHARACTERS,
      `is longer than the limit of ${MAX_EXPANDED_CHARACTERS} characters once its alternatives are written out`,
    ),
    v.array(parsedBy(parse)),
  );
}
