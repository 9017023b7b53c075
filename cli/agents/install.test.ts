import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse } from 'yaml';
import { policy, scratch } from '../../testing/cli.js';

const SOURCE = 'hushspec: "1.0.0"\nrules:\n  forbidden_paths:\n    patterns: ["**/.env"]\n';
const CLAUDE = '.claude/settings.json';

/** One scratch folder is both the project and the home folder. */
function setUp(files = {}) {
  const cwd = scratch({ 'my policy.yaml': SOURCE, ...files });
  const state = join(scratch(), "it's $tate");
  const env = {
    HOME: cwd,
    POLICY_STATE_DIR: state,
    CLAUDE_CONFIG_DIR: undefined,
    CODEX_HOME: undefined,
    HERMES_HOME: undefined,
  };
  const run = (...args) => policy(args, { cwd, env });
  const install = (harness, ...args) => run('install', harness, '-p', 'my policy.yaml', ...args);
  const text = (file) => readFileSync(join(cwd, file), 'utf8');
  function fire(command, variables = {}, file = CLAUDE) {
    const [hook] = JSON.parse(text(file)).hooks.PreToolUse.at(-1).hooks;
    const input = JSON.stringify({
      hook_event_name: 'PreToolUse',
      tool_name: 'Bash',
      tool_input: { command },
      cwd,
    });
    return spawnSync(hook.command, {
      input,
      shell: true,
      encoding: 'utf8',
      env: { HOME: cwd, ...variables },
    });
  }
  return { cwd, env, state, run, install, text, fire };
}

const pinned = expect.stringMatching(/ --expect sha256:[0-9a-f]{64} /);
const refusing = expect.stringMatching(/ --expect sha256:.* \|\| exit 2$/);
const theirs = { type: 'command', command: 'lint' };
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

describe.each([
  [
    'claude-code',
    CLAUDE,
    json({ model: 'opus', hooks: { PreToolUse: [{ matcher: 'Edit', hooks: [theirs] }] } }),
    ({ hooks }) => hooks.PreToolUse,
    { matcher: '*', hooks: [{ command: refusing, onFailure: 'block', timeout: 30 }] },
  ],
  [
    'codex',
    '.codex/hooks.json',
    json({ hooks: { Stop: [{ hooks: [theirs] }] } }),
    ({ hooks }) => hooks.PreToolUse,
    { hooks: [{ command: refusing }] },
  ],
  [
    'cursor',
    '.cursor/hooks.json',
    json({ version: 1, hooks: { preToolUse: [{ command: 'lint' }] } }),
    ({ hooks }) => hooks.preToolUse,
    { command: pinned, failClosed: true },
  ],
  [
    'gemini',
    '.gemini/settings.json',
    json({ theme: 'dark' }),
    ({ hooks }) => hooks.BeforeTool,
    { hooks: [{ command: refusing, timeout: 30_000 }] },
  ],
  [
    'hermes',
    '.hermes/config.yaml',
    '# mine\nmodel: big # why\nverbose: no\nhooks:\n  pre_tool_call:\n    - command: lint\n',
    ({ hooks }) => hooks.pre_tool_call,
    { command: pinned, fail_closed: true },
  ],
  [
    'openhands',
    '.openhands/hooks.json',
    json({ hooks: { PreToolUse: [{ matcher: '*', hooks: [theirs] }] } }),
    (settings) => settings.pre_tool_use ?? settings.hooks.PreToolUse,
    { matcher: '*', hooks: [{ command: refusing }] },
  ],
])('%s', (harness, file, before, listOf, entry) => {
  it('merges into settings, repeatably, and is undone to the byte', () => {
    const { run, install, text } = setUp({ [file]: before });
    expect(install(harness).status).toBe(0);
    const once = text(file);
    expect(listOf(parse(once)).at(-1)).toMatchObject(entry);
    install(harness);
    expect(text(file)).toBe(once);
    expect(run('doctor')).toMatchObject({ status: 0, stdout: expect.stringContaining('denied an attempt') });
    run('uninstall', harness);
    expect(text(file)).toBe(before);
  });

  it('creates its settings, and removes them again', () => {
    const { cwd, run, install, text } = setUp();
    install(harness);
    expect(listOf(parse(text(file)))).toMatchObject([entry]);
    run('uninstall', harness);
    expect(existsSync(join(cwd, file))).toBe(false);
  });
});

describe('settings as people keep them', () => {
  it('keeps comments, tabs, CRLF, a byte-order mark, a symlink and permissions', () => {
    const before = '\uFEFF{\r\n\t// mine\r\n\t"big": 12345678901234567890\r\n}\r\n';
    const { cwd, run, install, text } = setUp({ 'dotfiles.json': before, '.claude/keep': '' });
    symlinkSync('../dotfiles.json', join(cwd, CLAUDE));
    chmodSync(join(cwd, 'dotfiles.json'), 0o660);
    install('claude-code');
    expect(text('dotfiles.json')).toContain('\r\n\t"hooks": {\r\n\t\t"PreToolUse"');
    run('uninstall', 'claude-code');
    expect(text('dotfiles.json')).toBe(before);
    expect([lstatSync(join(cwd, CLAUDE)).isSymbolicLink(), statSync(join(cwd, CLAUDE)).mode & 0o777]).toEqual(
      [true, 0o660],
    );
  });

  it.each([
    ['{"a": 1\n"b": 2}', 'settings.json:2: not valid JSON'],
    ['[]', 'object of settings'],
    ['{"hooks": {"PreToolUse": "x"}}', 'not a list'],
    ['{"hooks": []}', 'not a list'],
    ['{"hooks": {}, "hooks": {}}', 'repeat a key'],
    [Buffer.from('{"a": "\xe9"}', 'latin1'), 'not UTF-8'],
  ])('leaves %s alone, and says why', (before, cause) => {
    const { install, text } = setUp({ [CLAUDE]: before });
    expect(install('claude-code')).toMatchObject({ status: 1, stderr: expect.stringContaining(cause) });
    expect(text(CLAUDE)).toBe(String(before));
  });

  it('writes through a link whose file does not exist yet', () => {
    const { cwd, install, text } = setUp({ '.claude/keep': '' });
    symlinkSync('../dotfiles.json', join(cwd, CLAUDE));
    install('claude-code');
    expect(text('dotfiles.json')).toContain('PreToolUse');
  });

  it('installs nothing for an invalid policy or mode', () => {
    const { cwd, run, install } = setUp({ 'bad.yaml': 'hushspec: "1.0.0"\nrulez: {}\n' });
    expect([
      run('install', 'claude-code', '-p', 'bad.yaml').status,
      install('claude-code', '--mode', 'off').status,
    ]).toEqual([1, 1]);
    expect(existsSync(join(cwd, CLAUDE))).toBe(false);
  });
});

describe('the installed command', () => {
  it('keeps the installed policy when the source changes, and says so once', () => {
    const { cwd, run, install, fire } = setUp();
    install('claude-code');
    expect(fire('ls').stdout).toBe('');
    expect(fire('echo > "my policy.yaml"').stdout).toContain('part of the guard');
    writeFileSync(join(cwd, 'my policy.yaml'), 'hushspec: "1.0.0"\n');
    expect(JSON.parse(fire('ls').stdout).systemMessage).toContain('my policy.yaml has changed');
    expect(fire('ls').stdout).toBe('');
    expect(fire('cat .env').stdout).toContain('"deny"');
    expect(run('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('has changed since') });
    install('claude-code');
    expect([fire('cat .env').stdout, run('doctor').status]).toEqual(['', 0]);
  });

  it('notices a pack that is added to an installed folder', () => {
    const { cwd, run, fire } = setUp({ 'packs/a.yaml': SOURCE });
    run('install', 'claude-code', '-p', 'packs');
    expect(fire('ls').stdout).toBe('');
    writeFileSync(join(cwd, 'packs/b.yaml'), SOURCE);
    expect(fire('ls').stdout).toContain('packs has changed');
  });

  it('knows a built-in that was named without its prefix', () => {
    const { run } = setUp();
    run('install', 'claude-code', '-p', 'default');
    expect(run('doctor')).toMatchObject({ status: 0, stdout: expect.stringContaining('builtin:default') });
  });

  it('guards a settings file of any name', () => {
    const { install, fire } = setUp();
    install('claude-code', '--settings', 'ci/agent.json');
    expect(fire('echo > ci/agent.json', {}, 'ci/agent.json').stdout).toContain('part of the guard');
  });

  it("guards the settings in a harness's moved folder", () => {
    const { cwd, install, fire } = setUp();
    install('claude-code');
    const moved = { CLAUDE_CONFIG_DIR: join(cwd, 'work') };
    expect(fire('echo > work/settings.json').stdout).toBe('');
    expect(fire('echo > work/settings.json', moved).stdout).toContain('part of the guard');
  });

  it.each([
    ['claude-code', '.claude/settings.local.json', { disableAllHooks: true }],
    ['gemini', '.gemini/settings.json', { hooksConfig: { disabled: ['lint', 'policyvm'] } }],
  ])('says at once that the settings of %s turn it off', (harness, file, settings) => {
    expect(setUp({ [file]: json(settings) }).install(harness).stderr).toContain('turns the hook off');
  });

  it('takes new options in place of the old', () => {
    const { install, text, fire } = setUp();
    install('claude-code', '--grant');
    expect(install('claude-code', '--mode', 'monitor').stderr).toContain('no longer has --grant');
    expect(text(CLAUDE).match(/--mode monitor|--grant/g)).toEqual(Array(3).fill('--mode monitor'));
    expect(fire('cat .env').stdout).toContain('would stop');
  });

  it.each([
    ['a changed program', ({ program }) => appendFileSync(program, 'x'), 'denies every call'],
    ['a missing program', ({ program }) => rmSync(program), 'denies every call'],
    [
      'hooks turned off',
      ({ edit }) => edit('"hooks"', '"disableAllHooks": true, "hooks"'),
      'disableAllHooks',
    ],
    ['a narrowed matcher', ({ edit }) => edit('"*"', '"Bash"'), 'matcher'],
    ['a switch turned off', ({ edit }) => edit('"block"', '"continue"'), 'onFailure'],
  ])('fails the doctor with %s', (_, damage, cause) => {
    const { cwd, state, run, install, text, fire } = setUp();
    install('claude-code');
    const program = join(
      state,
      'programs',
      readdirSync(join(state, 'programs')).find((name) => name.endsWith('.pvm')),
    );
    damage({ program, edit: (old, now) => writeFileSync(join(cwd, CLAUDE), text(CLAUDE).replace(old, now)) });
    expect(run('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining(cause) });
    if (cause.includes('denies')) expect(fire('ls').status).toBe(2);
  });

  it('refuses every call, and fails the doctor, once the package has gone', () => {
    const { cwd, env, run, fire } = setUp();
    const copy = join(scratch(), 'dist');
    cpSync('dist', copy, { recursive: true, filter: (path) => !path.endsWith('.cache') });
    const args = [join(copy, 'policy.cjs'), 'install', 'claude-code'];
    expect(spawnSync(process.execPath, args, { cwd, env }).status).toBe(0);
    rmSync(copy, { recursive: true });
    expect(run('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('did not answer') });
    expect(fire('ls').status).toBe(2);
  });

  it('keeps the sessions that it had before the doctor ran, and no other', () => {
    const { run, install, fire } = setUp();
    install('claude-code');
    fire('ls');
    const before = run('session', '--json').stdout;
    expect(before).toContain('"calls":1');
    expect(run('doctor').status).toBe(0);
    expect(run('session', '--json').stdout).toBe(before);
  });

  it('is not run by the doctor if this user did not install it', () => {
    const { cwd, run, install, text } = setUp();
    install('claude-code');
    writeFileSync(join(cwd, CLAUDE), text(CLAUDE).replaceAll(' --state-dir ', ' > ran --state-dir '));
    expect(run('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('no record of it') });
    expect(existsSync(join(cwd, 'ran'))).toBe(false);
  });

  it('fails the doctor when its session store is broken', () => {
    const { state, run, install } = setUp();
    install('claude-code');
    writeFileSync(join(state, 'sessions.db'), 'not a database'.repeat(100));
    expect(run('doctor')).toMatchObject({ status: 1, stdout: expect.stringContaining('session store') });
  });

  it('fails the doctor when there is none', () => {
    expect(setUp().run('doctor')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('no hook is installed'),
    });
  });
});

it('shows what a new policy changes before it replaces the pinned program', () => {
  const { run, install } = setUp({ 'looser.yaml': SOURCE.replace('**/.env', '/.env') });
  expect(install('claude-code').stdout).toMatch(/^Installed/);
  expect(install('claude-code').stdout).toMatch(/^Installed/);
  const { status, stdout } = run('install', 'claude-code', '-p', 'looser.yaml');
  expect(status).toBe(0);
  expect(stdout).toMatch(/^\*\*Wider\..*"target":"\.env".*\nInstalled/s);
});

it('installs over a pinned program that is gone, and says that it could not compare', () => {
  const { install, state } = setUp();
  install('claude-code');
  rmSync(state, { recursive: true });
  expect(install('claude-code')).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/cannot be compared.*\nInstalled/),
  });
});
