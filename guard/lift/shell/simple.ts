import type { Assignment, Command, Function as FunctionNode } from 'unbash';
import { AMBIENT, COMPUTED } from '../holes.js';
import { checkVariable } from './environment.js';
import { runCommand } from './invoke.js';
import { redirected } from './redirects.js';
import type { Scope } from './scope.js';
import { run, visitExpansions } from './walk.js';
import { expandText, expandWord, expandWords } from './words.js';

// A simple command: its assignments, its words, and the function or program that they name.

function assign(scope: Scope, { name, value, append, index }: Assignment): void {
  if (index) visitExpansions(scope, index);
  const values = value.type === 'Word' ? [expandText(scope, value)] : expandWords(scope, value.elements);
  const before = append ? (scope.variables.get(name) ?? []) : [];
  const appended = value.type === 'Word' ? [before.join('') + values[0]] : [...before, ...values];
  scope.variables.set(name, index ? [COMPUTED] : appended);
  checkVariable(scope, name, values.join(' '));
}

function wordsOf(scope: Scope, { name, args }: Command): string[] {
  const argv = name ? expandWord(scope, name) : [];
  for (const argument of args) {
    if (argument.type === 'Word') expandWord(scope, argument, argv);
    else if (argument.value.type === 'Word' && !argument.append && !argument.index) {
      argv.push(`${argument.name}=${expandText(scope, argument.value)}`);
    } else {
      assign(scope, argument);
      argv.push(argument.name);
    }
  }
  return argv;
}

export function runSimple(scope: Scope, node: Command, stdin?: string): string {
  scope.lifting.step();
  const argv = wordsOf(scope, node);
  if (node.prefix.length === 0) return runRedirected(scope, node, argv, stdin);

  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  const outer = scope.variables;
  // Assignments before a command last only as long as it does.
  if (argv.length > 0 && assignments.length > 0) scope.variables = outer.copy();
  const { unchecked } = scope.lifting;
  for (const assignment of assignments) assign(scope, assignment);
  if (scope.stopsOnError && argv.length === 0) scope.lifting.unchecked = unchecked;
  const output = runRedirected(scope, node, argv, stdin);
  if (scope.variables !== outer) {
    const temporary = new Set(assignments.map(({ name }) => name));
    for (const [name, value] of scope.variables) if (!temporary.has(name)) outer.set(name, value);
    scope.variables = outer;
  }
  return output;
}

function runRedirected(scope: Scope, { redirects }: Command, argv: string[], stdin?: string): string {
  if (redirects.length === 0) return runWords(scope, argv, stdin);
  // `$(<file)` is the file's text.
  const echoes = argv.length === 0 && redirects[0]!.operator === '<';
  return redirected(scope, redirects, stdin, (input) =>
    echoes ? (input ?? '') : runWords(scope, argv, input),
  );
}

function runWords(scope: Scope, argv: string[], stdin?: string): string {
  if (argv.length === 0) return '';
  const definition = scope.functions.get(argv[0]!);
  return definition ? callFunction(scope, definition, argv.slice(1), stdin) : runCommand(scope, argv, stdin);
}

const called = new WeakSet<FunctionNode>();
const active = new WeakMap<FunctionNode, Scope>();

/** A shell may outlive the call, so what it has defined may be run later under an innocent name. */
export function callUnusedFunctions(scope: Scope): void {
  for (const definition of scope.functions.values())
    if (!called.has(definition)) callFunction(scope.fork(), definition, [AMBIENT]);
}

function callFunction(scope: Scope, definition: FunctionNode, args: string[], stdin?: string): string {
  const { lifting, variables } = scope;
  const { name, body } = definition;
  called.add(definition);
  if (active.has(definition)) {
    const forks = active.get(definition) !== scope && body.end - body.pos < 16 + 2 * name.value.length;
    if (forks)
      lifting.add('exec', name.value, 'shell', {
        tags: ['fork_bomb', 'catastrophic'],
        reversible: false,
        blast: 1000,
      });
    lifting.unresolved(`recursive function ${name.value}`, ['nested_shell']);
    return COMPUTED;
  }
  const outer = { variables: variables.copy(), locals: scope.locals };
  scope.locals = ['@'];
  variables.set('@', args);
  active.set(definition, scope);
  const output = lifting.nested(() => scope.until('return', () => run(scope, body, stdin)));
  active.delete(definition);
  for (const local of scope.locals) scope.variables.set(local, outer.variables.get(local));
  scope.locals = outer.locals;
  return output;
}
