import { spawnSync } from 'node:child_process';
import { expect, it, vi } from 'vitest';
import { assemble } from '../compiler/index.js';
import { load } from './index.js';

const program = (code) =>
  assemble(`.info {"policy_hash": "", "policies": []}\n.code\n${code}\ndecide {"decision": "allow"}`);

const DECIDE = `
  import { readFileSync } from 'node:fs';
  import { load } from './dist/vm.js';
  console.log(load(readFileSync(0)).decide({}).x.length);`;

it.each([
  ['constants', `put "x" [${Array(10_000).fill('{"1023": null}')}]`],
  ['filled templates', 'push "x" {"1023": <>}\n'.repeat(10_000)],
])('keeps %s with numbered keys small', (_, code) => {
  const options = ['--max-old-space-size=48', '--input-type=module', '-e', DECIDE];
  const { stdout } = spawnSync(process.execPath, options, { input: program(code), encoding: 'utf8' });
  expect(stdout).toBe('10000\n');
});

const GROWTH = `
  import { readFileSync } from 'node:fs';
  import { load } from './dist/vm.js';
  const { decide } = load(readFileSync(0), { cacheBytes: 300_000 });
  const requestOf = (bits) => Object.fromEntries([...'abcdefghi'].map((name, at) => [name, (bits >> at) & 1]));
  const heapAfter = (from, to) => {
    for (let bits = from; bits < to; bits++) decide(requestOf(bits));
    gc();
    return process.memoryUsage().heapUsed;
  };
  // Learning starts after 32 runs.
  const before = heapAfter(0, 32);
  console.log(heapAfter(32, 232) - before);`;

const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at)).join('\n');
const TESTS = lines(9, (at) => `load v0 ["${'abcdefghi'[at]}"] (number)\nequals t0 v0 1`);

it.each([
  ['one long path', `load v0 ["a"] (number)\n${lines(15_000, (at) => `equals t0 v0 ${at}`)}`],
  [
    'decisions with many names',
    `${TESTS}\n${lines(3000, (at) => `unanswered "${at}"`)}\nbind_unanswered\nput "x" <>`,
  ],
])('keeps a tree of %s within the cache', (_, code) => {
  const options = ['--expose-gc', '--input-type=module', '-e', GROWTH];
  const { stdout } = spawnSync(process.execPath, options, { input: program(code), encoding: 'utf8' });
  expect(Number.parseInt(stdout, 10)).toBeLessThan(1_000_000);
});

it('makes one formatter for a zone, and lends it to no other name', () => {
  const clocks = ['Asia/Tokyo', 'Asia/Tokyo', 'ASIA/TOKYO', 'Asia/To\u212ayo'].map(
    (zone) => `clock n0 v0 "${zone}"\nbind_number n0\npush "minutes" <>`,
  );
  const { decide } = load(program(`load v0 ["time"] (string)\n${clocks.join('\n')}`));
  const made = vi.fn(Reflect.construct);
  vi.stubGlobal('Intl', { DateTimeFormat: new Proxy(Intl.DateTimeFormat, { construct: made }) });
  expect(decide({ time: '2024-01-01T00:00:00Z' }).minutes).toEqual([540, 540, 540, null]);
  expect(made).toHaveBeenCalledOnce();
  vi.unstubAllGlobals();
});
