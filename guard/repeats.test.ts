import fc from 'fast-check';
import { expect, it } from 'vitest';
import { repeatsMember } from './repeats.js';

const repeats = (json) => repeatsMember(json, JSON.parse(json));

it.each([
  '{"a":1,"a":1}',
  '{"a":1,"\\u0061":2}',
  '[{"b":{"a\\\\":{"c":1},"a\\\\":"\\":"}}]',
  '{"__proto__":1, "__proto__":2}',
])('finds the repeated member of %s', (json) => {
  expect(repeats(json)).toBe(true);
});

it('takes no quote, colon or backslash in text for a member, and misses none behind them', () => {
  const text = fc.string({ unit: fc.constantFrom('"', '\\', ':', 'a') });
  fc.assert(
    fc.property(fc.dictionary(text, fc.array(text), { minKeys: 1 }), (value) => {
      const json = JSON.stringify(value, null, 1);
      expect(repeats(json)).toBe(false);
      expect(repeats(`${json.slice(0, -1)},${json.slice(1)}`)).toBe(true);
    }),
  );
});
