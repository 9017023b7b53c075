import type { CommandDescription, CommandTable } from './description.js';
import {
  FETCHES_TOOL,
  INSTALLS,
  MAKES_ENVIRONMENT,
  PUBLISHES,
  PUBLISHES_OR_TRIES,
  QUERIES,
} from './packages.js';

/** A program that the project has installed, or that runs the project's own code. What that code does is not followed. */
const PROJECT_TOOL: CommandDescription = {
  operands: 'input*',
  tags: ['project_exec'],
  reports: true,
  options: { '-o --output --outfile --outdir --outDir --out-dir': 'output', '--env-file': 'digest' },
};

const toolWith = (
  options: CommandDescription['options'],
  when?: CommandDescription['when'],
): CommandDescription => ({
  ...PROJECT_TOOL,
  options: { ...PROJECT_TOOL.options, ...options },
  when,
});

/** With some option, a tool first empties the folder that others name. */
const emptying = (folder: string): CommandDescription => ({
  recursive: true,
  options: { [folder]: 'delete' },
});

const fixing = (flags: string): CommandDescription => ({
  ...PROJECT_TOOL,
  when: { [flags]: { inPlace: true } },
});

/** What a tool generates or tests may have any name. */
const NAMES_NO_TASK =
  '^g ^generate ^new ^test ^revision ^makemigrations ^*:generate ^*:create ^*:make --dry-run';

/** A tool with commands of its own, or one of which nothing is known. */
export const OTHER_TOOL: CommandDescription = {
  ...toolWith(
    { '--target --targets': 'target', '--filter --scope --app': 'text' },
    { [NAMES_NO_TASK]: { operands: 'input*' } },
  ),
  operands: 'target-or-input*',
};

/** `cargo run` and its kin hand the rest of their words to a program of the project's. */
const RUNS_PROGRAM: CommandDescription = {
  ...OTHER_TOOL,
  options: { ...OTHER_TOOL.options, '-p --package --example -F --features --profile -tags': 'text' },
};

const CHANGES_SYSTEM: CommandDescription = { tags: ['project_exec', 'system_change'] };
const INSTALL_TARGETS = 'install uninstall reinstall altinstall install[-/]strip';

const taskRunner = (
  options?: CommandDescription['options'],
  when?: CommandDescription['when'],
): CommandDescription => ({
  operands: 'target*',
  tags: ['project_exec'],
  options: { '-C --directory': 'folder', '-f --file --makefile': 'recipe', ...options },
  when: {
    // An unknown task could be this one, so it goes to a person as well.
    deploy: { tags: ['project_exec', 'remote_change'] },
    ...when,
    '--eval -E SHELL=* *=*[;|&`]* *=*$(shell*': { unknown: 'it runs a recipe given on the command line' },
  },
});

const CARGO_OPTIONS = { '--target-dir': 'output', '--manifest-path': 'project' } as const;
const GO_OPTIONS = { '-o -trace': 'output', '-exec -toolexec': 'shell', '-C': 'folder' } as const;

/** Compilers, test runners, linters and build tools. */
export const developmentCommands = (): CommandTable => ({
  'tsc vue-tsc tsgo': toolWith({ '-p --project': 'project' }, { '-b --build': { operands: 'project*' } }),
  'vitest jest mocha ava tap karma playwright cypress webpack rollup esbuild parcel tsup swc babel':
    PROJECT_TOOL,
  'next nuxt astro nest svelte-kit svelte-check react-scripts storybook tailwindcss postcss knip typedoc':
    PROJECT_TOOL,
  turbo: { ...OTHER_TOOL, when: undefined },
  'nx ng lerna knex sequelize sequelize-cli typeorm': OTHER_TOOL,
  'serverless sls sst': { ...OTHER_TOOL, when: { '^remove ^invoke': { tags: ['remote_change'] } } },
  'semantic-release release-it gh-pages np': PUBLISHES_OR_TRIES,
  'unittest doctest nox mypy pyright ty flake8 bandit compileall py_compile sphinx-build': PROJECT_TOOL,
  'pytest py.test': toolWith({ '--basetemp': 'output' }, { '--basetemp': emptying('--basetemp') }),
  vite: toolWith({}, { '--emptyOutDir': emptying('--outDir') }),
  'mkdocs hugo jekyll': toolWith({ '-d': 'output' }, { 'gh-deploy deploy': { tags: ['remote_change'] } }),
  'ctags etags cscope': toolWith({ '-f': 'output' }),
  'sass objcopy': { ...PROJECT_TOOL, operands: 'input output*' },
  ar: { ...PROJECT_TOOL, when: { '^*[rqd]*': { operands: 'text output input*' } } },
  changeset: toolWith({}, { '^publish': PUBLISHES }),
  coverage: toolWith({ '--data-file -d --directory': 'output' }),
  pylint: { ...PROJECT_TOOL, when: { '--init-hook': { unknown: 'it runs code given on the command line' } } },
  tox: {
    ...PROJECT_TOOL,
    when: { 'exec e -x --override': { unknown: 'it runs a command given on the command line' } },
  },
  'pre-commit husky lefthook': toolWith({}, { '^uninstall': { tags: ['skips_hooks'] } }),
  'uvicorn gunicorn lint-staged rspec phpunit phpstan shellcheck hadolint yamllint actionlint ctest':
    PROJECT_TOOL,
  'gcc g++ cc c++ cpp clang clang++ rustc javac kotlinc swiftc ld as strip protoc xgettext msgfmt pkg-config configure autoreconf':
    PROJECT_TOOL,
  'c89 c99 ranlib gcov lcov genhtml gprof llvm-cov llvm-profdata llvm-config pkgconf pg_config javap javadoc autoconf automake bison flex prove':
    PROJECT_TOOL,
  'golangci-lint staticcheck clang-tidy doxygen pandoc pdflatex latexmk dot xcodebuild buf depcheck build pip-compile':
    PROJECT_TOOL,
  'pycodestyle pydocstyle pyflakes vulture radon cpplint cppcheck jdeps govulncheck tflint tfsec kubeconform':
    PROJECT_TOOL,
  java: { ...OTHER_TOOL, options: { '-jar': 'input', '-cp -classpath -m --module': 'text' } },
  'mockgen mockery stringer swag wire oapi-codegen': toolWith({ '-destination -output': 'output' }),
  sqlc: { subcommands: { 'generate compile vet diff version': PROJECT_TOOL } },
  expo: { subcommands: { 'start export lint run:ios run:android': PROJECT_TOOL, install: INSTALLS } },
  'basedpyright pyrefly pytype deptry pipdeptree mypyc brakeman reek psalm phpcs phpmd pest paratest behat cucumber':
    PROJECT_TOOL,
  'ts-prune jscpd madge depcruise commitlint publint attw size-limit openapi-typescript graphql-codegen tsdown rspack':
    PROJECT_TOOL,
  gotestsum: toolWith(
    { '--post-run-command': 'shell', '-exec -toolexec': 'shell' },
    { '--raw-command': { unknown: 'it runs a command given on the command line' } },
  ),
  gopls: { subcommands: { 'check definition references symbols version': PROJECT_TOOL } },
  'ansible-lint cspell pip-audit wasm-pack detekt site wait-on': PROJECT_TOOL,
  'swiftlint ktlint sqlfluff codespell typos': fixing('-F -w --fix --format --write-changes ^fix ^format'),
  maturin: toolWith({}, { '^publish ^upload': PUBLISHES }),
  meson: toolWith({ '-C': 'project' }, { '^install': CHANGES_SYSTEM }),
  jupyter: {
    subcommands: {
      nbconvert: toolWith({ '--to': 'text' }, { '--execute': { unknown: 'it runs a notebook' } }),
    },
  },
  semgrep: toolWith({}, { '-a --autofix': { inPlace: true }, '^ci ^publish ^login': PUBLISHES }),
  'json.tool': 'read write',
  'sysconfig ensurepip java_home': 'text*',
  pydoc: { ...PROJECT_TOOL, when: { '-n -p -b -w': { unknown: 'it serves or writes pages' } } },
  'zipfile tarfile': {
    unknown: 'it packs or unpacks files',
    when: { '-l --list -t --test': { operands: 'list', unknown: undefined } },
  },
  cmake: {
    ...PROJECT_TOOL,
    options: { '-D -G -S': 'text', '-B': 'output', '--build': 'project' },
    when: {
      [`--install ${INSTALL_TARGETS}`]: CHANGES_SYSTEM,
      '-E': { unknown: 'it has file commands of its own' },
    },
  },
  'prettier eslint biome @biomejs:biome oxlint stylelint markdownlint markdownlint-cli2 rubocop standardrb gofmt gofumpt goimports shfmt clang-format astyle':
    fixing('-w --write --fix -i -a -A'),
  'ast-grep': fixing('-U --update-all -i'),
  'ruff black isort autopep8 rustfmt yapf taplo stylua': {
    ...PROJECT_TOOL,
    inPlace: true,
    when: { '--check --diff': { inPlace: false } },
  },
  'venv virtualenv': MAKES_ENVIRONMENT,
  'make gmake': {
    ...taskRunner(
      { '-I -o -W': 'text' },
      { [INSTALL_TARGETS]: CHANGES_SYSTEM, '-n --dry-run': { tags: ['project_exec'], operands: 'text*' } },
    ),
    attached: '-O',
    implied: { recipe: 'Makefile' },
  },
  'ninja cabal stack': taskRunner({}, { [INSTALL_TARGETS]: CHANGES_SYSTEM }),
  'just task': taskRunner({ '-d --dir --working-directory': 'folder', '--justfile --taskfile': 'recipe' }),
  'gradle gradlew': taskRunner(
    { '-p --project-dir': 'folder', '-D -P -x --tests': 'text' },
    { '--publishImage': PUBLISHES },
  ),
  'mvn mvnw': taskRunner({ '-D -P -pl': 'text' }),
  'rake bazel ant sbt mix swift zig flutter dart': taskRunner({ '--package-path': 'folder', '-c': 'text' }),
  cargo: {
    subcommands: {
      'add update fetch remove': INSTALLS,
      search: QUERIES,
      'install uninstall': { ...INSTALLS, tags: ['package_install', 'system_change'] },
      'publish yank owner login release': PUBLISHES_OR_TRIES,
      'run r': { ...RUNS_PROGRAM, options: { ...RUNS_PROGRAM.options, ...CARGO_OPTIONS } },
      // `cargo +nightly publish`
      '*': toolWith(CARGO_OPTIONS, {
        'publish yank': PUBLISHES,
        '^clean': emptying('--target-dir'),
        '^sqlx ^make ^xtask': { operands: 'target*' },
      }),
    },
  },
  go: {
    options: { '-C': 'folder' },
    subcommands: {
      'get install mod': INSTALLS,
      env: { when: { '-w': { tags: ['system_change'] } } },
      run: {
        ...RUNS_PROGRAM,
        options: { ...RUNS_PROGRAM.options, ...GO_OPTIONS },
        when: { ...OTHER_TOOL.when, '*.*/*@*': FETCHES_TOOL },
      },
      '*': toolWith(GO_OPTIONS, { '*.*/*@*': FETCHES_TOOL }),
    },
  },
  dotnet: {
    subcommands: {
      'add restore': INSTALLS,
      tool: { subcommands: { restore: INSTALLS, list: 'text*' } },
      'build clean format': { ...PROJECT_TOOL, operands: 'project*' },
      run: RUNS_PROGRAM,
      'test new list sln remove pack publish': PROJECT_TOOL,
      ef: { subcommands: { migrations: toolWith({}, { '-f --force': { tags: ['data_loss'] } }) } },
    },
  },
  'prisma drizzle-kit alembic': {
    ...OTHER_TOOL,
    when: {
      ...OTHER_TOOL.when,
      // Pushing a schema asks before it loses data, unless it is told not to.
      push: { operands: 'input*' },
      'execute --force --force-reset --accept-data-loss': { tags: ['data_loss'] },
    },
  },
});
