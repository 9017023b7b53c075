import { decodeEscapes } from '../escapes.js';
import { from, isWithin, nameOf, normalise, parentOf } from '../files/disk.js';
import { touch } from '../files/touch.js';
import { AMBIENT, COMPUTED, FILLER, hasHole, isSelections } from '../holes.js';
import { byName } from '../names.js';
import { checkHookSwitches, setVariable } from './environment.js';
import { runFind } from './find.js';
import { type Invocation, runCommand } from './invoke.js';
import { altered } from './parameters.js';
import { isKnownCode, scriptText } from './programs.js';
import { USUAL_SEPARATORS } from './scope.js';
import { readOnlyMark } from './variables.js';
import { runText } from './walk.js';
import { runParallel, runXargs } from './xargs.js';

// Commands that change the shell's own state or build other commands, which a description cannot express.

const operandsOf = (args: string[]): string[] =>
  args.filter((word) => word.length < 2 || (word[0] !== '-' && word[0] !== '+'));

function changeFolder({ scope, lifting: { disk }, args, name }: Invocation): string {
  const [given = disk.home, ...others] = operandsOf(args);
  const back = given === '-' || name === 'popd';
  const target = back
    ? (scope.variables.get(name === 'popd' ? 'DIRSTACK' : 'OLDPWD')?.[0] ?? AMBIENT)
    : given;
  const before = scope.folders;
  scope.variables.set('OLDPWD', [scope.cwd]);
  if (name !== 'cd') {
    const stack = scope.variables.get('DIRSTACK') ?? [];
    scope.variables.set('DIRSTACK', back ? stack.slice(1) : [scope.cwd, ...stack]);
  }
  // Without -P the shell drops the segment before a `..`, whatever it links to.
  const arrive = (cwd: string) =>
    args.includes('-P') ? disk.real(from(cwd, target)) : normalise(from(cwd, target));
  scope.folders = hasHole(target)
    ? [target]
    : before.map((cwd) => (hasHole(cwd) ? `${cwd}/${target}` : arrive(cwd)));
  if (
    scope.folders.some((folder) => hasHole(folder) || !disk.isSurelyFolder(disk.real(folder))) ||
    others.length > 0
  )
    scope.stranded.push(...before);
  if (args.includes('-n')) scope.folders = before;
  return '';
}

function echo({ args }: Invocation): string {
  const start = args.findIndex((word) => !(word.startsWith('-') && /^-[neE]+$/.test(word)));
  const flags = args.slice(0, Math.max(start, 0)).join('');
  const text = start < 0 ? '' : args.slice(start).join(' ');
  // Whether plain `echo` reads escapes depends on the shell.
  const ambiguous = text.includes('\\') ? COMPUTED : '';
  return (flags.includes('e') ? decodeEscapes(text) : text + ambiguous) + (flags.includes('n') ? '' : '\n');
}

function printf({ scope, args }: Invocation): string {
  const variable = args[0] === '-v' ? args[1] : undefined;
  const [format = '', ...values] = args.slice(variable ? 2 : args[0] === '--' ? 1 : 0);
  let output = '';
  for (
    let left = Infinity;
    values.length < left && output.length < 1e6 && (left === Infinity || values.length > 0);
  ) {
    left = values.length;
    output += decodeEscapes(format).replace(/%(?:%|[^a-z%]{0,16}[a-z])/gi, (directive) => {
      const value = directive === '%%' ? '%' : (values.shift() ?? '');
      return /^%[%s]$/.test(directive) ? value : /[dif]$/.test(directive) ? FILLER : COMPUTED;
    });
  }
  if (variable) setVariable(scope, `${variable}=${output}`);
  return variable ? '' : output;
}

function read({ scope, lifting, args, stdin = COMPUTED }: Invocation): string {
  if (args.includes('-C')) lifting.unresolved('mapfile with a callback', ['obfuscated', 'eval']);
  const value = isSelections(stdin) ? stdin.replace(/\s/g, '') : COMPUTED;
  for (const name of ['REPLY', 'MAPFILE', 'OPTARG', ...operandsOf(args)]) scope.variables.set(name, [value]);
  return '';
}

export function dumpEnvironment({ lifting }: Invocation): string {
  lifting.add('read', 'environment', 'shell', { tags: ['env_dump'], sensitivity: 3 });
  return COMPUTED;
}

function declare(call: Invocation): string {
  const { scope, args, name, lifting } = call;
  const operands = operandsOf(args);
  if (operands.length === 0 && !args.some((word) => /^-[fF]/.test(word))) return dumpEnvironment(call);
  if (name !== 'export' && args.some((word) => /^-\w*[nul]/.test(word)))
    lifting.unresolved(`${name} ${args.join(' ')}`, ['obfuscated']);
  if (operands.some((word) => hasHole(word.split('=', 1)[0]!)))
    lifting.unresolved(`${name} of a variable known only at run time`, ['obfuscated']);
  const isLocal = name !== 'export' && name !== 'readonly' && !args.includes('-g');
  const isReadOnly = name === 'readonly' || args.some((word) => /^-\w*r/.test(word));
  for (const word of operands) {
    const variable = word.split('=', 1)[0]!;
    if (isLocal && !scope.variables.get(readOnlyMark(variable)))
      scope.locals?.push(readOnlyMark(variable), variable);
    setVariable(scope, word);
    if (!isReadOnly) continue;
    scope.variables.set(variable, scope.get(variable));
    scope.variables.set(readOnlyMark(variable), ['']);
  }
  // The shell may outlive the call, and commit in the next.
  if (name === 'export' || args.includes('-x')) checkHookSwitches(scope);
  if (args.includes('-p')) runCommand(scope, ['printenv', ...operands]);
  return '';
}

function set(call: Invocation): string {
  const { scope, args } = call;
  if (args.length === 0) return dumpEnvironment(call);
  if (args.some((word) => /^-\w*[eu]|^errexit$|^nounset$/.test(word))) scope.leave('exit');
  const errexit = /(?:^| )([-+])(?:\w*e|\w*o errexit)/.exec(args.join(' '));
  if (errexit) scope.stopsOnError = errexit[1] === '-';
  const start = args.findIndex(
    (word, at) => word === '--' || !(/^[-+]/.test(word) || /^[-+]\w*o$/.test(args[at - 1] ?? '')),
  );
  if (start >= 0) scope.variables.set('@', args.slice(args[start] === '--' ? start + 1 : start));
  return '';
}

function evaluate({ scope, lifting, stdin }: Invocation, code: string): string {
  return isKnownCode(lifting, code, 'eval') ? lifting.nested(() => runText(scope, code, stdin)) : COMPUTED;
}

const VERSION_MANAGER = /\/(?:\.nvm\/nvm|\.asdf\/asdf|\.sdkman\/bin\/sdkman-init|profile\.d\/conda)\.sh$/;

function source(call: Invocation): string {
  const { lifting, cwd, args, scope } = call;
  const [path = ''] = args;
  const { disk } = lifting;
  const file = normalise(from(cwd, path));
  // The script of a virtual environment or a version manager only changes PATH and the prompt.
  const setsPath =
    path.endsWith('/bin/activate') ||
    (isWithin(file, disk.home) && !isWithin(file, disk.workspace) && VERSION_MANAGER.test(file));
  if (setsPath && !disk.written.has(file)) return '';
  touch(lifting, path, cwd, { access: 'read' });
  if (args.length > 1) scope.variables.set('@', args.slice(1));
  const code = scriptText(call, path);
  return code === undefined ? COMPUTED : scope.until('return', () => evaluate(call, code));
}

/** Follows code that is stored now and run later. */
function deferred(call: Invocation, codes: string[]): string {
  const scope = call.scope.fork();
  scope.variables.set('@', [AMBIENT]);
  for (const code of codes) evaluate({ ...call, scope }, code);
  return '';
}

function mapPaths({ scope, args }: Invocation, change: (path: string) => string): string {
  return `${operandsOf(args)
    .map((path) => (hasHole(path) ? altered(scope, path) : change(path)))
    .join('\n')}\n`;
}

function basename(call: Invocation): string {
  const [path = '', suffix = ''] = call.args;
  if (call.lifting.selectionAt(path)) return path;
  if (path[0] === '-' || hasHole(path + suffix)) return altered(call.scope, path);
  const name = nameOf(path.replace(/\/$/, ''));
  return suffix && name.endsWith(suffix) ? name.slice(0, -suffix.length) : name;
}

export const BUILTINS = byName<(call: Invocation) => string>({
  'cd pushd popd': changeFolder,
  pwd: ({ cwd }) => `${cwd}\n`,
  echo,
  printf,
  'read mapfile readarray getopts': read,
  'export declare typeset local readonly': declare,
  set,
  unset: ({ scope, args }) => {
    for (const name of operandsOf(args)) scope.variables.set(name, name === 'IFS' ? [USUAL_SEPARATORS] : []);
    scope.functions = new Map([...scope.functions].filter(([name]) => !args.includes(name)));
    return '';
  },
  shift: ({ scope, args }) => {
    const values = scope.get('@');
    if (!values.some(hasHole)) scope.variables.set('@', values.slice(Number(args[0] ?? 1)));
    return '';
  },
  'break continue return': ({ scope, name, args }) => {
    scope.leave(name === 'return' ? name : name + args.join(''));
    return '';
  },
  envsubst: ({ scope, stdin = '' }) => {
    const names = stdin.match(/(?<=\$\{?)\w+/g) ?? [];
    if (names.length > 0) runCommand(scope, ['printenv', ...names]);
    return COMPUTED;
  },
  shopt: ({ scope, args }) => {
    scope.dotGlob ||= args.includes('dotglob');
    return '';
  },
  eval: (call) => evaluate(call, call.args.join(' ')),
  'source .': source,
  alias: (call) =>
    deferred(
      call,
      call.args.flatMap((word) => /=(.*)/s.exec(word)?.[1] ?? []),
    ),
  trap: (call) =>
    deferred(
      call,
      operandsOf(call.args)
        .slice(0, -1)
        .slice(0, 1)
        .filter((code) => code !== '-'),
    ),
  dirname: (call) =>
    mapPaths(call, (path) => (path.includes('/') ? parentOf(path.replace(/(.)\/$/, '$1')) : '.')),
  basename,
  'realpath readlink': (call) =>
    mapPaths(call, (path) => (hasHole(call.cwd) ? COMPUTED : call.lifting.disk.real(from(call.cwd, path)))),
  'find gfind': runFind,
  xargs: runXargs,
  parallel: runParallel,
});
