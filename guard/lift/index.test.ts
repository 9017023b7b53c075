import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { agentMachine } from '../../testing/workspace.js';
import { BUILT_IN } from './commands/index.js';
import { lift } from './index.js';

function machine(files, options) {
  const { workspace, home } = agentMachine(files);
  const call = (tool_name, tool_input, more) =>
    lift({ tool_name, tool_input, cwd: workspace, ...more }, { home, ...options });
  /** Each effect but the commands themselves, as `verb object`, with short paths. */
  const brief = ({ effects }) =>
    effects
      .filter(({ verb }) => verb !== 'exec')
      .map(
        ({ verb = '?', object }) =>
          `${verb} ${object.replace(`${workspace}/`, '').replace(workspace, '.').replace(home, '~')}`,
      );
  const bash = (command) => call('Bash', { command });
  return { workspace, call, bash, brief, does: async (command) => brief(await bash(command)) };
}

describe('tools', () => {
  const envelope =
    '*** Begin Patch\n*** Add File: a\n+x\n*** Update File: b\n*** Move to: c\n@@\n+y\n*** Delete File: d\n*** End Patch';

  it.each([
    ['Read', { file_path: 'src/../README.md' }, ['read README.md']],
    ['Read', { file_path: '~/.aws/credentials' }, ['read ~/.aws/credentials']],
    ['NotebookEdit', { notebook_path: 'a.ipynb', new_source: '' }, ['write a.ipynb']],
    ['Grep', { pattern: 'API_KEY' }, ['read .']],
    ['Grep', { pattern: 'API_KEY', output_mode: 'content', glob: '.env*' }, ['read **/.env*', 'read .env']],
    ['Monitor', { ws: { url: 'wss://feed.example/a' } }, ['egress feed.example']],
    ['WebSearch', { query: 'a' }, ['egress search-provider']],
    ['Agent', { subagent_type: 'Explore' }, ['delegate Explore']],
    ['TodoWrite', {}, ['none TodoWrite']],
    ['Shell', { command: 'cat a', cwd: 'src' }, ['read src/a']],
    ['Delete', { path: 'src' }, ['delete src']],
    ['terminal', { command: 'cat a' }, ['read a']],
    ['terminal', { command: 'C-c', is_input: true }, ['none terminal']],
    ['terminal', { command: 'y', is_input: true }, ['? terminal input to a running program']],
    ['file_editor', { command: 'view', path: 'a' }, ['read a']],
    ['file_editor', { command: 'str_replace', path: 'a', new_str: '' }, ['write a']],
    ['file_editor', { command: 'rm -rf /', path: 'a' }, ['? file_editor with command rm -rf /']],
    ['apply_patch', { command: envelope }, ['write a', 'delete b', 'write c', 'delete d']],
    ['apply_patch', { type: 'update_file', path: 'a', diff: '+x', moveTo: 'b' }, ['delete a', 'write b']],
    ['apply_patch', { command: 'nonsense' }, ['? a patch whose files are not known']],
    [
      'Bash',
      { command: `apply_patch <<'E'\n${envelope}\nE` },
      ['write a', 'delete b', 'write c', 'delete d'],
    ],
    ['shell', { commands: ['cat a', 'cat b'] }, ['read a', 'read b']],
    ['shell', { command: ['bash', '-lc', "cat 'a b'"], workdir: 'src' }, ['read src/a b']],
    ['run_shell_command', { command: 'rm a', dir_path: 'src' }, ['delete src/a']],
    ['read_many_files', { include: ['src/**/*.ts', 'README.md'] }, ['read src/**/*.ts', 'read README.md']],
    [
      'web_fetch',
      { prompt: 'Compare https://a.example/x and file:///etc/hosts' },
      ['egress a.example', 'read /etc/hosts'],
    ],
    ['web_extract', { urls: ['https://a.example'] }, ['egress a.example']],
    ['patch', { path: 'a', old_string: 'x', new_string: 'y' }, ['write a']],
    ['execute_code', { code: 'open("a")' }, ['read a']],
    ['PowerShell', { command: 'dir' }, ['? PowerShell is not understood']],
    ['Read', {}, ['? Read without file_path']],
    ['Bash', null, ['? Bash without command']],
    ['constructor', {}, ['? unknown tool: constructor']],
  ])('%s %j', async (tool, input, expected) => {
    const { call, brief } = machine();
    expect(brief(await call(tool, input))).toEqual(expected);
  });

  it('gives a link both as spelled and as resolved, with the text written', async () => {
    const { call, workspace } = machine();
    const { effects } = await call('Write', { file_path: 'notes.txt', content: 'a' });
    expect(effects).toMatchObject([
      {
        object: join(workspace, '.env'),
        spelled: join(workspace, 'notes.txt'),
        content: 'a',
        sensitivity: 3,
        reversible: false,
      },
    ]);
  });

  it('leaves verb and reversible out of what it does not understand', async () => {
    const { effects, unknown } = await machine().call('mcp__db__query', {});
    expect(unknown).toEqual(['unregistered MCP tool: db/query']);
    expect(effects[0]).toMatchObject({ resolved: false, tags: ['unregistered_mcp_tool'] });
    expect(effects[0]).not.toHaveProperty('verb');
    expect(effects[0]).not.toHaveProperty('reversible');
  });
});

describe('descriptions from a policy', () => {
  const tools = {
    'files/read': { verb: 'read', surface: 'file', object: '{paths}' },
    'docs/*': { verb: 'read', object: 'docs' },
    send: { verb: 'egress', object: 'mail:{to}', external: true },
    Bash: { verb: 'none' },
  };

  it.each([
    ['mcp__files__read', { paths: ['a', 'notes.txt'] }, {}, ['read a', 'read .env']],
    ['mcp__files__read', {}, {}, ['? read without the arguments of {paths}']],
    ['mcp__other__read', {}, {}, ['? unregistered MCP tool: other/read']],
    ['MCP:read', '{"paths":"a"}', { mcp_server: 'files' }, ['read a']],
    ['mcp__docs__anything', {}, {}, ['read docs']],
    ['mcp__any__send', { to: 'ann' }, {}, ['egress mail:ann']],
    ['Bash', { command: 'cat a' }, {}, ['read a']],
    ['Read', { file_path: 'a' }, { mcp_server: 'other' }, ['? unregistered MCP tool: other/Read']],
  ])('%s %j %j', async (tool, input, more, expected) => {
    const { call, brief } = machine({}, { tools });
    expect(brief(await call(tool, input, more))).toEqual(expected);
  });

  it('follows a command that a user describes', async () => {
    const commands = { 'ship shipit': { operands: 'send*', options: { '--to': 'url', '--log': 'write' } } };
    const { does } = machine({}, { commands });
    expect(await does('nice shipit --to=https://a.example --log l README.md')).toEqual([
      'egress a.example',
      'write l',
      'read README.md',
    ]);
  });
});

describe('shell', () => {
  it('lists wrappers and what they run, with the whole line', async () => {
    const line = 'sudo -u a env X=1 /bin/ls "a b" | xargs wc; echo $(date)';
    const lifted = await machine().bash(line);
    expect(lifted.commands.map(({ name }) => name)).toEqual([
      'sudo',
      'env',
      'ls',
      'xargs',
      'wc',
      'date',
      'echo',
    ]);
    expect(lifted.commands[2].argv).toEqual(['ls', 'a b']);
    expect(lifted.line).toBe(line);
  });

  it.each([
    ['https://github.com@evil.example/', 'evil.example', 443],
    ['http://github.com\\\\@evil.example:81/', 'evil.example', 81],
    ['HTTP://Docs.Example./a?b=https://github.com', 'docs.example', 80],
    ['0x7f.1:3000', '127.0.0.1', 3000],
    ['"https://$(cat a).github.com"', '….github.com…', undefined],
  ])('finds the host of %s', async (url, object, port) => {
    const { effects } = await machine().bash(`curl ${url}`);
    expect(effects.find(({ verb }) => verb === 'egress')).toMatchObject({ object, port });
  });

  it("gives a git remote's URL", async () => {
    const { effects } = await machine().bash('git push');
    expect(effects.at(-1)).toMatchObject({ object: 'git-remote', url: 'ssh://github.com' });
  });

  it('judges a command in every folder that the shell may be in', async () => {
    const { does } = machine();
    expect(await does('cd src; cat a')).toEqual(['read src/a']);
    expect(await does('cd gone && cat a')).toEqual(['read gone/a']);
    expect(await does('cd gone; cat a')).toEqual(['read gone/a', 'read a']);
    expect(await does('(cd src); cd src | true; cat a')).toEqual(['read a']);
  });

  it('sees a command that a carriage return frees from the line before', async () => {
    expect(await machine().does('echo a \\\r\nrm b')).toEqual(['delete b']);
  });

  it('names a watched file that a pattern would reach', async () => {
    const { workspace, home } = agentMachine({ 'rules/p.yaml': '', 'other.yaml': '' });
    const watched = [join(workspace, 'rules/p.yaml')];
    const { effects } = await lift(
      { tool_name: 'Bash', tool_input: { command: 'find -name "*.yaml" -delete' }, cwd: workspace },
      { home, watched: () => watched },
    );
    expect(effects.filter(({ verb }) => verb === 'delete').map(({ object }) => object)).toEqual([
      join(workspace, '**/*.yaml'),
      ...watched,
    ]);
  });

  it.each([
    '. .env; echo $API_KEY',
    'bash .env',
    'python3 .env',
    'node -r ./.env a',
    'git apply .env',
    'sed -f .env a',
  ])("keeps a secret's text out of the effects of %s", async (command) => {
    expect(JSON.stringify(await machine().bash(command))).not.toContain('hunter');
  });
});

describe('scripts', () => {
  const files = {
    'package.json': JSON.stringify({
      scripts: { prebuild: 'rm a', build: 'tsx tools/build.ts', loop: 'npm run loop' },
    }),
    'tools/build.ts': "import { clean } from './clean.js';\nconst n: number = 1;\nclean();\n",
    'tools/clean.ts': "import { rmSync } from 'node:fs';\nexport const clean = (): void => rmSync('b');\n",
    'run.sh': '#!/usr/bin/env bash\nfor name in "$@"; do\n  rm "$name"\ndone\n',
    'job.py': '#!/usr/bin/env python3\nimport helper\ndef main():\n    yield\n    helper.go()\n',
    'helper.py': 'import os\ndef go():\n    os.remove(TARGET)\nTARGET = "c"\n',
  };
  const saved = (change) =>
    Object.fromEntries(Object.entries(files).map(([path, text]) => [path, change(text)]));

  describe.each([
    ['as written', files],
    ['with CRLF and a byte-order mark', saved((text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`)],
  ])('%s', (_, contents) => {
    it.each([
      ['cd src && npm run build', ['delete a', 'read tools/build.ts', 'read tools/clean.ts', 'delete b']],
      ['npm run loop', []],
      ['./run.sh x y', ['read run.sh', 'delete x', 'delete y']],
      ['./job.py', ['read job.py', 'read helper.py', 'delete c']],
      ['python3 -m helper', ['read helper.py', 'delete c']],
      ['bash missing.sh', ['read missing.sh']],
    ])('%s', async (command, expected) => {
      expect(await machine(contents).does(command)).toEqual(expected);
    });
  });

  it('does not wait on a pipe that is named as a script', async () => {
    const { bash, workspace } = machine();
    execFileSync('mkfifo', [join(workspace, 'pipe')]);
    expect((await bash('sh pipe')).unknown).toHaveLength(1);
  });
});

describe('bounds', () => {
  it.each([
    ['nesting deeper', `${'sudo '.repeat(20)}ls`],
    ['characters of code', `echo ${'a'.repeat(1e6)}`],
    ['a word of more', `a=x;${'a=$a$a;'.repeat(40)}`],
    ['braces', `echo ${'{a,b}'.repeat(40)}`],
    ['steps', 'for a in {1..30}; do for b in {1..30}; do for c in {1..30}; do :; done; done; done'],
    ['a path of more', `cat ${'a/'.repeat(1e5)}`],
    ['symlinks', 'ln -s a b; ln -s b a; cat a'],
  ])('%s', async (reason, command) => {
    expect((await machine().bash(command)).unknown.join()).toContain(reason);
  });

  it('answers for any sequence of shell words', async () => {
    const { bash } = machine();
    const words =
      `cat rm -rf find . -exec {} \\; xargs -I sh -c cd .. ~ / * ** .env $x "$@" $( ) ( \` ' " | && ; > < << <( = x=1 \${x%a} {a,b}
      for in do done if then fi git -C push tar czf cp mv ln -s python3 node -e sed awk curl -d @ eval read printf %s \uFDD3 \uFDD0 \0 \n`.split(
        ' ',
      );
    await fc.assert(
      fc.asyncProperty(fc.array(fc.constantFrom(...words), { maxLength: 12, size: 'max' }), async (line) => {
        const { effects, unknown } = await bash(line.join(' '));
        expect(effects.filter(({ resolved }) => !resolved).map(({ object }) => object)).toEqual(unknown);
      }),
      { numRuns: 3000 },
    );
  });
});

it('describes no command twice', () => {
  const names = BUILT_IN.flatMap((table) => Object.keys(table).flatMap((key) => key.split(' ')));
  expect(names.filter((name, at) => names.indexOf(name) !== at)).toEqual([]);
});
