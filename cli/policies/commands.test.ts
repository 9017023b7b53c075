import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { hashOf } from '../../compiler/hash.js';
import { POLICY_BIN, policy, scratch } from '../../testing/cli.js';
import { corpus, describeCorpus } from '../../testing/corpora.js';

const SSH_KEY = '{"type":"file_read","target":"/home/a/.ssh/id_rsa"}';
const README = '{"type":"file_read","target":"README.md"}';
const sha256 = (content) => `sha256:${createHash('sha256').update(content).digest('hex')}`;

describeCorpus('policy hash', () => {
  const file = corpus('sharness/conformance/vectors/deny-all-example.json');
  const hash = 'sha256:ab1d3e4e779313274f7a1d3ef3e46f6eacef038d8cfaa6198151a45cd82dcc76';

  it('prints only the hash, or the text that it covers', () => {
    expect(policy(['hash', file, '--expect', hash])).toEqual({ status: 0, stdout: `${hash}\n`, stderr: '' });
    expect(sha256(policy(['hash', file, '--canonical']).stdout)).toBe(hash);
  });

  it('exits 1 on another hash', () => {
    expect(policy(['hash', file, '--expect', hash.replace('ab', 'ba')])).toMatchObject({
      status: 1,
      stdout: '',
    });
    expect(policy(['hash', file, '--expect', '']).status).toBe(1);
  });
});

it('hashes a document alone with --own, and any document with --raw', () => {
  const cwd = scratch({ 'a.yaml': 'hushspec: "1.0.0"\nextends: strict' });
  expect(policy(['hash', 'a.yaml', '--own'], { cwd }).stdout).toBe(`${sha256('{"hushspec":"1.0.0"}')}\n`);
  expect(policy(['hash', 'a.yaml', '--raw', '--canonical'], { cwd }).stdout).toBe(
    '{"extends":"strict","hushspec":"1.0.0"}',
  );
});

it('compiles, verifies, disassembles and assembles', () => {
  const cwd = scratch();
  const run = (...args) => policy(args, { cwd });
  expect(run('compile', 'builtin:default', '-o', 'a.pvm').status).toBe(0);
  expect(run('hash', 'a.pvm').stdout).toBe(`${sha256(readFileSync(join(cwd, 'a.pvm')))}\n`);
  expect(run('verify', 'a.pvm', '-p', 'builtin:default').stdout).toContain('proved');
  expect(run('verify', 'a.pvm', '-p', 'builtin:strict').status).toBe(1);
  expect(policy(['eval', '-p', 'a.pvm'], { cwd, input: SSH_KEY }).status).toBe(2);

  const text = run('disasm', 'a.pvm').stdout;
  policy(['asm', '-', '-o', 'same.pvm'], { cwd, input: text });
  expect(run('hash', 'same.pvm').stdout).toBe(run('hash', 'a.pvm').stdout);
  policy(['asm', '-', '-o', 'forged.pvm'], { cwd, input: text.replaceAll('"deny"', '"allow"') });
  expect(run('verify', 'forged.pvm').stdout).toContain('claimed');
  expect(run('verify', 'forged.pvm', '-p', 'builtin:default')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('its code differs'),
  });

  writeFileSync(join(cwd, 'cut.pvm'), readFileSync(join(cwd, 'a.pvm')).subarray(0, 500));
  expect(run('verify', 'cut.pvm')).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('V3, truncated'),
  });
});

it('writes to standard output for `-o -`, and reports on standard error', () => {
  const cwd = scratch();
  const { stdout, stderr } = policy(['compile', 'builtin:strict', '-o', '-'], { cwd, encoding: 'buffer' });
  expect(stderr.toString()).toContain(`program  ${hashOf(stdout)}`);
});

it('says that a program cannot stand among sources', () => {
  const cwd = scratch();
  policy(['compile', 'builtin:strict', '-o', 'p.pvm'], { cwd });
  expect(policy(['hash', 'p.pvm', 'builtin:default'], { cwd }).stderr).toContain(
    'p.pvm is a compiled program',
  );
});

it('does not compile over its source', () => {
  const cwd = scratch({ 'a.yaml': 'hushspec: "1.0.0"' });
  expect(policy(['compile', 'a.yaml', '-o', './a.yaml'], { cwd }).stderr).toContain('also an input');
  expect(readFileSync(join(cwd, 'a.yaml'), 'utf8')).toBe('hushspec: "1.0.0"');
});

it('validates every file, and keeps their text from the terminal', () => {
  const cwd = scratch({ 'bad.yaml': 'hushspec: "1.0.0"\n"\\e[2J": 1', 'good.YML': 'hushspec: "1.0.0"' });
  const { status, stdout, stderr } = policy(['validate', 'bad.yaml', 'good.YML'], { cwd });
  expect({ status, stdout }).toEqual({ status: 1, stdout: 'valid  good.YML (hushspec)\n' });
  expect(stderr).toContain('bad.yaml:2:1: unknown key `\\u001b[2J`');
});

describe('policy eval', () => {
  const evaluate = (input, ...more) => policy(['eval', '-p', 'builtin:default', ...more], { input });
  const decisionsOf = (input) =>
    evaluate(input, '--json')
      .stdout.trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .map(({ decision, matched_rule, reason }) =>
        matched_rule === '__unreadable_request__' ? reason : decision,
      );

  it('shows the rule and its place, and the trace when asked', () => {
    const { status, stdout } = evaluate(SSH_KEY, '--explain');
    expect(status).toBe(2);
    expect(stdout).toMatch(
      /^deny +path matched a forbidden pattern\n +rule: rules.forbidden_paths.patterns \(builtin:default:7\)\n/,
    );
    expect(stdout).toContain('skip  path_allowlist');
  });

  it("exits with a batch's strictest decision, and 1 on no request", () => {
    const push = '{"type":"tool_call","target":"git_push"}';
    expect(
      [README, `${push}\n${README}`, `${SSH_KEY}\n${push}`, '\n'].map((input) => evaluate(input).status),
    ).toEqual([0, 3, 2, 1]);
  });

  it('denies a malformed line by its number, and goes on', () => {
    const input = Buffer.concat([
      Buffer.from(`{"type":\n${README}\n\n[]\nnonsense\n"`),
      Buffer.from([0xff]),
      Buffer.from(`"\n${SSH_KEY}`),
    ]);
    expect(decisionsOf(input)).toEqual([
      'line 1 is not valid JSON',
      'allow',
      'line 4 is not a JSON object',
      'line 5 is not valid JSON',
      'line 6 is not UTF-8 text',
      'deny',
    ]);
  });

  it('says why a list, or a file with lone CRs, is not JSON Lines', () => {
    expect(decisionsOf(`[\n${README}\n]`)[0]).toContain('line 1 opens a list');
    expect(decisionsOf(`${README}\r${README}\r`)).toEqual([expect.stringContaining('lone CR')]);
  });

  it('reads requests as people save them', () => {
    const pretty = JSON.stringify(JSON.parse(SSH_KEY), null, 2);
    expect(decisionsOf(`\uFEFF# two requests\n${pretty}\n\n  ${README}\n`.replaceAll('\n', '\r\n'))).toEqual([
      'deny',
      'allow',
    ]);
    expect(decisionsOf('{"type": "file_read",\n "target": "/etc/shadow"}')).toEqual(['deny']);
  });

  it('reads a line of 16 MiB, and refuses only a longer one', () => {
    const padded = (bytes) => README.padEnd(bytes);
    expect(decisionsOf(`${padded(2 ** 24)}\n${padded(2 ** 24 + 1)}\n${README}`)).toEqual([
      'allow',
      'line 2 is longer than the limit of 16 MiB',
      'allow',
    ]);
  });
});

it('times a policy on the requests that it is given', () => {
  const { stdout } = policy(['bench', '-p', 'builtin:default', '-', '--json'], {
    input: `${SSH_KEY}\n${README}`,
  });
  const figures = JSON.parse(stdout);
  expect(figures.requests).toEqual({ allow: 1, warn: 0, deny: 1 });
  expect(figures.p99).toBeGreaterThanOrEqual(figures.median);
  expect(policy(['bench', '-p', 'builtin:default', '-'], { input: 'x' }).stderr).toContain(
    'line 1 is not valid JSON',
  );
});

it('never writes a program over a document', () => {
  const cwd = scratch({ 'a.yaml': 'hushspec: "1.0.0"', 'b.yaml': 'hushspec: "1.0.0"' });
  expect(policy(['compile', '-o', 'a.yaml', 'b.yaml'], { cwd }).stderr).toContain('a.yaml is a document');
  expect(readFileSync(join(cwd, 'a.yaml'), 'utf8')).toBe('hushspec: "1.0.0"');
});

it('names the program that is damaged', () => {
  const cwd = scratch();
  policy(['compile', 'builtin:default', '-o', 'a.pvm'], { cwd });
  writeFileSync(join(cwd, 'b.pvm'), readFileSync(join(cwd, 'a.pvm')).subarray(0, 100));
  expect(policy(['diff', 'a.pvm', 'b.pvm'], { cwd }).stderr).toContain('b.pvm: invalid program');
});

it.each(['eval -p -', 'diff - -'])('says that `%s` needs standard input twice', (line) => {
  expect(policy(line.split(' '), { input: 'hushspec: "1.0.0"' }).stderr).toContain('read only once');
});

it.each([
  ['not indented', /^ +/gm, ''],
  ['indented as a whole', /^/gm, '  '],
])('reads requests over several lines that are %s', (_, margin, replacement) => {
  const request = { type: 'file_read', target: 'a"}\\', context: { list: [{ a: 1 }, { b: {} }] } };
  const input = `${JSON.stringify(request, null, 2).replace(margin, replacement)}\n`.repeat(2);
  const { stdout } = policy(['eval', '-p', 'builtin:default', '--json'], { input });
  expect(stdout).toBe('{"decision":"allow"}\n'.repeat(2));
});

it('stops quietly when its reader leaves', () => {
  const cwd = scratch({ 'requests.jsonl': `${SSH_KEY}\n`.repeat(20_000) });
  const line = '"$0" "$1" eval -p builtin:default requests.jsonl | head -1';
  const { stdout, stderr } = spawnSync('sh', ['-c', line, process.execPath, POLICY_BIN], { cwd });
  expect([`${stdout}`, `${stderr}`]).toEqual([expect.stringContaining('deny'), '']);
});
