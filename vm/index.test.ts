import { describe, expect, it } from 'vitest';
import { assemble, compile, compileFile } from '../compiler/node.js';
import { load } from './index.js';

const program = load(compileFile('builtin:default').bytes);

describe('a request that cannot be read is denied', () => {
  const throwing = {
    get type() {
      throw new Error('no');
    },
  };

  it.each([
    [null, 'not a JSON object'],
    [[], 'not a JSON object'],
    ['{}', 'not a JSON object'],
    [{}, "'type' is missing"],
    [{ type: 'file_read', path: '/etc/shadow' }, "'target' is missing"],
    [{ type: 'file_read', target: ['/etc/shadow'] }, "'target' is a list"],
    [{ type: 'file_write', target: '/a', content: { key: 1 } }, "'content' is a map"],
    [{ type: 'tool_call', target: 'a', args_size: '9999999' }, "'args_size' is a string"],
    [{ type: 'tool_call', target: 'a', args_size: Number.NaN }, 'not JSON'],
    [{ type: 'egress', target: 'evil.example/?to=https://github.com' }, 'start it with a scheme'],
    [{ type: 'egress', target: `${'é'.repeat(256)}.example` }, 'more than 255 code points'],
    [{ type: 'file_read', target: `a${'\u0301\u0323'.repeat(128)}` }, 'combining marks'],
    [throwing, 'could not be read'],
  ])('%#', (request, reason) => {
    const expected = {
      decision: 'deny',
      matched_rule: '__unreadable_request__',
      reason: expect.stringContaining(reason),
    };
    expect(program.decide(request)).toEqual(expected);
    expect(program.explain(request)).toMatchObject(expected);
  });
});

it('reads a request at each limit, and no further', () => {
  const ruleFor = (type, target) => program.decide({ type, target }).matched_rule;
  expect(ruleFor('shell_command', 'a'.repeat(2 ** 24))).toBeUndefined();
  expect(ruleFor('shell_command', 'a'.repeat(2 ** 24 + 1))).toBe('__unreadable_request__');
  expect(ruleFor('egress', `${'é'.repeat(255)}.example`)).toBe('rules.egress.default');
  expect(ruleFor('file_read', `a${'\u0301'.repeat(255)}`)).toBeUndefined();
});

it('says which members of a request it can read', () => {
  expect(['type', 'args_size', 'effect'].map(program.reads)).toEqual([true, true, false]);
  const code = 'load v0 [] (map)\ndecide {"decision": "allow"}';
  expect(load(assemble(`.info {"policy_hash": "", "policies": []}\n.code\n${code}`)).reads('effect')).toBe(
    true,
  );
});

it('lets no caller change a later decision', () => {
  const request = { type: 'file_read', target: '/etc/shadow' };
  expect(() => Object.assign(program.decide(request), { decision: 'allow' })).toThrow(TypeError);
  expect(program.decide(request).decision).toBe('deny');
});

it('lets the strictest of several policies win, and names it', () => {
  const pbp = '{"pbp":1,"id":"box","files":{"read":["/srv"]},"network":"none"}';
  const both = load(compile(['hushspec: "1.0.0"\nextends: default', pbp]).bytes);
  const read = (target) => both.decide({ type: 'file_read', target });
  expect(read('/srv/.env')).toMatchObject({ decision: 'deny', source: 'default' });
  expect(read('/opt/a')).toMatchObject({ decision: 'deny', source: 'box' });
  expect(read('/srv/a')).toMatchObject({ decision: 'allow', source: 'box' });
});

it('loads an ArrayBuffer, as `fetch` gives one, and a view into a larger one', () => {
  const { bytes } = compileFile('builtin:baseline');
  const expected = load(bytes).explain({});
  const padded = Uint8Array.from([0, 0, 0, ...bytes]);
  for (const source of [padded.slice(3).buffer, padded.subarray(3)])
    expect(load(source).explain({})).toEqual(expected);
});

it.each([undefined, null, 'policy.pvm', {}])('says that %j is no program', (source) => {
  expect(() => load(source)).toThrow('not a .pvm file');
});
