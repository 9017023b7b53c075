import * as v from 'valibot';
import { parsedBy } from '../documents/schema.js';
import { chainBeingValidated } from '../extends.js';
import { MAX_EXPANDED_CHARACTERS } from '../limits.js';
import { expandedLength } from './wildcards.js';

/** The characters so far in each chain of bases or, for a lone document, by valibot's configuration for one parse. */
const totals = new WeakMap<object, number>();

/** A list of globs that may have `{a,b}`. It is measured first, since parsing writes out every alternative. */
export function bracedGlobs(parse: (glob: string) => unknown) {
  let isChecked = false;
  return v.pipe(
    v.array(v.unknown()),
    v.rawCheck(({ dataset, config, addIssue }) => {
      // A parse that is not `check`'s merges valid documents, and shares its configuration with every other such parse.
      isChecked = config.message === undefined;
      if (isChecked || !dataset.typed || dataset.value.length === 0) return;
      const policy = chainBeingValidated() ?? config;
      let total = totals.get(policy) ?? 0;
      for (const glob of dataset.value) if (typeof glob === 'string') total += expandedLength(glob);
      totals.set(policy, total);
      if (total <= MAX_EXPANDED_CHARACTERS) return;
      addIssue({
        message: `takes the policy's globs past the limit of ${MAX_EXPANDED_CHARACTERS} characters, with alternatives written out`,
      });
    }),
    v.array(parsedBy((glob) => isChecked || parse(glob))),
  );
}
