import {
  type AndOr,
  type Assignment,
  type Command,
  type For,
  type Function as FunctionNode,
  forEachChild,
  type ParsedScript,
  type Pipeline,
  parse,
  type Select,
  type SyntaxNode,
} from 'unbash';
import { AMBIENT, COMPUTED, FILLER, hasHole, isSelections } from '../holes.js';
import type { Interpreter } from '../lifting.js';
import { LIMITS, LimitError } from '../limits.js';
import { checkSubscript, checkVariable, isHarmlessEnvironmentSearch } from './environment.js';
import { runCommand } from './invoke.js';
import { redirected } from './redirects.js';
import { Scope } from './scope.js';
import { expandText, expandWord, expandWords } from './words.js';

// Each function here follows a piece of syntax, given its standard input, and returns what it prints.

export const interpret: Interpreter = (lifting, source, launch) => {
  const scope = Scope.start(lifting, launch);
  const output = runText(scope, source, launch.stdin);
  // A shell may outlive the call, so what it has defined may be run later under an innocent name.
  if (!launch.file && scope.functions.size > 0)
    for (const definition of scope.functions.values())
      if (!called.has(definition)) callFunction(scope.fork(), definition, [AMBIENT]);
  return output;
};

/** Runs shell text in the current shell, as `eval` and `source` do. */
export function runText(scope: Scope, source: string, stdin?: string): string {
  // The parser may read the rest of the text again at each substitution, and cannot be stopped meanwhile.
  if (source.length > 10_000 && source.split(/[$<>]\(/).length * source.length > LIMITS.rescanned)
    throw new LimitError('too many substitutions for so long a script');
  if (!source.includes('\r\n')) return runScript(scope, parse(source), stdin);
  // A script saved with carriage returns is meant without them. Bash keeps them, which may move the end of a line or a heredoc.
  if (/\\\r|<</.test(source)) runScript(scope.fork(), parse(source), stdin);
  return runScript(scope, parse(source.replaceAll('\r\n', '\n')), stdin);
}

export function runScript(scope: Scope, script: ParsedScript | undefined, stdin?: string): string {
  // A redirection without a file hides nothing: the rest of the line is still followed, and the shell refuses it.
  const problem = script
    ? script.errors?.find(({ message }) => message !== 'expected redirect target')?.message
    : 'nested too deeply';
  if (problem) scope.lifting.unresolved(`shell syntax: ${problem}`, ['unparseable']);
  if (!script) return COMPUTED;
  const { writes } = scope.lifting.disk;
  const before = writes.count;
  const output = runAll(scope, script.commands, stdin);
  writes.doubtSince(before);
  return output;
}

function runAll(scope: Scope, nodes: readonly SyntaxNode[], stdin?: string): string {
  let output = '';
  for (const node of nodes) output = joined(output, run(scope, node, stdin));
  return output;
}

const joined = (first: string, second: string): string =>
  first.length + second.length > LIMITS.scriptSize ? COMPUTED : first + second;

function run(scope: Scope, node: SyntaxNode, stdin?: string): string {
  switch (node.type) {
    case 'Statement': {
      const output = node.background
        ? runBehind(scope, node.command, stdin)
        : run(scope, node.command, stdin);
      if (scope.stranded.length > 0) scope.mayBeIn(scope.stranded.splice(0));
      return output;
    }
    case 'Command':
      return runSimple(scope, node, stdin);
    case 'Pipeline':
      return runPipeline(scope, node, stdin);
    case 'AndOr':
      return runChain(scope, node, stdin);
    case 'CompoundList':
      return runAll(scope, node.commands, stdin);
    case 'BraceGroup':
      return run(scope, node.body, stdin);
    case 'Subshell':
    case 'Coproc':
      return runApart(scope, node.body, stdin);
    case 'Redirected':
      return redirected(scope, node.redirects, stdin, (input) => run(scope, node.command, input));
    case 'If':
      run(scope, node.clause, stdin);
      return runBranches(scope, [node.then, ...node.elif, ...(node.else ? [node.else] : [])], stdin);
    case 'Elif':
      return runAll(scope, [node.clause, node.then], stdin);
    case 'Case':
      for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)])
        expandText(scope, word);
      return runBranches(
        scope,
        node.items.map(({ body }) => body),
        stdin,
      );
    case 'For':
    case 'Select':
      return scope.until('break', () => runFor(scope, node, stdin));
    case 'While':
      return repeat(scope, () => runAll(scope, [node.clause, node.body], stdin));
    case 'ArithmeticFor':
      for (const part of [node.initialize, node.test, node.update]) if (part) visitExpansions(scope, part);
      return repeat(scope, () => run(scope, node.body, stdin));
    case 'Function':
      scope.functions = new Map(scope.functions).set(node.name.value, node);
      return '';
    default:
      visitExpansions(scope, node);
      return '';
  }
}

/** Follows a subshell. It may exit early or run beside what follows, so what it writes is not sure to be there. */
function runApart(scope: Scope, node: SyntaxNode, stdin?: string): string {
  const { writes } = scope.lifting.disk;
  const before = writes.count;
  const output = run(scope.fork(), node, stdin);
  writes.doubtSince(before);
  return output;
}

/** A job in the background may also meet what is written after it has started. */
function runBehind(scope: Scope, node: SyntaxNode, stdin?: string): string {
  const start = scope.fork();
  const output = runApart(scope, node, stdin);
  const { disk, jobs } = scope.lifting;
  const seen = disk.writes.count;
  jobs.push(() => disk.writes.count > seen && runApart(start, node, stdin));
  return output;
}

/** Follows the substitutions inside tests, arithmetic and patterns. */
export function visitExpansions(scope: Scope, node: SyntaxNode): void {
  scope.lifting.checkTime();
  if (
    node.type === 'ArithmeticBinary' &&
    node.left.type === 'ArithmeticWord' &&
    /^[-+*/%]?=$/.test(node.operator)
  ) {
    scope.variables.set(node.left.value, [FILLER]);
  }
  if (node.type === 'ArithmeticWord')
    checkSubscript(scope, scope.variables.get(node.value.replace('$', ''))?.[0] ?? '');
  if (node.type === 'Word' && node.text[0] === "'") checkSubscript(scope, node.value);
  if (node.type === 'Script') runScript(scope.fork(), node);
  else forEachChild(node, (child) => visitExpansions(scope, child));
}

function runPipeline(scope: Scope, { commands }: Pipeline, stdin?: string): string {
  if (commands.length === 1) return run(scope, commands[0]!, stdin);
  const skipsDump = isHarmlessEnvironmentSearch(scope, commands);
  let text = skipsDump ? COMPUTED : stdin;
  for (let at = skipsDump ? 1 : 0; at < commands.length; at++) text = runApart(scope, commands[at]!, text);
  return text ?? '';
}

/** Of several possible outputs, one can be judged only if it is the only one, or if all are files. */
function eitherOf(outputs: string[]): string {
  const distinct = [...new Set(outputs)].filter(Boolean);
  return distinct.length <= 1 || isSelections(distinct.join('')) ? distinct.join('') : COMPUTED;
}

function runChain(scope: Scope, { commands, operators }: AndOr, stdin?: string): string {
  const { writes } = scope.lifting.disk;
  let output = run(scope, commands[0]!, stdin);
  const written = writes.count;
  const stops: string[] = [];
  scope.perhaps(() => {
    for (const [index, operator] of operators.entries()) {
      const command = commands[index + 1]!;
      stops.push(...scope.folders);
      if (operator === '&&') output = joined(output, run(scope, command, stdin));
      else {
        writes.doubtSince(written);
        scope.mayBeIn([...stops, ...scope.stranded]);
        output = eitherOf([output, runBranches(scope, [command], stdin)]);
      }
    }
  });
  scope.mayBeIn(stops);
  return output;
}

function runBranches(scope: Scope, branches: SyntaxNode[], stdin?: string): string {
  const outputs: string[] = [];
  for (const branch of branches) scope.perhaps(() => outputs.push(run(scope, branch, stdin)));
  return eitherOf(outputs);
}

/** A second turn sees what the first one wrote, and as unknown whatever else it changed. It stands for all later turns. */
function repeat(scope: Scope, turn: () => string): string {
  scope.lifting.step();
  const outputs: string[] = [];
  const whole = () => scope.until('break', () => scope.until('continue', turn));
  const once = () => scope.perhaps(() => outputs.push(whole()));
  const { writes } = scope.lifting.disk;
  const before = writes.count;
  if (once() || writes.count > before) once();
  return eitherOf(outputs);
}

function runFor(scope: Scope, { name, wordlist, body }: For | Select, stdin?: string): string {
  const values = wordlist ? expandWords(scope, wordlist) : scope.get('@');
  if (values.length > LIMITS.expansion) throw new LimitError(`a loop of more than ${LIMITS.expansion} turns`);
  let output = '';
  for (const value of values) {
    const turn = () => {
      scope.lifting.step();
      scope.variables.set(name.value, [value]);
      return scope.until('continue', () => run(scope, body, stdin));
    };
    output = joined(output, hasHole(value) || value.includes(FILLER) ? repeat(scope, turn) : turn());
  }
  return output;
}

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

function runSimple(scope: Scope, node: Command, stdin?: string): string {
  scope.lifting.step();
  const argv = wordsOf(scope, node);
  if (node.prefix.length === 0) return runRedirected(scope, node, argv, stdin);

  const assignments = node.prefix.filter((item) => item.type === 'Assignment');
  const outer = scope.variables;
  // Assignments before a command last only as long as it does.
  if (argv.length > 0 && assignments.length > 0) scope.variables = outer.copy();
  for (const assignment of assignments) assign(scope, assignment);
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
