import type { CommandDescription, CommandTable } from './description.js';
import { FETCHES_TOOL, INSTALLS, PUBLISHES, QUERIES } from './packages.js';

/** A program that the project has installed, or that runs the project's own code. What that code does is not followed. */
export const PROJECT_TOOL: CommandDescription = {
  operands: 'input*',
  tags: ['project_exec'],
  reports: true,
  options: { '-o --output --outfile --outdir --outDir --out-dir': 'output', '--env-file': 'text' },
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

/** A task runner. Its tasks are not read, so the names that usually mean trouble go to a person. */
const taskRunner: CommandDescription = {
  operands: 'text*',
  tags: ['project_exec'],
  options: { '-C --directory': 'folder', '-f --file --makefile': 'recipe' },
  when: {
    'deploy* publish* release upload* destroy* *:deploy *:drop *:reset *:publish': {
      tags: ['project_exec', 'remote_change'],
    },
    '--eval -E SHELL=* *=*[;|&`]* *=*$(shell*': { unknown: 'it runs a recipe given on the command line' },
  },
};

/** Compilers, test runners, linters and build tools. */
export const developmentCommands = (): CommandTable => ({
  'tsc vue-tsc tsgo vitest jest mocha ava tap karma playwright cypress webpack rollup esbuild parcel tsup swc babel':
    PROJECT_TOOL,
  'next nuxt astro ng nest svelte-kit svelte-check react-scripts storybook tailwindcss postcss turbo nx knip typedoc':
    PROJECT_TOOL,
  'unittest doctest nox mypy pyright flake8 bandit compileall py_compile sphinx-build': PROJECT_TOOL,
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
  'uvicorn gunicorn flask pre-commit lint-staged husky rspec phpunit phpstan shellcheck hadolint yamllint actionlint ctest':
    PROJECT_TOOL,
  'gcc g++ cc c++ cpp clang clang++ rustc javac java kotlinc swiftc ld as strip protoc xgettext msgfmt pkg-config meson configure autoreconf':
    PROJECT_TOOL,
  'c89 c99 ranlib gcov lcov genhtml gprof llvm-cov llvm-profdata llvm-config pkgconf pg_config javap javadoc autoconf automake bison flex prove':
    PROJECT_TOOL,
  'golangci-lint staticcheck clang-tidy doxygen pandoc pdflatex latexmk dot xcodebuild buf depcheck build pip-compile':
    PROJECT_TOOL,
  'pycodestyle pydocstyle pyflakes vulture radon cpplint cppcheck jdeps': PROJECT_TOOL,
  'json.tool': 'read write',
  cmake: {
    ...PROJECT_TOOL,
    options: { '-D -G -S': 'text', '-B': 'output' },
    when: { '-E': { unknown: 'it has file commands of its own' } },
  },
  'prettier eslint biome @biomejs:biome oxlint stylelint markdownlint rubocop gofmt goimports shfmt clang-format astyle':
    fixing('-w --write --fix -i -a -A'),
  'ruff black isort autopep8 rustfmt': {
    ...PROJECT_TOOL,
    inPlace: true,
    when: { '--check --diff': { inPlace: false } },
  },
  'venv virtualenv': { operands: 'create*', when: { '--clear': { operands: 'delete*', recursive: true } } },
  'make gmake': { ...taskRunner, implied: { recipe: 'Makefile' } },
  'just task rake rails ninja bazel gradle gradlew mvn mvnw ant sbt mix swift zig flutter dart cabal stack':
    taskRunner,
  cargo: {
    subcommands: {
      'add update fetch remove': INSTALLS,
      search: QUERIES,
      'install uninstall': { ...INSTALLS, tags: ['package_install', 'system_change'] },
      'publish yank owner login': PUBLISHES,
      // `cargo +nightly publish`
      '*': toolWith(
        { '--target-dir': 'output' },
        { 'publish yank': PUBLISHES, '^clean': emptying('--target-dir') },
      ),
    },
  },
  go: {
    subcommands: {
      'get install mod': INSTALLS,
      env: { when: { '-w': { tags: ['system_change'] } } },
      '*': {
        ...PROJECT_TOOL,
        options: { '-o -trace': 'output', '-exec -toolexec': 'shell' },
        when: { '*.*/*@*': FETCHES_TOOL },
      },
    },
  },
  dotnet: {
    subcommands: {
      'add restore': INSTALLS,
      'build test run clean format new list sln publish': PROJECT_TOOL,
    },
  },
  'prisma drizzle-kit alembic django-admin': {
    ...PROJECT_TOOL,
    when: {
      'reset drop downgrade flush --force-reset --accept-data-loss': { tags: ['data_loss'] },
      deploy: { tags: ['remote_change'] },
    },
  },
});
