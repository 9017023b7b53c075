import * as v from 'valibot';
import { parsedBy } from '../documents/schema.js';
import { MAX_EXPANDED_CHARACTERS } from '../limits.js';
import { expandedLength } from './wildcards.js';

/** The characters so far in each document, by the configuration that valibot makes for one parse. */
const totals = new WeakMap<object, number>();

/** A list of globs that may have `{a,b}`. It is measured first, since parsing writes out every alternative. */
export function bracedGlobs(parse: (glob: string) => unknown) {
  return v.pipe(
    v.array(v.unknown()),
    v.rawCheck(({ dataset, config, addIssue }) => {
      if (!dataset.typed || dataset.value.length === 0) return;
      let total = totals.get(config) ?? 0;
      for (const glob of dataset.value) if (typeof glob === 'string') total += expandedLength(glob);
      totals.set(config, total);
      if (total <= MAX_EXPANDED_CHARACTERS) return;
      addIssue({
        message: `takes the document's globs past the limit of ${MAX_EXPANDED_CHARACTERS} characters, with alternatives written out`,
      });
    }),
    v.array(parsedBy(parse)),
  );
}
