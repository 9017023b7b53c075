import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { hashOf } from '../hash.js';
import { compile, hashPolicy } from '../index.js';
import { expandBraces, expandedLength } from './wildcards.js';

const pack = (regexes) =>
  JSON.stringify({
    version: 1,
    pack: { name: 'p' },
    red_zones: regexes.map((matches, at) => ({
      id: `R${at}`,
      name: 'r',
      message: 'm',
      when: { path: 'a', matches },
    })),
  });

const COMPILE = `
  import { readFileSync } from 'node:fs';
  import { compile } from './dist/index.js';
  compile(readFileSync(0, 'utf8'));`;

it('holds a large class once, however often it is named', () => {
  const input = pack(['x\\w{20000}', '(?:(?:\\b|x)+){1000}', '\\W'.repeat(1000), '[\\w-]'.repeat(400)]);
  const options = ['--max-old-space-size=64', '--input-type=module', '-e', COMPILE];
  expect(spawnSync(process.execPath, options, { input }).status).toBe(0);
});

it('compiles 10,000 unrelated globs in a small heap', () => {
  const patterns = Array.from({ length: 10_000 }, (_, at) => `**/${hashOf(`${at}`).slice(7, 32)}/*`);
  const input = JSON.stringify({ hushspec: '1.0.0', rules: { forbidden_paths: { patterns } } });
  const options = ['--max-old-space-size=128', '--input-type=module', '-e', COMPILE];
  expect(spawnSync(process.execPath, options, { input }).status).toBe(0);
});

it('refuses automata that no program could hold, before they fill the heap', { timeout: 120_000 }, () => {
  let field = 0;
  const regexes = Array.from({ length: 1000 }, (_, at) => `xa{49000}${at}`);
  const input = pack(regexes).replaceAll('"path":"a"', () => `"path":"f${field++}"`);
  const options = ['--max-old-space-size=512', '--input-type=module', '-e', COMPILE];
  expect(`${spawnSync(process.execPath, options, { input }).stderr}`).toContain('limit of 16 MiB');
});

it('counts the states that patterns share against the limit', () => {
  const regexes = Array.from({ length: 21 }, (_, at) => `x${at}a{49000}`);
  expect(() => compile(pack(regexes))).toThrow('limit of 1000000 states');
});

it.each([
  [{ hushspec: '1.0.0', rules: { forbidden_paths: { patterns: ['MARKS'] } } }, '255 combining marks'],
  [{ hushspec: '1.0.0', rules: { egress: { allow: ['é'.repeat(256)] } } }, '255 code points'],
  [{ guards: { forbidden_path: { patterns: ['MARKS'] } } }, '255 combining marks'],
  [{ hushspec: '1.0.0', rules: { tool_access: { block: ['MARKS'] } } }, '255 combining marks'],
  [{ guards: { mcp_tool: { block: ['MARKS'] } } }, '255 combining marks'],
  [{ guards: { egress_allowlist: { allow: ['é'.repeat(256)] } } }, '255 code points'],
  [{ file_policy: { read_denylist: ['MARKS'] } }, '255 combining marks'],
  [{ config_rules: { egress_allowlist: ['é'.repeat(256)] } }, '255 code points'],
  ...[
    [{ path: 'a', glob: 'MARKS' }, '255 combining marks'],
    [{ path: 'a', host: 'é'.repeat(256) }, '255 code points'],
  ].map(([when, limit]) => [{ version: 1, red_zones: [{ id: 'R', name: 'r', message: 'm', when }] }, limit]),
])('names the limit that a pattern shares with requests, and its line: %#', (policy, limit) => {
  const text = JSON.stringify(policy, null, 1).replace('MARKS', '\u0301'.repeat(256));
  const line = text.split('\n').findIndex(({ length }) => length > 255) + 1;
  expect(() => compile(text)).toThrow(new RegExp(`^memory:${line}:.*${limit}`));
});

it('compiles 200,000 characters of regexes in a small heap', () => {
  const patterns = Array.from({ length: 3000 }, (_, at) => ({
    name: `n${at}`,
    severity: 'warn',
    pattern: `(?i)${hashOf(`${at}`).slice(7)}[a-z]`,
  }));
  const input = JSON.stringify({ hushspec: '1.0.0', rules: { secret_patterns: { patterns } } });
  const options = ['--max-old-space-size=128', '--input-type=module', '-e', COMPILE];
  expect(spawnSync(process.execPath, options, { input }).status).toBe(0);
});

it.each([
  (globs) => ({ guards: { egress_allowlist: { allow: globs } } }),
  (globs) => ({ file_policy: { read_denylist: globs } }),
  (globs) => ({ config_rules: { egress_allowlist: globs } }),
])('refuses a list that braces make too long, before it is written out: %#', (policyOf) => {
  // Each stands for 256 names of 32 characters.
  const globs = (count) => Array(count).fill('{a,b}'.repeat(8) + 'c'.repeat(24));
  expect(() => hashPolicy(JSON.stringify(policyOf(globs(257))))).toThrow('limit of 2097152 characters');
  expect(() => hashPolicy(JSON.stringify(policyOf(globs(2))))).not.toThrow();
});

it('adds up the lists of one document, and starts again with the next', () => {
  const egress = { allow: Array(20).fill('{a,b}'.repeat(8) + 'c'.repeat(56)) };
  const policyOf = (length) =>
    JSON.stringify({
      origins: { profiles: Array.from({ length }, (_, at) => ({ id: `p${at}`, match_rules: {}, egress })) },
    });
  expect(() => hashPolicy(policyOf(7))).toThrow(/profiles\[6\].*limit of 2097152 characters/);
  expect(() => hashPolicy(policyOf(1))).not.toThrow();
});

/** Hashes the last of `length` documents, each of which extends the one before. */
function hashChain(length, documentOf, opened = []) {
  const sourceAt = (at) => ({
    name: `${at}`,
    text: JSON.stringify(documentOf(at > 0 ? `${at - 1}` : undefined)),
  });
  return hashPolicy(sourceAt(length - 1), { open: (name) => opened.push(name) && sourceAt(Number(name)) });
}

it.each([
  (globs, base) => ({ extends: base, guards: { egress_allowlist: { additional_allow: globs } } }),
  (globs, base) => ({ $extends: base, config_rules: { egress_allowlist: globs } }),
])('adds up the globs of a document and its bases: %#', (policyOf) => {
  const documentOf = (base) => policyOf(Array(20).fill('{a,b}'.repeat(8) + 'c'.repeat(56)), base);
  const opened = [];
  expect(() => hashChain(33, documentOf, opened)).toThrow('limit of 2097152 characters');
  expect(opened).toHaveLength(6);
  expect(() => hashChain(2, documentOf)).not.toThrow();
});

it("counts a base's globs once, however many children inherit them", () => {
  const config_rules = { egress_allowlist: Array(20).fill('{a,b}'.repeat(8) + 'c'.repeat(56)) };
  expect(() => hashChain(33, (base) => (base ? { $extends: base } : { config_rules }))).not.toThrow();
});

it.each([{ hushspec: '1.0.0' }, { guards: {} }])(
  'adds up the bytes of a document and its bases: %j',
  (marks) => {
    const documentOf = (base) => ({ ...marks, extends: base, description: 'é'.repeat(500_000) });
    const opened = [];
    expect(() => hashChain(33, documentOf, opened)).toThrow('limit of 2 MiB');
    expect(opened).toHaveLength(2);
    expect(() => hashChain(2, documentOf)).not.toThrow();
  },
);

it.each(['', 'abc', '{a,b}cd', 'x{a,,bc}y{d,ef}'])('measures %j without expanding it', (glob) => {
  expect(expandedLength(glob)).toBe(expandBraces(glob).join('').length);
});
