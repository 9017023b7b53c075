import fc from 'fast-check';
import { expect, it } from 'vitest';
import { YAML_1_2 } from './dialects.js';
import { Document } from './document.js';
import { plainJson } from './plain-json.js';
import { parseSyntax } from './syntax.js';

/** What the YAML reader makes of a text, in the strictest dialect. Throws if it finds fault. */
function slowly(text) {
  const syntax = { ...parseSyntax({ name: 'a.json', text }), plain: undefined };
  const document = new Document(syntax, { ...YAML_1_2, aliases: false, numbers: 'integers' });
  document.assertValid();
  return document.value;
}

it('gives what the YAML reader gives, in the same order, however the text is laid out', () => {
  const key = fc.oneof(
    fc.constantFrom('<<', '__proto__', '', '1', 'a: b', '#'),
    fc.string({ unit: 'binary' }),
  );
  const member = fc.oneof(fc.integer(), fc.string({ unit: 'binary' }), fc.jsonValue({ maxDepth: 2 }));
  const texts = fc
    .tuple(fc.dictionary(key, member, { maxKeys: 3 }), fc.constantFrom('', '  ', '\t', '\n'))
    .map(([value, indent]) => JSON.stringify(value, null, indent));
  const plain = fc.sample(texts, { seed: 1, numRuns: 1500 }).filter(plainJson);
  expect(plain.length).toBeGreaterThan(500);
  for (const text of plain) expect(JSON.stringify(plainJson(text))).toBe(JSON.stringify(slowly(text)));
});

const nested = (depth) => `{"a":${'['.repeat(depth - 1)}${']'.repeat(depth - 1)}}`;
const withNodes = (count) => `{"a":[${new Array(count - 3).fill(0)}]}`;

it.each([
  ['a repeated key', '{"a": 1, "a": 1}'],
  ['a fraction', '{"a": 1.5}'],
  ['a fraction of zero', '{"a": 1.0}'],
  ['an exponent', '{"a": 1e2}'],
  ['an integer past 2^53', '{"a": 9007199254740992}'],
  ['half a surrogate pair', '{"a": "\\ud800"}'],
  ['half a surrogate pair, unescaped', '{"a": "\ud800"}'],
  ['33 levels', nested(33)],
  ['100,001 nodes', withNodes(100_001)],
])('leaves %s to the reader that refuses it', (_, text) => {
  expect(plainJson(text)).toBeUndefined();
  expect(() => slowly(text)).toThrow();
});

it('takes what is at the limits', () => {
  for (const text of [nested(32), withNodes(100_000)]) expect(plainJson(text)).toEqual(slowly(text));
});
