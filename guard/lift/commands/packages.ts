import type { CommandDescription, CommandTable } from './description.js';

const REGISTRY = { url: 'package-registry' };
export const QUERIES: CommandDescription = { implied: REGISTRY };
export const PUBLISHES: CommandDescription = { implied: REGISTRY, uploads: true, tags: ['publish'] };
export const PUBLISHES_OR_TRIES: CommandDescription = {
  ...PUBLISHES,
  when: { '--dry-run': { uploads: false, tags: [] }, '--no-dry-run false': PUBLISHES },
};
export const MAKES_ENVIRONMENT: CommandDescription = {
  operands: 'create*',
  options: { '-p --python --prompt': 'text' },
  when: { '--clear': { operands: 'delete*', recursive: true } },
};
const INSTALLS_GLOBALLY: CommandDescription = {
  implied: REGISTRY,
  tags: ['package_install', 'system_change'],
};
/** What it prints for `eval` only puts its own programs on the PATH. */
const SETS_UP_SHELL: CommandDescription = { prints: 'nothing' };
const COMPOSER_SCRIPTS: CommandTable = { 'test lint analyse format check': { tags: ['project_exec'] } };
const SCRIPT_OPTIONS = {
  '-C --prefix --dir --cwd': 'folder',
  '-w --workspace --filter -F': 'member',
  '--loglevel': 'text',
  '--script-shell': 'shell',
} as const;

export const INSTALLS: CommandDescription = {
  operands: 'package*',
  implied: REGISTRY,
  tags: ['package_install'],
  options: {
    '--registry -i --index-url --extra-index-url --index --git': 'package',
    '-r --requirement': 'input',
    '--target --prefix': 'unpack',
  },
  when: {
    '-g --global --location --break-system-packages --system --user /usr/*bin/python*': INSTALLS_GLOBALLY,
  },
};

const RUNS_SCRIPT: CommandDescription = {
  operands: 'package-script argument',
  options: SCRIPT_OPTIONS,
  tags: ['project_exec'],
  when: { '^env': { tags: ['env_dump'] } },
};
const lifecycle = (name: string): CommandDescription => ({
  ...RUNS_SCRIPT,
  operands: 'argument',
  implied: { 'package-script': name },
});

export const FETCHES_TOOL: CommandDescription = { unknown: 'it runs a package fetched for the occasion' };

const npx: CommandDescription = {
  operands: 'package-binary',
  options: {
    '-c --call': 'shell',
    '-p --package --from --with --python': 'text',
    '--registry --index --index-url': 'package',
  },
  when: { '-p --package --from': FETCHES_TOOL },
};

const NODE_SUBCOMMANDS: CommandTable = {
  'install i ci add update up upgrade dedupe rebuild': {
    ...INSTALLS,
    implied: { ...REGISTRY, 'package-script': 'install' },
    when: { ...INSTALLS.when, 'policyvm policyvm@*': { unknown: 'it may replace the guard' } },
  },
  'uninstall remove rm un r unlink prune': {
    when: { '-g --global': INSTALLS_GLOBALLY, 'policyvm policyvm@*': { tags: ['guard_control'] } },
  },
  'run run-script': RUNS_SCRIPT,
  'test t': lifecycle('test'),
  start: lifecycle('start'),
  'exec x dlx': npx,
  'view info show search outdated audit ping whoami': QUERIES,
  'ls list why explain query licenses help root prefix bin fund cache store doctor': 'text*',
  pack: { ...lifecycle('pack'), reports: true },
  version: lifecycle('version'),
  pkg: { when: { '^set': { operands: 'stored*' }, 'scripts*=*': { implied: { edit: 'package.json' } } } },
  'init create': { when: { '?*': FETCHES_TOOL } },
  'publish unpublish deprecate dist-tag owner access token': PUBLISHES_OR_TRIES,
  'config get': {
    when: {
      'set delete edit': { implied: { edit: '~/.npmrc' } },
      '*_auth* *_password': { tags: ['prints_secret'] },
    },
  },
  'link global': INSTALLS_GLOBALLY,
};

const installsUnless = (queries: string): CommandDescription => ({
  ...INSTALLS_GLOBALLY,
  when: { [queries]: { implied: {}, tags: [] } },
});

const pip: CommandDescription = {
  subcommands: {
    'install sync': INSTALLS,
    'download wheel compile': {
      ...INSTALLS,
      options: { ...INSTALLS.options, '-d --dest -w --wheel-dir -o --output-file': 'output' },
    },
    uninstall: { when: INSTALLS.when },
    'list show freeze check cache debug inspect tree': 'text*',
    index: QUERIES,
  },
};

const pythonProjects: CommandDescription = {
  options: { '-C --directory --project': 'folder' },
  subcommands: {
    'add install sync lock update': INSTALLS,
    'show tree check version list activate deactivate info cache': 'text*',
    init: { operands: 'create', options: MAKES_ENVIRONMENT.options },
    'build export': { options: { '-o --output --out-dir': 'output', '--output-file': 'write' } },
    'test fmt format': { operands: 'input*', tags: ['project_exec'] },
    venv: MAKES_ENVIRONMENT,
    // Conda's named environments are shared by every project.
    remove: { when: { '-n --name -p --prefix --all': INSTALLS_GLOBALLY } },
    env: { subcommands: { remove: { when: { '-n --name -p --prefix': INSTALLS_GLOBALLY } }, '*': 'text*' } },
    'python tool config': {
      subcommands: { 'list find dir': 'text*', pin: { when: { '--global': INSTALLS_GLOBALLY } }, run: npx },
    },
    run: {
      operands: 'package-binary',
      options: {
        '--with --python -p --extra --group --package -n': 'text',
        '--env-file': 'digest',
        '-m': 'module',
      },
    },
    pip,
    publish: PUBLISHES,
  },
};

/** Package managers. */
export const packageCommands = (): CommandTable => ({
  npm: { options: SCRIPT_OPTIONS, subcommands: NODE_SUBCOMMANDS },
  'pnpm yarn': {
    implied: { 'package-script': 'install' },
    options: SCRIPT_OPTIONS,
    subcommands: {
      ...NODE_SUBCOMMANDS,
      workspace: { ...RUNS_SCRIPT, operands: 'member task' },
      'npm workspaces': {
        subcommands: {
          'list info': 'text*',
          run: RUNS_SCRIPT,
          foreach: { subcommands: { run: RUNS_SCRIPT } },
        },
      },
      '*': { ...RUNS_SCRIPT, operands: 'task' },
    },
  },
  bun: {
    options: { ...SCRIPT_OPTIONS, '-e --eval': 'code' },
    language: 'javascript',
    subcommands: {
      ...NODE_SUBCOMMANDS,
      'test build': { operands: 'input*', tags: ['project_exec'] },
      'run *': { ...RUNS_SCRIPT, operands: 'task' },
    },
  },
  'npx pnpx bunx uvx': npx,
  'npm-run-all run-s run-p': 'package-script*',
  corepack: { subcommands: { 'enable prepare use': 'text*', '*': 'command' } },
  pip,
  'uv poetry pipenv pdm hatch rye conda mamba micromamba': pythonProjects,
  twine: { subcommands: { check: 'input*', upload: PUBLISHES } },
  'bundle bundler': {
    subcommands: {
      'install update add lock': INSTALLS,
      exec: 'command',
      'list show info check outdated remove platform version doctor audit': 'text*',
    },
  },
  composer: {
    subcommands: {
      'install update require': INSTALLS,
      'show info validate dump-autoload dumpautoload outdated remove why why-not depends licenses diagnose check-platform-reqs':
        'text*',
      'audit search': QUERIES,
      ...COMPOSER_SCRIPTS,
      'run run-script': { subcommands: COMPOSER_SCRIPTS },
    },
  },
  'nvm fnm pyenv rbenv rustup asdf mise': {
    subcommands: {
      'use ls list current which show version versions': 'text*',
      'install update': INSTALLS_GLOBALLY,
      'init activate': SETS_UP_SHELL,
      'target component toolchain': { subcommands: { list: 'text*', '*': INSTALLS_GLOBALLY } },
    },
  },
  'apt apt-get aptitude yum dnf zypper apk brew port snap pipx': {
    subcommands: {
      'list search show info policy provides whatprovides check-update repolist outdated deps leaves doctor config':
        'text*',
      shellenv: SETS_UP_SHELL,
      '*': INSTALLS_GLOBALLY,
    },
  },
  gem: {
    subcommands: {
      'list search info outdated env environment which contents dependency specification': 'text*',
      build: { tags: ['project_exec'], options: { '-o --output': 'output', '-C': 'folder' } },
      '*': INSTALLS_GLOBALLY,
    },
  },
  dpkg: installsUnless(
    '-l -L -s -S -c -I -V --list --listfiles --status --search --contents --info --verify --get-selections --print-architecture',
  ),
  rpm: { ...installsUnless('-q -V --query --verify'), options: { '--pipe': 'shell' } },
  pacman: installsUnless('-Q --query -Ss -Si -Sl'),
});
