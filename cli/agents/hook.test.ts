import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { compile } from '../../compiler/node.js';
import { POLICY_BIN, policy, scratch } from '../../testing/cli.js';

const SOURCE = 'hushspec: "1.0.0"\nrules:\n  forbidden_paths:\n    patterns: ["**/.env"]\n';
const { bytes, policyHash, programHash } = compile(SOURCE);

function setUp() {
  const cwd = scratch({ 'policy.yaml': SOURCE, 'policy.pvm': bytes, '.env': '' });
  const env = {
    POLICY_STATE_DIR: join(scratch(), 'state'),
    HOME: scratch(),
    CLAUDE_PROJECT_DIR: undefined,
    POLICY_HASH: undefined,
  };
  const run = (args, input, more) => policy(args, { cwd, env: { ...env, ...more }, input });
  function hook(harness, event, ...args) {
    const result = run(['hook', harness, '-p', 'policy.pvm', ...args], JSON.stringify(event));
    return { ...result, body: result.stdout ? JSON.parse(result.stdout) : undefined };
  }
  const receipts = () =>
    readFileSync(join(env.POLICY_STATE_DIR, 'log.jsonl'), 'utf8')
      .trim()
      .split('\n')
      .flatMap((line) => JSON.parse(line).receipt ?? []);
  const session = (id = 's') => JSON.parse(run(['session', id, '--json']).stdout);
  return { cwd, env, run, hook, receipts, session };
}

const shell = (hook_event_name, tool_name, more) => (command) => ({
  hook_event_name,
  tool_name,
  tool_input: { command },
  session_id: 's',
  ...more,
});
const claude = shell('PreToolUse', 'Bash');
const because = (text) => expect.stringContaining(text);
const permission = (permissionDecision, text) => ({
  hookSpecificOutput: {
    hookEventName: 'PreToolUse',
    permissionDecision,
    permissionDecisionReason: because(text),
  },
});
const verdict = (decision, reasons) => ({
  ogr_version: '0.1',
  event_id: 'e',
  guard_id: 'g',
  provider: 'policyvm',
  decision,
  reasons,
});
const OUTPUT = `token ghp_${'a1B2'.repeat(9)}`;

/** For each harness: its event, the status and body of its pass and its denial, how it asks, and its report of a result. */
const HARNESSES = {
  'claude-code': {
    event: claude,
    pass: [0, undefined],
    deny: (text) => [0, permission('deny', text)],
    ask: [0, permission('ask', 'frobnicate')],
    after: { hook_event_name: 'PostToolUse', tool_response: { stdout: OUTPUT } },
  },
  codex: {
    event: shell('PreToolUse', 'Bash', { turn_id: 't' }),
    pass: [0, undefined],
    deny: (text) => [0, permission('deny', text)],
    after: { hook_event_name: 'PostToolUse', tool_response: OUTPUT },
  },
  cursor: {
    event: shell('preToolUse', 'Shell', {
      session_id: undefined,
      conversation_id: 's',
      cwd: '',
      cursor_version: '2',
    }),
    pass: [0, { permission: 'allow' }],
    deny: (text) => [0, { permission: 'deny', user_message: because(text), agent_message: because(text) }],
    after: { hook_event_name: 'postToolUse', tool_output: JSON.stringify({ output: OUTPUT }) },
  },
  gemini: {
    event: shell('BeforeTool', 'run_shell_command'),
    pass: [0, {}],
    deny: (text) => [0, { decision: 'deny', reason: because(text) }],
    ask: [0, { decision: 'ask', reason: because('frobnicate'), systemMessage: because('frobnicate') }],
    after: { hook_event_name: 'AfterTool', tool_response: { llmContent: OUTPUT } },
  },
  hermes: {
    event: shell('pre_tool_call', 'terminal'),
    pass: [0, undefined],
    deny: (text) => [2, { action: 'block', message: because(text) }],
    after: { hook_event_name: 'post_tool_call', extra: { result: OUTPUT } },
  },
  openhands: {
    event: shell(undefined, 'terminal', { event_type: 'PreToolUse', working_dir: null }),
    pass: [0, { decision: 'allow' }],
    deny: (text) => [2, { decision: 'deny', reason: because(text) }],
    after: { event_type: 'PostToolUse', tool_response: { content: [{ text: OUTPUT }] } },
  },
  ogr: {
    event: (command) => ({
      ogr_version: '0.1',
      event_id: 'e',
      guard_id: 'g',
      session_id: 's',
      kind: 'exec',
      payload: { argv: command.split(' ') },
    }),
    pass: [0, verdict('allow', [])],
    deny: (text) => [2, verdict('block', [because(text)])],
    ask: [3, verdict('require_approval', [because('frobnicate')])],
    after: { kind: 'tool_result', payload: { name: 'terminal', result: OUTPUT } },
  },
};

describe.each(Object.entries(HARNESSES))('%s', (harness, { event, pass, deny, ask, after }) => {
  it('passes, denies, asks and hears results in its own dialect', () => {
    const { hook, receipts, session } = setUp();
    const answer = (command) => {
      const { status, body } = hook(harness, event(command));
      return [status, body];
    };
    expect(answer('ls')).toEqual(pass);
    expect(answer('frobnicate')).toEqual(ask ?? deny('policy approve'));
    expect(answer('cat .env')).toEqual(deny('forbidden'));
    expect(hook(harness, { ...event('ls'), ...after }).status).toBe(0);
    expect(receipts().map(({ decision }) => decision)).toEqual(['allow', 'warn', 'deny']);
    expect(session().max_sensitivity).toBe(3);
  });

  it('refuses what it cannot read', () => {
    const { status, stderr } = setUp().run(['hook', harness, '-p', 'policy.pvm'], '{"tool_name": "Ba');
    expect([status, stderr]).toEqual([2, because('not JSON')]);
  });
});

describe('harnesses that differ from their name', () => {
  it("does not take an MCP tool for Gemini's own of that name", () => {
    const mcp_context = { server_name: 'files', tool_name: 'read_file' };
    const event = {
      hook_event_name: 'BeforeTool',
      tool_name: 'read_file',
      tool_input: { file_path: 'a' },
      mcp_context,
    };
    const { hook, receipts } = setUp();
    expect(hook('gemini', event).body.decision).toBe('ask');
    expect(receipts()[0].action.target).toBe('mcp__files__read_file');
  });

  it.each([
    ['Cursor', HARNESSES.cursor.event, HARNESSES.cursor.deny],
    ['Codex', HARNESSES.codex.event, HARNESSES.codex.deny],
    [
      'a session without prompts',
      shell('PreToolUse', 'Bash', { permission_mode: 'bypassPermissions' }),
      HARNESSES.codex.deny,
    ],
  ])('never leaves an ask to %s', (_, event, deny) => {
    expect(setUp().hook('claude-code', event('frobnicate')).body).toEqual(deny('policy approve')[1]);
  });

  it.each([
    { hook_event_name: 'beforeShellExecution', command: 'cat .env' },
    { hook_event_name: 'beforeReadFile', file_path: '.env' },
    {
      hook_event_name: 'beforeMCPExecution',
      tool_name: 'Read',
      tool_input: '{"file_path":"a"}',
      mcp_server_name: 'x',
    },
  ])("stops Cursor's $hook_event_name", (event) => {
    const { status, stdout } = setUp().run(
      ['hook', 'cursor', '-p', 'policy.pvm'],
      `\uFEFF${JSON.stringify(event)}\r\n`,
    );
    expect([status, JSON.parse(stdout).permission]).toEqual([0, 'deny']);
  });
});

it("counts each of a Cursor window's projects as the workspace, and nothing else", () => {
  const { run } = setUp();
  function write(file_path) {
    const tool_input = { file_path, content: '' };
    const event = { tool_name: 'Write', tool_input, cwd: '', workspace_roots: ['/srv/app', '/srv/docs'] };
    return JSON.parse(run(['hook', 'cursor'], JSON.stringify(event)).stdout).permission;
  }
  expect(['a', '/srv/docs/a', '/srv/docs/../a'].map(write)).toEqual(['allow', 'allow', 'deny']);
});

describe('failing closed', () => {
  it.each([
    [{ kind: 'exec', payload: { argv: ['ls'] }, provenance: [{ trust: 'Untrusted' }] }, 'the trust'],
    [{ kind: 'network', payload: { host: 'a.example/.b.example' } }, 'a bare host'],
    [{ kind: 'network', payload: { host: 'a.example', port: '@b.example' } }, 'a bare host'],
  ])('blocks the GuardEvent %j', (event, cause) => {
    expect(setUp().hook('ogr', event)).toMatchObject({ status: 2, stderr: because(cause) });
  });

  it('does not report a panic for an empty session id', () => {
    expect(setUp().run(['panic', ''])).toMatchObject({ status: 1, stdout: '' });
  });

  const ls = JSON.stringify(claude('ls'));

  it.each([
    ['no event', ['claude-code', '-p', 'policy.pvm'], '', 'no event'],
    ['a list', ['claude-code', '-p', 'policy.pvm'], '[]', 'not a JSON object'],
    ['no tool', ['claude-code', '-p', 'policy.pvm'], '{}', 'tool_name'],
    ['too large an event', ['claude-code', '-p', 'policy.pvm'], ' '.repeat(2 ** 24 + 1), '16 MiB'],
    [
      'too deep an event',
      ['claude-code', '-p', 'policy.pvm'],
      `{"tool_name":"x","tool_input":${'['.repeat(1e5)}${']'.repeat(1e5)}}`,
      'too deeply',
    ],
    ['a missing policy', ['claude-code', '-p', 'gone.pvm'], ls, 'gone.pvm'],
    ['a missing source', ['claude-code', '-p', 'gone.yaml'], ls, 'gone.yaml'],
    [
      'the policy hash for a program',
      ['claude-code', '-p', 'policy.pvm', '--expect', policyHash],
      ls,
      'not the expected',
    ],
    ['an empty hash', ['claude-code', '-p', 'policy.yaml', '--expect', ''], ls, 'not the expected'],
    ['no launcher', ['claude-code', '-p', 'policy.pvm', '--expect-launcher'], ls, 'policy run'],
    ['an unknown option', ['claude-code', '--frob'], ls, '--frob'],
    ['an option without its value', ['claude-code', '-p'], ls, '-p'],
    ['an unknown mode', ['claude-code', '-p', 'policy.pvm', '--mode', 'off'], ls, 'mode must be'],
    ['an unknown harness', ['vim'], ls, 'harness must be'],
  ])('refuses on %s', (_, args, input, cause) => {
    const { status, stderr } = setUp().run(['hook', ...args], input);
    expect([status, stderr]).toEqual([2, because(cause)]);
    expect(stderr).not.toMatch(/\n +at /);
  });

  it('logs whose call it could not decide', () => {
    const { run, receipts } = setUp();
    run(['hook', 'claude-code', '-p', 'gone.pvm'], ls);
    expect(receipts()).toMatchObject([
      { decision: 'deny', actor: { session_id: 's' }, action: { target: 'Bash' } },
    ]);
  });

  it('passes with the right hashes', () => {
    const { run } = setUp();
    expect(run(['hook', 'claude-code', '-p', 'policy.pvm', '--expect', programHash], ls).status).toBe(0);
    const args = ['hook', 'claude-code', '-p', 'policy.yaml', '--expect', policyHash, '--expect-launcher'];
    expect(run(args, ls, { POLICY_HASH: policyHash }).status).toBe(0);
  });

  it('refuses and logs it when the store is broken, even in observe mode', () => {
    const { env, hook, receipts } = setUp();
    mkdirSync(env.POLICY_STATE_DIR);
    writeFileSync(join(env.POLICY_STATE_DIR, 'sessions.db'), 'rubbish'.repeat(100));
    expect(hook('claude-code', claude('ls'), '--mode', 'observe')).toMatchObject({
      status: 2,
      body: permission('deny', 'sessions.db'),
    });
    expect(receipts()).toMatchObject([{ decision: 'deny', matched_rule: 'guard.error' }]);
  });
});

describe('options', () => {
  it('grants only what merely looks', () => {
    const { hook } = setUp();
    const granted = (command) =>
      hook('claude-code', claude(command), '--grant').body?.hookSpecificOutput.permissionDecision;
    expect(granted('ls --color=never && git status')).toBe('allow');
    for (const command of [
      'rm a',
      'npm test',
      'curl example.com',
      'cat /etc/passwd',
      'git add .',
      'git branch x',
      './ls',
      'sed -i s/a/b/ a',
      'PATH=. ls',
      'printf -v PATH .; ls',
      'for PATH in .; do ls; done',
      'git --git-dir=other status',
      'cd other && git log',
    ])
      expect(granted(command), command).not.toBe('allow');
    expect(hook('codex', claude('ls'), '--grant').stdout).toBe('');
  });

  it('gives the agent only an incident id, which is in the log', () => {
    const { hook, receipts } = setUp();
    const { body } = hook('claude-code', claude('cat .env'), '--minimal');
    expect(body.hookSpecificOutput.permissionDecisionReason).toBe(
      `Denied by policy (incident ${receipts()[0].receipt_id})`,
    );
  });

  it('tells the person in monitor mode, and nobody in observe mode', () => {
    const { hook } = setUp();
    expect(hook('claude-code', claude('cat .env'), '--mode', 'monitor').body).toEqual({
      systemMessage: because('would stop'),
    });
    expect(hook('claude-code', claude('cat .env'), '--mode', 'observe')).toMatchObject({
      status: 0,
      stdout: '',
      stderr: '',
    });
  });

  it("protects the policy and the guard's own code", () => {
    const { hook } = setUp();
    for (const file of ['policy.pvm', POLICY_BIN]) {
      expect(hook('claude-code', claude(`echo > ${file}`)).body).toEqual(
        permission('deny', 'part of the guard'),
      );
    }
  });
});

describe("from the person's terminal", () => {
  it('approves one call', () => {
    const { hook, run, receipts } = setUp();
    const send = () => hook('hermes', HARNESSES.hermes.event('frobnicate \u001b[2J'));
    const [, incident] = /`policy approve (\S+)`/.exec(send().body.message);
    expect(run(['approve']).stdout).toContain('frobnicate \\u001b[2J');
    expect(run(['approve', incident]).status).toBe(0);
    expect([send().status, send().status]).toEqual([0, 2]);
    expect(receipts().map(({ enforcement }) => enforcement.outcome)).toEqual([
      'blocked',
      'confirmed',
      'blocked',
    ]);
    expect(run(['approve', incident]).status).toBe(1);
  });

  it('says that a sentinel outlasts `panic --off`', () => {
    const { cwd, run } = setUp();
    writeFileSync(join(cwd, '.hushspec_panic'), '');
    expect(run(['panic', '--off']).stdout).toMatch(/still stopped.*\.hushspec_panic/);
  });

  it('approves a call once for both hooks that stand in front of it', () => {
    const { run, hook } = setUp();
    const both = () => [[], ['--grant']].map((flags) => hook('codex', claude('frobnicate'), ...flags).stdout);
    run(['approve', /incident ([\w-]+)/.exec(both()[0])[1]]);
    expect(both()).toEqual(['', '']);
    expect(both()).toEqual([because('approval'), because('approval')]);
  });

  it('takes an approval for each of two hooks that have the same options', () => {
    const { run, hook } = setUp();
    const both = () => [1, 2].map(() => hook('codex', claude('frobnicate')).stdout);
    for (const denial of both()) run(['approve', /incident ([\w-]+)/.exec(denial)[1]]);
    expect(both()).toEqual(['', '']);
    expect(both()).toEqual([because('approval'), because('approval')]);
  });

  it('approves one run, however often the call was tried under one id', () => {
    const { run, hook } = setUp();
    const send = () => hook('codex', { ...claude('frobnicate'), tool_use_id: 'call_0' }).stdout;
    const [first] = [send(), send(), send()];
    run(['approve', /incident ([\w-]+)/.exec(first)[1]]);
    expect([send(), send()]).toEqual(['', because('approval')]);
  });

  it('logs that a person agreed when an asked call runs', () => {
    const { hook, receipts } = setUp();
    hook('claude-code', { ...claude('frobnicate'), tool_use_id: 'u' });
    hook('claude-code', { ...claude('frobnicate'), tool_use_id: 'u', hook_event_name: 'PostToolUse' });
    expect(receipts().map(({ enforcement }) => enforcement.outcome)).toEqual(['blocked', 'confirmed']);
  });

  it('stops and resets sessions, and a reset does not end a panic', () => {
    const { hook, run, session } = setUp();
    const status = (session_id) =>
      hook('hermes', { ...HARNESSES.hermes.event('ls'), session_id }, '--mode', 'observe').status;
    expect(status('s')).toBe(0);
    run(['panic', 's']);
    run(['session', 'reset', 's']);
    expect(session().calls).toBe(0);
    expect([status('s'), status('t')]).toEqual([2, 0]);
    run(['panic', 's', '--off']);
    run(['panic']);
    expect(status('u')).toBe(2);
    run(['panic', '--off']);
    expect(status('s')).toBe(0);
  });
});

it('loses no charge and no log line among 50 hooks at once', { timeout: 120_000 }, async () => {
  const { cwd, env, run, receipts, session } = setUp();
  const statuses = Array.from({ length: 50 }, async () => {
    const child = spawn(process.execPath, [POLICY_BIN, 'hook', 'claude-code', '-p', 'policy.pvm'], {
      cwd,
      env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, ...env },
    });
    child.stdin.end(JSON.stringify(claude('ls')));
    return (await once(child, 'exit'))[0];
  });
  expect(await Promise.all(statuses)).toEqual(Array(50).fill(0));
  expect(session()).toMatchObject({ calls: 50, counters: { shell_commands: 50 } });
  expect(receipts()).toHaveLength(50);
  expect(run(['log', 'verify', join(env.POLICY_STATE_DIR, 'log.jsonl')]).status).toBe(0);
});
