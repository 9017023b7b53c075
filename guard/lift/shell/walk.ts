import {
  type AndOr,
  type For,
  forEachChild,
  type ParsedScript,
  type Pipeline,
  parse,
  type Select,
  type SyntaxNode,
} from 'unbash';
import { COMPUTED, FILLER, hasHole, isSelections } from '../holes.js';
import type { Interpreter } from '../lifting.js';
import { LIMITS, LimitError } from '../limits.js';
import { checkSubscript, isHarmlessEnvironmentSearch } from './environment.js';
import { doubtful, eitherOf, hasSucceeded, joined, selectionOf } from './printing.js';
import { redirected } from './redirects.js';
import { Scope } from './scope.js';
import { callUnusedFunctions, runSimple } from './simple.js';
import { expandText, expandWords } from './words.js';

// Each function here follows a piece of syntax, given its standard input, and returns what it prints.

export const interpret: Interpreter = (lifting, source, launch) => {
  const scope = Scope.start(lifting, launch);
  if (launch.file) scope.stopsOnError = /^#!.* -\w*e/.test(source);
  const output = runText(scope, source, launch.stdin);
  if (!launch.file && scope.functions.size > 0) callUnusedFunctions(scope);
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
  return scope.lifting.disk.writes.doubting(() => runAll(scope, script.commands, stdin));
}

function runAll(scope: Scope, nodes: readonly SyntaxNode[], stdin?: string): string {
  const { exits } = scope;
  const before = exits.length;
  let output = '';
  for (const node of nodes) {
    const mayHaveLeft = exits.length > before;
    const printed = run(scope, node, stdin);
    output = joined(output, mayHaveLeft ? doubtful(printed) : printed);
  }
  return output;
}

export function run(scope: Scope, node: SyntaxNode, stdin?: string): string {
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
      return joined(
        run(scope, node.clause, stdin),
        runBranches(scope, [node.then, ...node.elif, node.else], stdin),
      );
    case 'Elif':
      return runAll(scope, [node.clause, node.then], stdin);
    case 'Case':
      for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)])
        expandText(scope, word);
      return runBranches(scope, [...node.items.map(({ body }) => body), undefined], stdin);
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
  return scope.lifting.disk.writes.doubting(() => run(scope.fork(), node, stdin));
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
  if (node.type === 'SimpleExpansion') scope.lifting.check(scope.variables.get(node.text.slice(1)) ?? []);
  if (node.type === 'Word' && node.text[0] === "'") checkSubscript(scope, node.value);
  if (node.type === 'Script') runScript(scope.fork(), node);
  else forEachChild(node, (child) => visitExpansions(scope, child));
}

function runPipeline(scope: Scope, { commands, operators }: Pipeline, stdin?: string): string {
  if (commands.length === 1) return run(scope, commands[0]!, stdin);
  const { lifting } = scope;
  const skipsDump = isHarmlessEnvironmentSearch(scope, commands);
  let text = skipsDump ? COMPUTED : stdin;
  for (let at = skipsDump ? 1 : 0; at < commands.length; at++) {
    const { diversions } = lifting;
    const stage = commands[at]!;
    text = runApart(scope, stage, text);
    if (stage.type === 'For' && text.includes(COMPUTED))
      text = picked(scope, stage, commands[at + 1]) ?? text;
    if (lifting.diversions > diversions && operators[at] === '|&') text = COMPUTED + text;
  }
  return text ?? '';
}

/** A loop that hands some of its files to `xargs` is followed once more, with a selection that stands for any of them. */
function picked(scope: Scope, { name, wordlist, body }: For, next?: SyntaxNode): string | undefined {
  if (!wordlist || next?.type !== 'Command' || next.name?.text !== 'xargs') return undefined;
  const loop = scope.fork();
  const files = selectionOf(scope, expandWords(loop, wordlist));
  if (!files) return undefined;
  const output = repeat(loop, () => {
    loop.variables.set(name.value, [files]);
    return run(loop, body, COMPUTED);
  });
  return isSelections(output) && output === `${files}\n` ? output : undefined;
}

function runChain(scope: Scope, { commands, operators }: AndOr, stdin?: string): string {
  const { lifting, exits } = scope;
  const { writes } = lifting.disk;
  const { unchecked } = lifting;
  const exitsBefore = exits.length;
  /** What `tmp=$(mktemp -d) && …` has made is there for the rest of the chain. */
  const made: string[] = [];
  let output = run(scope, commands[0]!, stdin);
  const written = writes.count;
  const stops: string[] = [];
  let sure = hasSucceeded(scope, commands[0]!);
  scope.perhaps(() => {
    for (const [index, operator] of operators.entries()) {
      const command = commands[index + 1]!;
      stops.push(...scope.folders);
      if (lifting.unchecked !== unchecked && isAssignment(commands[index]!)) {
        made.push(...lifting.unchecked.filter((path) => !unchecked.includes(path)));
        lifting.check(made);
      }
      if (operator === '&&') {
        const printed = run(scope, command, stdin);
        output = joined(output, sure ? printed : doubtful(printed));
        sure &&= hasSucceeded(scope, command);
      } else if (sure) runApart(scope, command, stdin);
      else {
        writes.doubtSince(written);
        scope.mayBeIn([...stops, ...scope.stranded]);
        const fallback = runBranches(scope, [command], stdin);
        if (fallback) output = eitherOf([output, fallback]);
      }
    }
  });
  scope.mayBeIn(stops);
  if (made.length > 0 && !(operators.at(-1) === '||' && exits.length > exitsBefore))
    lifting.unchecked = [...lifting.unchecked, ...made];
  return output;
}

/** Only a bare assignment fails when its substitution does: `export` and `local` hide that. */
const isAssignment = (node: SyntaxNode): boolean => node.type === 'Command' && !node.name;

/** A branch that is left out does nothing. */
function runBranches(scope: Scope, branches: (SyntaxNode | undefined)[], stdin?: string): string {
  const outputs: string[] = [];
  for (const branch of branches) scope.perhaps(() => outputs.push(branch ? run(scope, branch, stdin) : ''));
  return eitherOf(outputs);
}

/** A second turn sees what the first one wrote, and as unknown whatever else it changed. It stands for all later turns. */
function repeat(scope: Scope, turn: () => string): string {
  scope.lifting.step();
  // There may be no turn at all.
  const outputs = [''];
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
  const before = scope.exits.length;
  let output = '';
  for (const value of values) {
    const mayHaveLeft = scope.exits.length > before;
    // Where nothing is found there is no turn.
    scope.lifting.substituted?.delete(value);
    const turn = () => {
      scope.lifting.step();
      scope.variables.set(name.value, [value]);
      return scope.until('continue', () => run(scope, body, stdin));
    };
    const printed = hasHole(value) || value.includes(FILLER) ? repeat(scope, turn) : turn();
    output = joined(output, mayHaveLeft ? doubtful(printed) : printed);
  }
  return output;
}
