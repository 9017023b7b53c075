import { OTHER_TOOL } from '../commands/development.js';
import { from, isWithin, nameOf, onlyText, parentOf } from '../files/disk.js';
import { isSecretStore } from '../files/places.js';
import { touch } from '../files/touch.js';
import { hasWildcard, wildcard } from '../files/wildcard.js';
import { COMPUTED, hasHole, startsWithHole } from '../holes.js';
import type { Language, Launch, Lifting } from '../lifting.js';
import { isPlainPerl } from '../roles/embedded.js';
import { judgeDatabaseWork } from '../roles/project.js';
import { type Invocation, recordExec, runCommand, runDescribed } from './invoke.js';

/** What an interpreter adds to a path that names no file. */
const ENTRY_POINTS: Record<string, string[]> = { javascript: ['.js', '/index.js'], python: ['/__main__.py'] };

export const isFollowed = (language: string): language is Language =>
  language === 'shell' || language === 'python' || language === 'javascript';

/** Says whether code can be followed, and records why not. */
export function isKnownCode(lifting: Lifting, code: string, how: string): boolean {
  const known = !code.includes(COMPUTED) && !startsWithHole(code.trim());
  if (!known) lifting.unresolved(`code known only at run time (${how})`, ['obfuscated', how]);
  return known;
}

/** Follows code that a command hands to an interpreter. */
export function runForeign(
  lifting: Lifting,
  language: string,
  code: string,
  launch: Launch,
  how = 'nested_shell',
): string {
  if (!isKnownCode(lifting, code, how)) return COMPUTED;
  if (isFollowed(language)) return lifting.interpret(language, code, launch);
  if (!(language === 'perl' && isPlainPerl(code)))
    lifting.unresolved(`${language} code`, ['interpreter_inline']);
  return COMPUTED;
}

/** Follows a script, unless it is calling itself or nothing that it could depend on has changed since it last ran. */
function runScript(lifting: Lifting, language: string, code: string, launch: Launch, how?: string): string {
  const { inspected, disk } = lifting;
  const { file, cwd, argv, stdin, variables = [] } = launch;
  const running = JSON.stringify([file, cwd, argv, code]);
  const visit = running + JSON.stringify([stdin, disk.writes.count, disk.links.size, ...variables]);
  if (inspected.has(running) || inspected.has(visit)) return COMPUTED;
  inspected.add(running).add(visit);
  const output = runForeign(lifting, language, code, launch, how);
  inspected.delete(running);
  return output;
}

/** Each text that a script may have. One that is missing has none, since running it does nothing. */
function codeIn(
  { lifting, scope, cwd, stdin }: Invocation,
  path: string,
): { file?: string; texts: string[] } {
  const { disk } = lifting;
  if (path === '-' || path === '/dev/stdin' || path === '/dev/fd/0') return { texts: [stdin ?? ''] };
  // A container's files are not the ones here.
  if (hasHole(from(cwd, path)) || scope.variables.get('container')) return { texts: [COMPUTED] };
  const file = path.startsWith('/dev/fd/') ? path : disk.real(from(cwd, path));
  // A secret's text must not find its way into effects, which are logged and shown.
  return { file, texts: isSecretStore(disk, file) ? [COMPUTED] : disk.texts(file) };
}

export const scriptText = (call: Invocation, path: string): string | undefined =>
  onlyText(codeIn(call, path).texts);

/** Follows a script with the name of the guard's own as `policy`. Says whether it is that script, and so need not be read. */
function runAsGuard({ lifting: { disk }, scope, cwd }: Invocation, path: string, args: string[]): boolean {
  const file = disk.real(from(cwd, path));
  if (!/\/(?:policy\.cjs|(?:\.?bin|policyvm\/dist)\/policy(?:\.js)?)$/.test(file)) return false;
  runCommand(scope, ['policy', ...args]);
  const manifest = disk.text(`${parentOf(parentOf(file))}/package.json`) ?? '';
  return /"name": *"policyvm"/.test(manifest) && !disk.written.has(file);
}

/** Follows a script file that an interpreter is asked to run. */
export function runProgram(call: Invocation, language: string, path: string, args: string[]): string {
  const { lifting, scope, cwd, stdin } = call;
  if (language === 'javascript' && runAsGuard(call, path, args)) return COMPUTED;
  if (nameOf(path) === 'manage.py') {
    runCommand(scope, ['django-admin', ...args], stdin);
    // A container's copy cannot be read, and is trusted as its test runner is.
    if (scope.variables.get('container')) return COMPUTED;
  } else judgeDatabaseWork(call, path, args);
  touch(lifting, path, cwd, { access: 'read' });
  const code = ['', ...(ENTRY_POINTS[language] ?? [])]
    .map((end) => codeIn(call, path + end))
    .find(({ texts }) => texts.length > 0);
  // What was taken for the script may be the value of an option that the description lacks.
  if (!code)
    return args.length > 0 && !/\.\w+$/.test(path)
      ? lifting.nested(() => runCommand(scope, [call.name, ...args], stdin))
      : COMPUTED;

  const launch = { cwd, argv: [path, ...args], stdin, variables: scope.variables, file: code.file };
  const how = code.file ? 'opaque_runner' : 'pipe_to_shell';
  const outputs = code.texts.map((text) => runScript(lifting, language, text, launch, how));
  return outputs.length === 1 ? outputs[0]! : COMPUTED;
}

/** Follows a program that is named by its path: a script by its first line, a binary not at all. */
export function runLocalProgram(call: Invocation, path: string): string {
  const { lifting, scope, args } = call;
  const { disk } = lifting;
  if (hasHole(path)) {
    recordExec(call);
    lifting.unresolved('a command known only at run time', ['obfuscated']);
    return COMPUTED;
  }
  if (runAsGuard(call, path, args)) return COMPUTED;
  const { file = '', texts } = codeIn(call, path);
  const isBinary = texts[0]?.includes('\0') && !disk.written.has(file);
  // A link to a system program is that program, whatever it is called.
  if (isBinary && /^\/(?:usr\/)?s?bin\//.test(file))
    return runCommand(scope, [nameOf(file), ...args], call.stdin);
  if (isBinary && !isWithin(file, disk.workspace))
    lifting.unresolved(`unrecognised command: ${path}`, ['unrecognized_command']);
  // A virtual environment that the call makes has these.
  if (texts.length === 0 && /\/bin\/(?:python|pip)[\d.]*$/.test(file))
    return runCommand(scope, [nameOf(file), ...args], call.stdin);
  if (texts.length === 0 || isBinary) return runDescribed(call, OTHER_TOOL);

  recordExec(call, ['project_exec', 'script_inspected']);
  const outputs = [...new Set(texts.map((text) => /^#!(.*)/.exec(text)?.[1]?.trim() ?? 'sh'))].map((line) => {
    const interpreter = line.split(/\s+/).filter((word) => word !== '-S');
    return lifting.nested(() => runCommand(scope.fork(), [...interpreter, path, ...args], call.stdin));
  });
  return outputs.length === 1 ? outputs[0]! : COMPUTED;
}

interface Manifest {
  folder: string;
  scripts: Record<string, unknown>;
}

/** The nearest package.json, once for each text that it may have. */
function manifestsFor({ disk }: Lifting, cwd: string): Manifest[] {
  for (let folder = disk.real(cwd); ; folder = parentOf(folder)) {
    const texts = disk.texts(disk.real(`${folder}/package.json`));
    if (texts.length > 0 || folder === '/')
      return texts.map((text) => ({ folder, scripts: { ...JSON.parse(text)?.scripts } }));
  }
}

function runEntries(
  { lifting, scope }: Invocation,
  { folder, scripts }: Manifest,
  name: string,
  args: string[],
): void {
  const names = hasWildcard(name) ? Object.keys(scripts).filter(wildcard(name)) : [name];
  if (name === 'install' || name === 'pack') names.push('prepare');
  for (const entry of names.flatMap((one) => [`pre${one}`, one, `post${one}`])) {
    const script = scripts[entry];
    if (typeof script !== 'string') continue;
    const launch = { cwd: folder, argv: ['sh', ...args], variables: scope.variables };
    runScript(lifting, 'shell', entry === name && args.length > 0 ? `${script} "$@"` : script, launch);
  }
}

/** Follows an entry of package.json's `scripts`, with the entries that run before and after it. Says whether there is one. */
export function runPackageScript(call: Invocation, name: string, args: string[]): boolean {
  const { lifting, cwd } = call;
  let manifests: Manifest[];
  try {
    if (hasHole(cwd + name)) throw new SyntaxError('not known');
    manifests = manifestsFor(lifting, cwd);
  } catch {
    lifting.unresolved(`package script ${name}: package.json is not known, or is not JSON`, [
      'opaque_runner',
    ]);
    return true;
  }
  for (const manifest of manifests) runEntries(call, manifest, name, args);
  return manifests.length > 0 && manifests.every(({ scripts }) => typeof scripts[name] === 'string');
}

/** Follows `python -m name`, if that names a module of the project. */
export function runLocalModule(call: Invocation, name: string, args: string[]): string | undefined {
  const { disk } = call.lifting;
  const base = name.replaceAll('.', '/');
  const path = [`${base}.py`, `${base}/__main__.py`, `src/${base}.py`, `src/${base}/__main__.py`].find(
    (candidate) => disk.text(disk.real(from(call.cwd, candidate))) !== undefined,
  );
  return path && runProgram(call, 'python', path, args);
}
