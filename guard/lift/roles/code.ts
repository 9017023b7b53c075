import { from, isWithin } from '../files/disk.js';
import { AMBIENT, COMPUTED, hasHole, SECRET } from '../holes.js';
import { dumpEnvironment } from '../shell/builtins.js';
import { checkVariable, setVariable } from '../shell/environment.js';
import { runFreshCode } from '../shell/fresh-code.js';
import { runCommand } from '../shell/invoke.js';
import { runForeign, runLocalModule, runPackageScript, runProgram } from '../shell/programs.js';
import { type Call, type Roles, valuesOf } from './call.js';
import { readAwk, readSed, readSql } from './embedded.js';
import { mention, scriptAt } from './files.js';
import { printed } from './output.js';
import { judgeTask } from './project.js';
import { addedCredential } from './substitution.js';

function runWrapped(call: Call, first: string): string {
  const { lifting, scope, cwd, name, stdin } = call;
  const sameShell = /^(?:command|builtin|time)$/.test(name);
  const inner = sameShell ? scope : scope.fork();
  if (!sameShell) inner.folders = [cwd];
  if (call.description.tags?.includes('container')) {
    inner.folders = [AMBIENT];
    inner.variables.set('container', [name]);
  }
  const argv = [first, ...call.rest];
  while (argv.length > 0 && (argv[0] === '-' || setVariable(inner, argv[0]!))) argv.shift();
  if (argv.length === 0) return name === 'env' ? dumpEnvironment(call) : '';
  return lifting.nested(() => runCommand(inner, argv, stdin));
}

/** `fd -x` runs a command on what it would print. */
function runForEach(call: Call, program: string): string {
  const { lifting, rest } = call;
  if (rest.slice(0, -1).includes(';'))
    lifting.unresolved(`${call.name} with arguments after its command`, ['opaque_runner']);
  const given = [program, ...rest].filter((word) => word !== ';');
  const words = given.some((word) => /\{[./]*\}/.test(word)) ? given : [...given, '{}'];
  for (const found of printed(call).trim().split('\n')) {
    const [first, ...others] = words.map((word) =>
      word.replaceAll('{}', found).replace(/\{[./]+\}/g, COMPUTED),
    );
    runWrapped({ ...call, rest: others }, first!);
  }
  return COMPUTED;
}

function runShell({ lifting, cwd, scope, stdin }: Call, text: string): string {
  return runForeign(lifting, 'shell', text, { cwd, stdin, variables: scope.variables });
}

/** Follows code in the command's own language, given as an argument or, when `piped`, as its input. */
export function runCode(call: Call, code: string, piped = false): string {
  const { lifting, cwd, scope, rest, description } = call;
  const { language = 'shell' } = description;
  const own = [...valuesOf(call, 'text'), ...rest];
  const argv = language === 'shell' && own.length > 0 && !piped ? own : [call.name, ...own];
  const launch = { cwd, argv, stdin: piped ? undefined : call.stdin, variables: scope.variables };
  return runForeign(lifting, language, code, launch, piped ? 'pipe_to_shell' : undefined);
}

/** What `npx` and `uv run` are given: a script, or a tool with perhaps a version. */
function runPackageBinary(call: Call, name: string): string {
  if (name.endsWith('.py')) return runProgram(call, 'python', name, call.rest);
  if (/\.[cm]?[jt]sx?$/.test(name)) return runProgram(call, 'javascript', name, call.rest);
  const tool = name.replace(/^npm:|(?<=.)@[\w.^~*<>=-]+$/g, '');
  // A scoped package or a repository must not be taken for a local path.
  return runWrapped(call, /^(?:[./]|node_modules\/)/.test(tool) ? tool : tool.replaceAll('/', ':'));
}

function runScriptEntry(call: Call, name: string): void {
  const args = [...valuesOf(call, 'argument'), ...call.rest].filter((word) => word !== '--');
  // The entry may be in another package of the workspace, or have a default.
  if (runPackageScript(call, name, args) || name === 'install') return;
  runFreshCode(call);
  judgeTask(call, name);
}

/** Yarn, pnpm and Bun fall back on an installed tool when there is no script of that name. */
function runTask(call: Call, name: string): string | undefined {
  if (runPackageScript(call, name, call.rest)) return undefined;
  judgeTask(call, name);
  return runPackageBinary(call, /[./]/.test(name) || hasHole(name) ? name : `node_modules/.bin/${name}`);
}

/** The project's own recipes are trusted, as its tests are; those that the call brings along are not. */
function checkRecipes(call: Call, path: string): void {
  const { lifting, cwd, name } = call;
  if (path !== 'Makefile') mention(call, path);
  const { disk } = lifting;
  const file = disk.real(from(cwd, path));
  const isForeign = path !== 'Makefile' && (path === '-' || hasHole(file) || !isWithin(file, disk.workspace));
  if (isForeign || disk.written.has(file)) {
    lifting.unresolved(`${name} with recipes from ${path}`, ['opaque_runner']);
  }
}

/** What a filter prints is not known, but holds any credential that its script adds. */
const filtering = (read?: (call: Call, script: string) => void) => (call: Call, script: string) => {
  read?.(call, script);
  const added = script.length >= 20 && addedCredential(call);
  return added && COMPUTED + added;
};

export const CODE_ROLES: Roles = {
  command: runWrapped,
  'for-each': runForEach,
  shell: runShell,
  line: (call, word) => {
    const words = valuesOf(call, 'line');
    return words[0] === word && runShell(call, [...words, ...call.rest].join(' '));
  },
  code: (call, code) => runCode(call, code),
  program: (call, path) => runProgram(call, call.description.language ?? 'shell', path, call.rest),
  preload: (call, name) =>
    /^[./]|^(?:data|file):/.test(name) &&
    (name.includes(':')
      ? runForeign(call.lifting, 'preloaded', name, call)
      : runProgram(call, 'javascript', name, [])),
  module: (call, name) => runLocalModule(call, name, call.rest) ?? runWrapped(call, name),
  'package-script': runScriptEntry,
  'package-binary': runPackageBinary,
  task: runTask,
  recipe: checkRecipes,
  perl: ({ lifting, cwd }, code) => runForeign(lifting, 'perl', code, { cwd }),
  awk: filtering(readAwk),
  sed: filtering(readSed),
  filter: filtering(),
  'awk-file': (call, path) => readAwk(call, scriptAt(call, path)),
  'sed-file': (call, path) => readSed(call, scriptAt(call, path)),
  sql: (call, text) => readSql(call, text === '-' ? (call.stdin ?? '') : text),
  variable: ({ scope }, name) => {
    // A container's values cannot be seen from here, and a database's address usually holds its password.
    const isSecret = hasHole(name) || (scope.variables.get('container') && /_(?:UR[LI]|DSN)$/.test(name));
    const [value = ''] = name.includes('=') ? [] : isSecret ? [SECRET] : scope.get(name);
    return value === SECRET ? runCommand(scope, ['echo', value]) : value;
  },
  setting: ({ scope }, setting) => {
    const [, name, value] = /^([^= ]*)[= ]?(.*)$/s.exec(setting)!;
    checkVariable(scope, name!, value!);
  },
};
