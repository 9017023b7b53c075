import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync, readFileSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { POLICY_BIN, policy } from '../../testing/cli.js';
import { describeLandlock, IS_ROOT, openScratch, USERS, useLauncher } from '../../testing/sandbox.js';
import { missingFeatures } from './features.js';

const hashOf = (file) => policy(['hash', file]).stdout.trim();

describeLandlock('policy run', () => {
  const { bin, file, pbp, run, settings } = useLauncher(USERS.at(-1)[1]);
  const shell = (script) =>
    spawnSync(
      'bash',
      ['-c', script, 'bash', process.execPath, bin, 'run', '-p', pbp({ read: ['/proc'] }), '--'],
      settings(),
    );

  describe('the hash', () => {
    it.each(['--expect', '--expect-hash'])('one changed character stops the command, with %s', (flag) => {
      const folder = openScratch();
      const source = pbp({ write: [folder] });
      const args = ['-p', source, flag, hashOf(source), '--', 'touch'];
      expect(run([...args, join(folder, 'first')]).status).toBe(0);
      writeFileSync(source, readFileSync(source, 'utf8').replace('"test"', '"tesT"'));
      expect(run([...args, join(folder, 'second')])).toMatchObject({
        status: 125,
        stderr: expect.stringContaining('not the expected'),
      });
      expect(['first', 'second'].map((name) => existsSync(join(folder, name)))).toEqual([true, false]);
    });

    it('is not skipped when it is empty, or when a later one is right', () => {
      const source = pbp();
      expect(run(['-p', source, '--expect', '', 'true']).status).toBe(125);
      expect(
        run(['-p', source, '--expect', hashOf(pbp({ read: ['/a'] })), '--expect', hashOf(source), 'true'])
          .status,
      ).toBe(125);
    });

    it('of a .pvm is the program hash, and the child is told the policy hash', () => {
      const source = pbp();
      policy(['compile', source, '-o', `${source}.pvm`]);
      const launch = (hash) =>
        run(['-p', `${source}.pvm`, '--expect', hash, 'env'], { env: { POLICY_HASH: 'old' } });
      expect(launch(hashOf(source)).status).toBe(125);
      expect(launch(hashOf(`${source}.pvm`)).stdout.split('\n')).toEqual(
        expect.arrayContaining([
          `POLICY_HASH=${hashOf(source)}`,
          `SHARNESS_AI_POLICY_HASH=${hashOf(source)}`,
          'SHARNESS_AI_POLICY_ID=test',
          expect.stringMatching(/^POLICY_GUARD_ID=ga-[\da-f-]{32,}$/),
        ]),
      );
    });

    it('covers a policy that can be read only once', () => {
      const source = pbp();
      const script = `cat "$2" | "$0" "$1" run -p /dev/stdin --expect ${hashOf(source)} -- echo ran`;
      expect(spawnSync('sh', ['-c', script, process.execPath, bin, source], settings()).stdout).toBe('ran\n');
    });
  });

  describe('refusals', () => {
    it.each([
      ['an invalid policy', () => ['-p', file({ pbp: 1, id: 'x', files: {} }), 'true'], 125, /network/],
      ['a missing policy', () => ['-p', 'absent.json', 'true'], 125, /absent\.json/],
      [
        'a path that the kernel would cut short',
        () => [
          '-p',
          file({ hushspec: '1.0.0', rules: { path_allowlist: { enabled: true, read: ['/\0x/**'] } } }),
          'true',
        ],
        125,
        /NUL/,
      ],
      ['no policy', () => ['true'], 125, /--policy/],
      ['no command', () => ['-p', pbp()], 125, /name the command/],
      ['an unknown option', () => ['-p', pbp(), '--best-effort', 'true'], 125, /unknown option/],
      ['rules for a hook', () => ['-p', 'builtin:default', 'true'], 126, /--waive .*rules\.shell_commands/],
      [
        'an unlisted command',
        () => ['-p', pbp(), join(openScratch({ tool: '#!/bin/sh' }), 'tool')],
        126,
        /permission denied/,
      ],
      ['a missing command', () => ['-p', pbp(), 'no-such-command'], 127, /no such command/],
    ])('%s', (_name, args, status, message) => {
      const result = run(args());
      expect(result.stderr).toMatch(message);
      expect(result).toMatchObject({ status, stdout: '' });
    });

    it.each([
      ['no-such-%s-command', 127, 'there is no such command'],
      ['/etc/passwd', 126, 'permission denied'],
      ['/etc/passwd/below', 126, 'Not a directory'],
    ])('%s under a memory cap that Node is already over', (command, status, cause) => {
      expect(run(['-p', pbp({ process: { max_memory_mb: 1 } }), command])).toMatchObject({
        status,
        stderr: expect.stringContaining(`error: cannot run ${command}: ${cause}`),
      });
    });

    it('a write path that is, or passes through, a symbolic link', () => {
      const folder = openScratch({ 'real/sub/file': '' });
      symlinkSync('real', join(folder, 'link'));
      symlinkSync('nowhere', join(folder, 'dangling'));
      for (const path of ['link', 'link/sub', 'dangling']) {
        const { status, stderr } = run(['-p', pbp({ write: [join(folder, path)] }), 'true']);
        expect([status, stderr]).toEqual([125, expect.stringContaining('symbolic link')]);
      }
    });

    it('a read path through a link that an earlier run could have planted', () => {
      const folder = openScratch({ 'work/file': '', 'secret/key': '' });
      symlinkSync('../secret', join(folder, 'work/data'));
      symlinkSync('work/data', join(folder, 'data'));
      const read = [join(folder, 'data')];
      expect(run(['-p', pbp({ read }), 'true']).status).toBe(0);
      const { status, stderr } = run(['-p', pbp({ read, write: [join(folder, 'work')] }), 'true']);
      expect([status, stderr]).toEqual([125, expect.stringContaining('could replace')]);
    });

    it('a kernel without Landlock', () => {
      // A filter that answers landlock_create_ruleset (444) with ENOSYS, as such a kernel does.
      const preload = `
        const koffi = require(${JSON.stringify(join(dirname(bin), '../node_modules/koffi'))});
        const prctl = koffi.load(null).func('int prctl(int, long, void *, long, long)');
        const filter = Uint32Array.of(0x20, 0, 0x01000015, 444, 0x06, 0x50026, 0x06, 0x7fff0000);
        prctl(38, 1, null, 0, 0);
        prctl(22, 2, BigUint64Array.of(4n, koffi.address(filter)), 0, 0);`;
      const env = { NODE_OPTIONS: `--require "${openScratch({ 'old.cjs': preload })}/old.cjs"` };
      const { status, stdout, stderr } = run(['-p', pbp(), 'echo', 'ran'], { env });
      expect([status, stdout, stderr]).toEqual([126, '', expect.stringContaining('Landlock is missing')]);
    });

    it('a program whose sandbox settings are not understood', () => {
      const source = pbp();
      writeFileSync(`${source}.asm`, policy(['disasm', source]).stdout.replace('"exec"', '"exec2"'));
      expect(policy(['asm', `${source}.asm`, '-o', `${source}.pvm`]).status).toBe(0);
      const { status, stderr } = run(['-p', `${source}.pvm`, 'true']);
      expect([status, stderr]).toEqual([125, expect.stringContaining('sandbox settings are invalid')]);
    });
  });

  describe('the command', () => {
    it('has the streams, its own options and its exit status', () => {
      const result = run(['-p', pbp(), 'sh', '-c', 'cat; echo "$0" >&2; exit 42', '--dry-run'], {
        input: 'in',
      });
      expect(result).toMatchObject({ status: 42, stdout: 'in', stderr: '--dry-run\n' });
    });

    it('takes the signals that are sent to the launcher', async () => {
      const child = spawn(
        process.execPath,
        [bin, 'run', '-p', pbp(), 'sh', '-c', 'echo; exec sleep 60'],
        settings(),
      );
      await once(child.stdout, 'data');
      child.kill('SIGTERM');
      expect(await once(child, 'exit')).toEqual([null, 'SIGTERM']);
    });

    it('starts with no signal ignored or blocked, and cannot gain privileges', () => {
      const { stdout } = shell('exec "$@" grep -E "^(SigBlk|SigIgn|NoNewPrivs)" /proc/self/status');
      expect(stdout).toMatch(/^SigBlk:\t0+\nSigIgn:\t0+\nNoNewPrivs:\t1\n$/);
    });

    it('can fill a pipe whose reader is slow', () => {
      expect(shell('"$@" head -c 1000000 /usr/bin/bash | (sleep 1; wc -c)')).toMatchObject({
        stdout: '1000000\n',
        stderr: '',
      });
    });

    it('inherits no other descriptor', () => {
      const stdio = ['pipe', 'pipe', 'pipe', ...Array(60).fill('ignore'), openSync(pbp(), 'r')];
      expect(run(['-p', pbp({ read: ['/proc'] }), 'ls', '/proc/self/fd'], { stdio }).stdout).toBe(
        '0\n1\n2\n3\n',
      );
    });

    it('gets arguments and variables that are not UTF-8 unchanged', () => {
      const { stdout } = shell(`V=$'\\xfe' "$@" sh -c 'printf %s "$0" "$1" "$V" | od -An -tx1' $'\\xff' ''`);
      expect(stdout.trim()).toBe('ff fe');
    });

    it('is held to its memory cap', () => {
      const allocate = (size) =>
        run([
          '-p',
          pbp({ read: ['/dev/zero'], write: ['/dev/null'], process: { max_memory_mb: 64 } }),
          'dd',
          'if=/dev/zero',
          'of=/dev/null',
          `bs=${size}`,
          'count=1',
        ]);
      expect([allocate('8M').status, allocate('128M').status]).toEqual([0, 1]);
    });

    it('is held to its process cap', () => {
      const fork = (max_pids) =>
        run(['-p', pbp({ process: { max_pids } }), 'sh', '-c', 'echo one; /bin/echo two; exit']).stdout;
      expect([fork(0), fork(50_000)]).toEqual(['one\n', 'one\ntwo\n']);
    });
  });

  it('--dry-run shows each row, and starts nothing', () => {
    const folder = openScratch();
    const source = pbp({
      write: [folder, '/absent'],
      network: { connect_tcp_ports: [443] },
      process: { max_memory_mb: 512 },
    });
    const { status, stdout } = run(['-p', source, '--dry-run', 'touch', join(folder, 'ran')]);
    expect([status, existsSync(join(folder, 'ran'))]).toEqual([0, false]);
    for (const row of [
      hashOf(source),
      `write +Landlock +${folder}`,
      '/absent \\(missing',
      'Landlock +TCP .* 443',
      'RLIMIT_AS +512',
      'Not covered',
    ]) {
      expect(stdout).toMatch(new RegExp(row));
    }
    expect(run(['-p', 'builtin:default', '--dry-run', '--waive', 'rules.egress'])).toMatchObject({
      status: 126,
      stdout: expect.stringMatching(/Waived\n {2}rules\.egress\.allow.*\n\nNot enforced/),
    });
  });

  it('a hook inside knows that it enforces the same policy, and its receipt names the launch', () => {
    const state = openScratch();
    const source = pbp({ read: [process.cwd(), realpathSync('node_modules'), tmpdir()], write: [state] });
    const hook = ['hook', 'claude-code', '-p', source, '--expect-launcher'];
    const event = {
      hook_event_name: 'PreToolUse',
      session_id: 's',
      cwd: '/etc',
      tool_name: 'Read',
      tool_input: { file_path: '/etc/hosts' },
    };
    const options = {
      input: JSON.stringify(event),
      env: { POLICY_STATE_DIR: state, POLICY_GUARD_ID: 'ga-0007' },
    };
    expect(policy(['run', '-p', source, process.execPath, POLICY_BIN, ...hook], options)).toMatchObject({
      status: 0,
      stderr: '',
    });
    const log = readFileSync(join(state, 'log.jsonl'), 'utf8');
    expect(log).toContain(`"launcher_policy_hash":"${hashOf(source)}"`);
    expect(log).toContain('"guard_id":"ga-0007"');
    expect(policy(hook, options).status).toBe(2);
  });

  it.runIf(IS_ROOT)('root is refused a process cap, from which it is exempt', () => {
    const { status, stderr } = policy(['run', '-p', pbp({ process: { max_pids: 5 } }), 'true']);
    expect([status, stderr]).toEqual([126, expect.stringContaining('--waive process.max_pids')]);
  });
});

it.each([
  [2, [], ['landlock.truncate', 'landlock.scope']],
  [3, [443], ['landlock.tcp', 'landlock.scope']],
  [3, 'any', ['landlock.scope']],
  [6, [443], []],
])('Landlock %i with ports %j lacks %j', (abi, ports, rules) => {
  expect(missingFeatures([{ grants: [], ports, caps: {} }], abi, false).map(({ rule }) => rule)).toEqual(
    rules,
  );
});
