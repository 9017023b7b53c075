import type { CommandDescription, Role } from '../commands/description.js';
import { COMPUTED, isSelections, quote } from '../holes.js';
import { LIMITS, LimitError } from '../limits.js';
import { readArguments } from './arguments.js';
import { type Invocation, runCommand } from './invoke.js';
import { altered } from './parameters.js';
import { runForeign } from './programs.js';

const XARGS: CommandDescription = {
  operands: 'command',
  attached: '-i',
  options: {
    '-I -J': 'variable',
    '-a --arg-file': 'read',
    '-n --max-args': 'argument',
    '-d --delimiter -L -E -s --max-lines --max-chars --colsep': 'search',
    '-P -j -N -R -S --max-procs --jobs': 'text',
  },
};

interface Job {
  command: string[];
  placeholder?: string;
  batch: number;
  input: string;
  /** Only a NUL ends an item. */
  whole: boolean;
}

function jobOf({ args, scope, stdin = COMPUTED }: Invocation): Job {
  const { values, rest } = readArguments(args, XARGS);
  const given = (role: Role) => values.find((argument) => argument.role === role)?.value;
  const program = given('command');
  const file = given('read');
  if (file) runCommand(scope, ['cat', file]);
  const replaces = args
    .slice(0, args.length - rest.length)
    .findLast((word) => /^(?:-[0rt]*i|--replace)/.test(word));
  const placeholder =
    given('variable') ?? (replaces && (replaces.replace(/^-[0rt]*i|^--replace=?/, '') || '{}'));
  // Quotes in the input, and options that divide it differently, are not followed.
  const isFound = isSelections(stdin);
  const plain = !file && (isFound || !(given('search') || /["'\\]/.test(stdin)));
  const batch = Math.max(1, Math.trunc(Number(given('argument'))) || LIMITS.expansion);
  return {
    command: program === undefined ? [] : [program, ...rest],
    placeholder,
    batch,
    input: plain ? stdin : COMPUTED,
    whole: !isFound && args.some((word) => /^(?:-[rt]*0|--null)/.test(word)),
  };
}

function itemsOf(input: string, separator: RegExp): string[] {
  const items = input.split(separator).filter(Boolean);
  if (items.length > LIMITS.expansion) throw new LimitError(`a loop of more than ${LIMITS.expansion} turns`);
  return items.length > 0 ? items : [''];
}

function commandsOf({ command, placeholder, batch, input, whole }: Job): string[][] {
  if (placeholder)
    return itemsOf(input, /[\n\0]/).map((item) =>
      command.map((word) => word.replaceAll(placeholder, () => item.trim())),
    );
  const items = itemsOf(input, whole ? /\0/ : /[\s\0]+/);
  const program = command.length > 0 ? command : ['echo'];
  const commands: string[][] = [];
  for (let at = 0; at < items.length; at += batch) commands.push(program.concat(items.slice(at, at + batch)));
  return commands;
}

export function runXargs(call: Invocation): string {
  const outputs = commandsOf(jobOf(call)).map((argv) =>
    call.lifting.nested(() => runCommand(call.scope.fork(), argv)),
  );
  return outputs.join('');
}

/** GNU parallel hands its command to a shell. Without one, each item is a command. */
export function runParallel(call: Invocation): string {
  const { command, placeholder = '{}', input } = jobOf(call);
  const divider = command.indexOf(':::');
  const template = (divider < 0 ? command : command.slice(0, divider)).join(' ');
  for (const item of divider < 0 ? itemsOf(input, /[\n\0]/) : command.slice(divider + 1)) {
    const part = isSelections(item) ? altered(call.scope, item) : COMPUTED;
    const filled = template
      .replaceAll(placeholder, () => quote(item))
      .replace(/\{[./]+\}/g, part)
      .replace(/\{[\d=][^}]*\}|::::.*/g, COMPUTED);
    const line = filled === template ? `${template} ${quote(item)}` : filled;
    runForeign(call.lifting, 'shell', template ? line : item, { cwd: call.cwd });
  }
  return COMPUTED;
}
