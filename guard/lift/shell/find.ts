import { from } from '../files/disk.js';
import type { Selection } from '../files/selection.js';
import { touch } from '../files/touch.js';
import { COMPUTED } from '../holes.js';
import { type Action, Expression } from './find-expression.js';
import { type Invocation, runCommand } from './invoke.js';
import { altered } from './parameters.js';

/** The files below `start` that reach an action, or, without one, satisfy the expression. */
function found(
  { lifting, cwd }: Invocation,
  start: string,
  expression: Expression,
  action?: Action,
): Selection {
  const prefix = start.endsWith('/') ? start : `${start}/`;
  const evaluate = (relative: string, isFolder?: boolean) =>
    expression.test({ path: relative ? prefix + relative : start, isFolder }, 1);
  const selects = (relative: string, isFolder?: boolean) => {
    const truth = evaluate(relative, isFolder);
    return (action ? action.reached : truth) > 0;
  };
  const prunes = expression.deepestFirst ? [] : expression.actions.filter(({ name }) => name === '-prune');
  const isPruned = (folder: string) => {
    if (prunes.length === 0) return false;
    evaluate(folder, true);
    return prunes.some(({ reached }) => reached === 1);
  };
  const admits = (relative: string, isFolder: boolean) => {
    lifting.checkTime();
    if (!selects(relative, isFolder)) return false;
    if (prunes.length === 0 && expression.maxDepth === Infinity) return true;
    const names = relative.split('/');
    if (names.length > expression.maxDepth) return false;
    return !names.some((_, depth) => depth > 0 && isPruned(names.slice(0, depth).join('/')));
  };
  // The starting point is a candidate too, and may be the file that is wanted.
  const startChosen = expression.pattern !== undefined && selects('');
  const narrowed = !selects('\0') && !startChosen;
  return {
    root: from(cwd, start),
    spelled: start,
    pattern: narrowed ? (expression.pattern ?? '*') : undefined,
    admits,
  };
}

/** What `-printf` prints, if that is only names. */
function formatted({ scope }: Invocation, format: string, file: string): string {
  if (format === '' || /^"?%[pP]"?\\[n0]$/.test(format)) return `${file}\n`;
  return /^%[hf]\\[n0]$/.test(format) ? `${altered(scope, file)}\n` : COMPUTED;
}

function perform(call: Invocation, { name, kind, words }: Action, file: string): string {
  const { lifting, scope, cwd } = call;
  // `-delete` leaves a folder that is not empty.
  const onlyFolders =
    name === '-delete' && /^[^\0]*\0-type\0d\0(?:-empty\0)?-delete$/.test(call.args.join('\0'));
  if (name === '-delete')
    touch(lifting, file, cwd, { access: onlyFolders ? 'prune' : 'delete', tags: ['find'] });
  else if (kind === 'writes') touch(lifting, words[0]!, cwd, { access: 'write' });
  else if (name === '-files0-from') lifting.unresolved('find -files0-from', ['dynamic_target']);
  else if (kind === 'prints') return name === '-ls' ? COMPUTED : formatted(call, words[0]!, file);
  else if (kind === 'runs' && words.length > 0) {
    const inner = scope.fork();
    if (name.endsWith('dir')) inner.folders = [file];
    return lifting.nested(() =>
      runCommand(
        inner,
        words.map((word) =>
          word === '{}' ? file : word.includes('{}') ? word.replaceAll('{}', file) : word,
        ),
      ),
    );
  }
  return '';
}

const isOption = (word: string): boolean =>
  word.length < 4 && word.startsWith('-') && /^-(?:[HLPEXdsx-]|O\d)$/.test(word);
const startsExpression = (word: string): boolean =>
  word === '(' || word === '!' || (word.length > 1 && word.startsWith('-'));

export function runFind(call: Invocation): string {
  const { lifting, cwd, args } = call;
  const first = Math.max(
    0,
    args.findIndex((word) => !isOption(word)),
  );
  let end = first;
  while (end < args.length && !startsExpression(args[end]!)) end++;
  const starts = end > first ? args.slice(first, end) : ['.'];
  const expression = new Expression(args, end);
  if (expression.hasUnknownTest || starts.includes(COMPUTED)) {
    lifting.unresolved('find with arguments known only at run time', ['dynamic_target']);
  }

  const actions = expression.actions.filter(({ name }) => name !== '-prune');
  let output = '';
  for (const start of starts) {
    touch(lifting, start, cwd, { access: 'list', recursive: true, tags: ['find'] });
    const select = (action?: Action) => lifting.select(() => found(call, start, expression, action));
    if (actions.length === 0) output += `${select()}\n`;
    for (const action of actions) output += perform(call, action, select(action));
  }
  return output;
}
