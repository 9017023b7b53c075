import type { CommandDescription, CommandTable } from './description.js';

const wrapper = (valued = '', operands = 'command'): CommandDescription => ({
  operands,
  options: valued ? { [valued]: 'text' } : {},
});
const LOADS_SETTINGS = { '-e -f --file --env-file': 'digest', '-c -v -p': 'text' } as const;
const PRINTS_SECRET = { tags: ['prints_secret'] };
const PRIVILEGED = ['privilege_escalation'];

const node: CommandDescription = {
  language: 'javascript',
  operands: 'program',
  tags: ['project_exec'],
  options: {
    '-e --eval -p --print -pe': 'code',
    '-r --require --import --loader --experimental-loader': 'preload',
    '--run': 'package-script',
    '--env-file --env-file-if-exists': 'digest',
    '--input-type --conditions -C --tsconfig --project --test-reporter --test-name-pattern': 'text',
  },
  when: {
    '-e --eval -p --print -pe': { operands: 'text*' },
    '--run': { operands: 'argument' },
    '-c --check': { operands: 'input*', language: undefined, tags: [] },
    '--test': { operands: 'input*', language: undefined, tags: ['project_exec'], reports: true },
    watch: { operands: 'text program' },
  },
};

/** An interpreter whose language is not followed: any code given to it is unknown. */
const foreign = (language: string, inline: string): CommandDescription => ({
  language,
  operands: 'program',
  options: { [inline]: 'code' },
  when: { [inline]: { operands: 'read*' }, '-i': { inPlace: true } },
});

/** Commands that run other commands or code. */
export const runnerCommands = (): CommandTable => ({
  'nohup setsid builtin busybox chronic unbuffer caffeinate cross-env noglob xvfb-run fakeroot prlimit linux32 linux64 $':
    'command',
  'nice ionice stdbuf': wrapper('-n -c -i -o -e --adjustment'),
  exec: wrapper('-a'),
  'timeout gtimeout': wrapper('-s -k --signal --kill-after', 'text command'),
  'taskset chrt setarch': wrapper('', 'text command'),
  time: { operands: 'command', options: { '-o --output': 'write', '-f --format': 'text' } },
  'strace ltrace valgrind': { operands: 'command', options: { '-o --output': 'write', '-e -p -s': 'text' } },
  'c8 nyc': {
    ...wrapper('-r -x -n -o --reporter --exclude --include --lines --branches --functions --statements'),
    when: { '^report ^check-coverage ^merge': { operands: 'text*' } },
  },
  command: { operands: 'command', when: { '-v -V': { operands: 'text*', prints: 'program' } } },
  env: {
    operands: 'command',
    options: { '-u --unset': 'text', '-C --chdir': 'folder', '-S --split-string': 'line' },
    when: { '-S --split-string': { operands: 'line*' } },
  },
  'dotenv dotenv-cli dotenvx': {
    options: LOADS_SETTINGS,
    subcommands: {
      'run *': { operands: 'command', options: LOADS_SETTINGS },
      'list get': PRINTS_SECRET,
      'set unset encrypt decrypt': { implied: { edit: '.env' } },
    },
    when: { '-p': PRINTS_SECRET },
  },
  flock: { operands: 'create command', options: { '-c --command': 'shell', '-w -E': 'text' } },
  watch: { operands: 'line', options: { '-n --interval': 'text' } },
  'hyperfine concurrently': {
    operands: 'shell*',
    options: { '-p --prepare --setup --cleanup': 'shell', '-w -r -n -c --warmup --runs --names': 'text' },
  },
  'sudo doas pkexec': {
    operands: 'command',
    tags: PRIVILEGED,
    options: { '-u -g -p -C -h -U --user --group': 'text', '-D --chdir': 'folder' },
    when: { '-e --edit': { operands: 'edit*' }, '-s -i --shell --login': { operands: 'line' } },
  },
  'su runuser': { language: 'shell', tags: PRIVILEGED, options: { '-c --command': 'code', '-s': 'text' } },
  'chroot nsenter': { operands: 'text command', tags: PRIVILEGED },
  script: { operands: 'write command', options: { '-c --command': 'code' }, language: 'shell' },
  tmux: {
    options: { '-L -S -f': 'text' },
    subcommands: {
      'ls list-sessions list-windows list-panes has-session capture-pane attach attach-session a show-options select-pane select-window move-window movew rename-window resize-pane select-layout set-environment setenv':
        'text*',
      'new new-session new-window split-window': {
        operands: 'line',
        options: { '-s -n -t -x -y': 'text', '-c': 'folder' },
      },
      'set set-option setw': {
        when: { '*command* *shell* *#(*': { unknown: 'it sets a command to run later' } },
      },
      'show-environment': { tags: ['env_dump'] },
      'kill-session kill-server kill-window kill-pane': { tags: ['process_kill'] },
    },
  },
  screen: {
    ...wrapper('-S -p -t -c -x -r'),
    when: {
      '-X': { operands: 'text*', unknown: 'it types into another terminal' },
      '^title ^select ^number': { unknown: undefined },
      '^quit ^kill': { unknown: undefined, tags: ['process_kill'] },
    },
  },
  'sh bash dash ash zsh ksh': {
    language: 'shell',
    operands: 'program',
    options: { '-o -O': 'text', '--rcfile --init-file': 'program' },
    when: {
      '-c': { operands: 'code' },
      '-s': { operands: 'text*' },
      '-n': { operands: 'read*', language: undefined },
    },
  },
  'python pypy': {
    language: 'python',
    operands: 'program',
    tags: ['project_exec'],
    options: { '-c': 'code', '-m': 'module', '-W -X': 'text' },
    when: { '-c': { operands: 'text*' }, '-i': { unknown: 'it goes on to run its input' } },
  },
  'node nodejs tsx ts-node vite-node': node,
  nodemon: { ...node, options: { ...node.options, '-x --exec': 'shell', '-w --watch --ext': 'text' } },
  cProfile: {
    language: 'python',
    operands: 'program',
    options: { '-s': 'text', '-o': 'output', '-m': 'module' },
  },
  deno: {
    subcommands: {
      run: { ...node, when: { '^*:*': { unknown: 'it runs code that it fetches' } } },
      eval: { ...node, operands: 'code' },
      'task test': { operands: 'input*', tags: ['project_exec'] },
      'check lint fmt info doc': 'input*',
    },
  },
  perl: {
    ...foreign('perl', '-e -E'),
    when: {
      '-e -E': { operands: 'read*' },
      '-i': { inPlace: true },
      '-M -m -d -x': { unknown: 'it loads other code' },
    },
    options: { '-e -E': 'code', '-F': 'perl', '-I': 'text' },
    attached: '-i',
  },
  'lua luajit Rscript R osascript julia tclsh expect': foreign('other', '-e'),
  ruby: {
    ...foreign('other', '-e'),
    options: { '-e': 'code', '-I -r': 'text', '-C': 'folder' },
    when: {
      '^test/*_test.rb ^spec/*_spec.rb': { operands: 'input*', tags: ['project_exec'] },
      '^bin/rails ^bin/rake': { operands: 'command' },
      '-e -c': { operands: 'read*' },
      '-i': { inPlace: true },
      '-r -S -x': { unknown: 'it loads other code' },
    },
  },
  php: {
    ...foreign('other', '-r'),
    options: { '-r -B -R -E': 'code', '-d': 'setting' },
    when: {
      '^artisan ^./artisan ^bin/console ^vendor/bin/* ^./vendor/bin/*': { operands: 'command' },
      '-r': { operands: 'text*' },
      '-l': { operands: 'read*' },
    },
  },
  'fish csh tcsh pwsh powershell powershell.exe cmd.exe': { unknown: 'its language is not understood' },
});
