import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseRegex } from '../patterns/regex.js';
import { checkForbiddenGlob, pathPattern, wordRegex } from './patterns.js';

function complaintOf(work) {
  try {
    work();
    return undefined;
  } catch (error) {
    return error.message;
  }
}

it('refuses a forbidden glob exactly when it could not be compiled', () => {
  const ascii = fc.nat(127).map(String.fromCharCode);
  const pieces = fc.constantFrom('**/', '*', '/', '(?i)', '{2}', '[a-z]', '[😀-😎]', '中', 'a/'.repeat(35));
  const globs = fc.array(fc.oneof(ascii, pieces)).map((parts) => parts.join(''));
  fc.assert(
    fc.property(globs, (glob) => {
      expect(complaintOf(() => checkForbiddenGlob(glob))).toBe(
        complaintOf(() => [pathPattern(glob), parseRegex(wordRegex(glob))]),
      );
    }),
    { seed: 1, numRuns: 1000 },
  );
});
