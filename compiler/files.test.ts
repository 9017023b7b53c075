import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../testing/cli.js';
import { compileFile, hashFile } from './node.js';

const extending = (base, more = '') => `hushspec: "1.0.0"\nextends: ${base}\n${more}`;

it('answers to each spelling of a built-in', () => {
  const hashes = ['default', 'builtin:default', 'hushspec:default'].map((name) => hashFile(name));
  expect(new Set(hashes)).toEqual(
    new Set(['sha256:878b68aa0b4052de297925b1abf09bea95b58275ae8321922997c2de96b96f7d']),
  );
});

it('follows 32 hops, and no more', () => {
  const chain = Array.from({ length: 33 }, (_, at) => [`${at + 1}.yaml`, extending(`${at}.yaml`)]);
  const folder = scratch({ '0.yaml': 'hushspec: "1.0.0"', ...Object.fromEntries(chain) });
  expect(compileFile(join(folder, '32.yaml')).files).toHaveLength(33);
  expect(() => compileFile(join(folder, '33.yaml'))).toThrow('limit of 32');
});

it('sees a cycle through a link', () => {
  const folder = scratch({ 'a.yaml': extending('link.yaml') });
  symlinkSync('a.yaml', join(folder, 'link.yaml'));
  expect(() => compileFile(join(folder, 'a.yaml'))).toThrow('cycle');
});

it("lets a child leave a posture's other parts to its base, and finds each rule in the file that has it", () => {
  const folder = scratch({
    'base dir/base.yaml':
      'hushspec: "1.0.0"\nrules:\n  egress:\n    block: [a]\nextensions:\n  posture: {initial: a, states: {a: {}}, transitions: []}',
    'child.yaml': extending('base dir/base.yaml', 'extensions:\n  posture:\n    states:\n      b.c: {}'),
  });
  const { locate } = compileFile(join(folder, 'child.yaml'));
  expect(locate('rules.egress.block')).toMatchObject({ file: join(folder, 'base dir/base.yaml'), line: 4 });
  expect(locate('extensions.posture.states.b.c.capabilities')).toMatchObject({
    file: join(folder, 'child.yaml'),
    line: 6,
  });
});

it('says why a file cannot be read', () => {
  const folder = scratch({ 'wide.yaml': Buffer.from('\uFEFFhushspec: "1.0.0"', 'utf16le') });
  expect(() => compileFile(join(folder, 'wide.yaml'))).toThrow('is not UTF-8 text');
  expect(() => compileFile(join(folder, 'none.yaml'))).toThrow('no such file or directory');
});

it('finds a base without its .yaml, even if its name has a dot', () => {
  const folder = scratch({ 'base.v2.yaml': 'hushspec: "1.0.0"', 'child.yaml': extending('base.v2') });
  expect(compileFile(join(folder, 'child.yaml')).files).toHaveLength(2);
});

it('refuses a folder that links to itself, where its packs would score many times', () => {
  const pack = 'version: 1\nrisk_factors: [{id: F, name: f, when: a}]';
  const folder = scratch({ 'packs.yaml/a.yml': pack });
  expect(compileFile(folder).files).toHaveLength(1);
  symlinkSync('..', join(folder, 'packs.yaml', 'up'));
  expect(() => compileFile(folder)).toThrow('links to a folder that it is in');
});
