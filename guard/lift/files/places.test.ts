import fc from 'fast-check';
import { expect, it } from 'vitest';
import { HINTS, PLACES, SECRET_STORE, SOMETIMES_SECRET } from './places.js';

it('has a hint for every path that earns a tag', () => {
  for (const { source } of [SECRET_STORE, SOMETIMES_SECRET, ...PLACES.map(({ pattern }) => pattern)]) {
    // The generator knows no lookahead, and an anchor only narrows what matches.
    const wider = new RegExp(`^(?:${source.replace(/\(\?!.*?\)|\$/g, '')})$`);
    fc.assert(
      fc.property(fc.stringMatching(wider), (path) => {
        expect(HINTS.filter((hint) => path.toLowerCase().includes(hint))).not.toEqual([]);
      }),
      { seed: 1, numRuns: 3000 },
    );
  }
});
