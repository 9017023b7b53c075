import type { CommandDescription } from '../commands/description.js';
import { OTHER_TOOL } from '../commands/development.js';
import { describe } from '../commands/index.js';
import { plainEffect } from '../effects.js';
import { from, isWithin, nameOf } from '../files/disk.js';
import { COMPUTED, hasHole, SECRET, show } from '../holes.js';
import type { Lifting } from '../lifting.js';
import { byName, setOf } from '../names.js';
import { perform } from '../roles/index.js';
import { readArguments } from './arguments.js';
import { BUILTINS } from './builtins.js';
import { checkHookSwitches, checkSubscript } from './environment.js';
import { runLocalProgram } from './programs.js';
import type { Scope } from './scope.js';

/** One simple command, run in one folder. */
export interface Invocation {
  lifting: Lifting;
  scope: Scope;
  cwd: string;
  /** The program, without its folder. */
  name: string;
  args: string[];
  stdin?: string;
}

const IRREVERSIBLE = setOf(
  'git_destructive history_rewrite system_change remote_change data_loss publish process_kill catastrophic',
);
const SWEEPING = setOf('git_destructive history_rewrite data_loss');
/** These look at a variable, or pass it on, without showing it. */
const DISCREET = setOf('test [ : export local declare readonly env psql pg_dump');
/** These must run once, however many folders the shell may be in. */
const CHANGES_SHELL = setOf('cd pushd popd shift eval source .');
const INSTALLED =
  /^\/(?:usr|s?bin|opt|snap|nix|Applications|Library)\/|(?:^|\/)(?:\.bin|\.?venv\/bin|vendor\/bin|\.(?:local|cargo|bun)\/bin)\/[^/]+$|^\.\/(?:gradlew|mvnw|configure|artisan)$|^(?:\.\/)?bin\/(?:rails|rake|rspec|rubocop|bundle|console)$/;

/** Records the command itself, apart from what it does. */
export function recordExec(
  { lifting, name, args }: Pick<Invocation, 'lifting' | 'name' | 'args'>,
  tags: string[] = [],
): void {
  const words = [name, ...args];
  const line = words.join(' ');
  const text = show(line);
  const argv = text === line ? words : words.map(show);
  lifting.commands.push({ name: argv[0]!, argv, text });
  const effect = plainEffect('exec', text, 'shell', tags);
  effect.argv = argv;
  if (tags.some((tag) => IRREVERSIBLE.has(tag))) {
    effect.reversible = false;
    effect.blast = tags.includes('catastrophic') ? 1000 : tags.some((tag) => SWEEPING.has(tag)) ? 100 : 1;
  } else if (tags.includes('project_exec')) effect.reversible = null;
  lifting.effects.keep(effect);
  if (tags.includes('guard_control')) {
    lifting.add('write', text, 'internal', {
      tags: ['guard_control', 'agent_config'],
      sensitivity: 2,
      reversible: false,
    });
  }
}

const holdsSecretVariable = (text: string): boolean => text.includes(SECRET);

function noteSecretVariables({ lifting, name, args, stdin = '' }: Invocation): void {
  if (!(args.some(holdsSecretVariable) || holdsSecretVariable(stdin)) || DISCREET.has(name)) return;
  const uses = [stdin, ...args].filter(holdsSecretVariable);
  // Signing a request is what a credential is for, which is not to say that this host should get it.
  const signs = uses.every((word) => /^(?:authorization|[\w-]*(?:key|token)): /i.test(word));
  lifting.add('read', 'environment', 'shell', { tags: ['secret_variable'], sensitivity: signs ? 1 : 3 });
}

function checkVariableNames({ scope, name, args }: Invocation): void {
  for (const word of args) checkSubscript(scope, name === 'let' ? word : word.split('=', 1)[0]!);
}

const RUNS_HOOKS = /^(?:commit|push|pull|merge|rebase|am|cherry-pick|revert)$/;

/** What some commands can do besides what they are described as doing. */
const PRECAUTIONS = byName<(call: Invocation) => void>({
  'let read unset declare typeset local': checkVariableNames,
  'test [': (call) => {
    checkVariableNames(call);
    call.lifting.check(call.args);
  },
  git: ({ scope, args }) =>
    scope.variables.size > 0 && args.some((word) => RUNS_HOOKS.test(word)) && checkHookSwitches(scope),
  'exit exec': ({ scope }) => scope.leave('exit'),
  printf: (call) => call.args[0] === '-v' && checkVariableNames(call),
  'set shopt setopt env sh bash dash ash zsh ksh': ({ lifting, args }) => {
    if (args.some((word) => /^-\w*C|noclobber/.test(word))) lifting.disk.writes.mayFail = true;
  },
});

/** The file that a bare name stands for, if the call has put one of its own on the PATH. */
function onPath({ lifting: { disk }, scope, cwd, name }: Invocation): string | undefined {
  return scope.variables
    .get('PATH')?.[0]
    ?.split(':')
    .filter((folder) => !hasHole(folder))
    .map((folder) => from(cwd, `${folder || '.'}/${name}`))
    .find((path) => !INSTALLED.test(path) && disk.text(disk.real(path)) !== undefined);
}

export function runDescribed(call: Invocation, description: CommandDescription | string): string {
  return perform(call, readArguments(call.args, description));
}

function invoke(call: Invocation, program: string): string {
  const { lifting, cwd, name, args } = call;
  const { disk } = lifting;
  noteSecretVariables(call);
  PRECAUTIONS.get(name)?.(call);
  const path = program.includes('/') ? program : onPath(call);
  if (
    hasHole(program) ||
    (path && (!INSTALLED.test(path) || path.includes('/../') || disk.written.has(disk.real(from(cwd, path)))))
  ) {
    return runLocalProgram(call, path ?? program);
  }

  // A program of that name cannot change the shell.
  const builtin = path && CHANGES_SHELL.has(name) ? undefined : BUILTINS.get(name);
  if (builtin) {
    recordExec(call, ['builtin']);
    return builtin(call);
  }
  const description = describe(name, lifting.options.commands);
  if (args.length === 1 && (args[0] === '--version' || args[0] === '--help'))
    return runDescribed(call, 'text');
  if (description !== undefined) return runDescribed(call, description);

  const installed = path
    ? isWithin(from(cwd, path), disk.workspace)
    : disk.kind(disk.real(`${disk.workspace}/node_modules/.bin/${name}`)) === 'file';
  if (installed) return runDescribed(call, OTHER_TOOL);
  recordExec(call);
  lifting.unresolved(`unrecognised command: ${name}`, ['unrecognized_command']);
  return COMPUTED;
}

const isCapitalised = (name: string): boolean => name.charAt(0) <= 'Z' && /^[A-Z][A-Za-z]+$/.test(name);

/** Follows a command whose words are already expanded, in each folder that the shell may be in. */
export function runCommand(scope: Scope, argv: string[], stdin?: string): string {
  const program = argv[0] ?? '';
  const args = argv.slice(1);
  const { lifting, folders } = scope;
  // Each operand is weighed against the others, so a long command costs more than its share.
  lifting.step(1 + (args.length * args.length) / 1024);
  // File systems that ignore case find `RM` too.
  const spelled = nameOf(program);
  const name =
    isCapitalised(spelled) && !describe(spelled, lifting.options.commands) ? spelled.toLowerCase() : spelled;
  if (folders.length === 1 || CHANGES_SHELL.has(name))
    return invoke({ lifting, scope, cwd: scope.cwd, name, args, stdin }, program);
  const outputs = folders.map((cwd) => invoke({ lifting, scope, cwd, name, args, stdin }, program));
  return outputs.every((output) => output === outputs[0]) ? outputs[0]! : COMPUTED;
}
