import type { CommandDescription, Role } from '../commands/description.js';
import { changedForm, type Form, formOf } from '../commands/form.js';
import { hasHole, isSelections, startsWithHole } from '../holes.js';

export interface Argument {
  role: Role;
  value: string;
}

/** A command line, read by its description. */
export interface Arguments {
  description: CommandDescription;
  /** The subcommands chosen, outermost first. */
  path: string[];
  values: Argument[];
  /** The words after one that is to be run, which belong to it. */
  rest: string[];
}

/** Roles after which nothing more is an argument of this command. */
const HANDS_OVER = new Set<Role>([
  'command',
  'program',
  'code',
  'module',
  'package-binary',
  'line',
  'task',
  'argument',
]);
/** The value of any other undescribed `--option=value` is taken for a file that is read, if it is one. */
const MERELY_NAMES = /exclude|ignore|include|env|glob|pattern|filter|key|cert|ssl|tls/;
const HIDES_OPTION: CommandDescription = { unknown: 'an argument known only at run time' };

interface Scanned {
  /** The options that are given, and the values of those that have one. */
  flags: string[];
  valued: { name: string; value: string }[];
  operands: string[];
  rest: string[];
  optionsEnded: boolean;
}

/** The options in one word, as `getopt_long` reads them. The last may have a value attached. */
function optionsIn(word: string, { known, options, description }: Form): { names: string[]; value?: string } {
  if (known.has(word)) return { names: [word], value: undefined };
  const equals = word.indexOf('=');
  const name = equals < 0 ? word : word.slice(0, equals);
  if (word[1] === '-' || (name.length > 2 && known.has(name))) {
    const full = known.has(name) ? name : ([...known].find((option) => option.startsWith(name)) ?? name);
    // `--color` is an option in its own right, not short for `--color-moved VALUE`.
    const meant = full.charAt(name.length) === '-' && options.has(full) ? name : full;
    return { names: [meant], value: equals < 0 ? undefined : word.slice(equals + 1) };
  }
  const names: string[] = [];
  for (let at = 1; at < word.length; at++) {
    const letter = `-${word[at]}`;
    // Compilers have long options with one dash: `-count=1` and `-fno-common` name no output.
    if (description.reports && at > 1 && options.has(letter) && /[\w-]/.test(word.charAt(at + 1))) break;
    names.push(letter);
    if (options.has(letter)) return { names, value: word.slice(at + 1) || undefined };
    if (letter === description.attached) break;
  }
  return { names, value: undefined };
}

function scan(words: string[], form: Form): Scanned {
  const { options, description } = form;
  const scanned: Scanned = { flags: [], valued: [], operands: [], rest: [], optionsEnded: false };
  const { flags, valued, operands } = scanned;
  for (let at = 0; at < words.length; ) {
    const word = words[at++]!;
    const key = word.includes('=') && word.slice(0, word.indexOf('=') + 1);
    let last = false;
    // BSD's `sed -i ''` gives its suffix as a word of its own.
    if (at > 1 && words[at - 2] === description.attached && /^(?:\.\w+)?$/.test(word)) continue;
    if (key === '--dry-run=' && /=(?:false|f|none|0)$/i.test(word)) continue;
    if (word === '--' && !scanned.optionsEnded) {
      scanned.optionsEnded = true;
      flags.push(word);
    } else if (key && options.has(key)) {
      flags.push(key);
      valued.push({ name: key, value: word.slice(key.length) });
    } else if (word.length > 1 && word.startsWith('-') && !scanned.optionsEnded) {
      const { names, value: attached } = optionsIn(word, form);
      for (const name of names) flags.push(name);
      const name = names[names.length - 1]!;
      const role = options.get(name);
      // `node -p -e CODE`: one option for code may follow another.
      const isBare = !role || (role === 'code' && options.get(words[at]!) === 'code');
      const value = attached ?? (isBare ? undefined : words[at++]);
      if (value !== undefined && (role || !MERELY_NAMES.test(name))) valued.push({ name, value });
      last = role === 'module' || role === 'for-each' || (name === '-c' && role === 'code');
    } else {
      last = form.subcommands !== undefined || handsOver(form, operands.length);
      operands.push(word);
    }
    if (last) scanned.rest = words.slice(at);
    if (last) break;
  }
  return scanned;
}

const handsOver = ({ roles }: Form, position: number): boolean =>
  position < roles.length && HANDS_OVER.has(roles[position]!);

function assignRoles({ roles, repeating, description }: Form, given: string[], values: Argument[]): void {
  const after = repeating < 0 ? 0 : roles.length - repeating - 1;
  const isLeftOut = repeating >= 0 && given.length >= repeating && given.length <= repeating + after;
  const operands = isLeftOut && description.default ? [...given, description.default] : given;
  for (let at = 0; at < operands.length; at++) {
    const fromEnd = operands.length - at;
    const position =
      repeating < 0 || at <= repeating ? at : fromEnd <= after ? roles.length - fromEnd : repeating;
    values.push({ role: position < roles.length ? roles[position]! : 'text', value: operands[at]! });
  }
}

/** `tar cfz a.tgz` takes the values of its letters from the words that follow. */
function withDashes([cluster, ...words]: string[], { options }: Form): string[] {
  const letters = [...cluster!].flatMap((letter) =>
    options.has(`-${letter}`) ? [`-${letter}`, words.shift() ?? ''] : `-${letter}`,
  );
  return [...letters, ...words];
}

/** The form with those of its variants applied that the arguments call for. */
function chosenForm(form: Form, scanned: Scanned): Form {
  const { flags: given, operands } = scanned;
  let chosen = form;
  for (const { flags, patterns, change } of form.variants) {
    if (given.some((flag) => flags.includes(flag)) || patterns.some((matches) => operands.some(matches))) {
      chosen = changedForm(chosen, change);
      if (change.when) chosen = chosenForm(chosen, scanned);
    }
  }
  const { alone } = form.description;
  const isAlone = alone && operands.length === 1 && !given.some((name) => /^--(?:unset|remove)/.test(name));
  return isAlone ? changedForm(chosen, alone) : chosen;
}

/** An operand that is not known could be the very option that makes the command dangerous. */
function mayHideOption({ variants }: Form, { tags, alone }: CommandDescription, operands: string[]): boolean {
  if (
    !operands.some((word) => startsWithHole(word) && !isSelections(word)) ||
    (alone && operands.length === 1)
  )
    return false;
  return variants.some(({ change }) => change.tags?.some((tag) => !tags?.includes(tag)));
}

export function readArguments(words: string[], given: CommandDescription | string): Arguments {
  const form = formOf(given);
  const bare = form.description.bareOptions && /^[A-Za-z]+$/.test(words[0] ?? '');
  const scanned = scan(bare ? withDashes(words, form) : words, form);
  const { valued, operands, rest } = scanned;
  const chosen = chosenForm(form, scanned);
  const { description } = chosen;
  const values: Argument[] = [];
  for (const { name, value } of valued) values.push({ role: chosen.options.get(name) ?? 'input', value });
  const result: Arguments = { description, path: [], values, rest };
  if (form.subcommands && operands.length > 0 && !description.unknown)
    return readSubcommand(result, form.subcommands, operands[0]!);
  // In `perl -e CODE a b`, the first operand turns out to be no program, so the words after it are operands too.
  if (
    rest.length > 0 &&
    operands.length > 0 &&
    !handsOver(chosen, operands.length - 1) &&
    values.at(-1)?.role !== 'for-each'
  ) {
    for (const word of rest.splice(0)) operands.push(word);
  }
  assignRoles(chosen, operands, values);
  if (!description.unknown && mayHideOption(form, description, operands) && !scanned.optionsEnded)
    result.description = changedForm(chosen, HIDES_OPTION).description;
  return result;
}

function readSubcommand(
  outer: Arguments,
  subcommands: NonNullable<Form['subcommands']>,
  name: string,
): Arguments {
  const listed = subcommands(name);
  const fallback = hasHole(name) ? undefined : subcommands('*');
  const inner = readArguments(
    listed === undefined ? [name, ...outer.rest] : outer.rest,
    listed ?? fallback ?? { unknown: `subcommand ${name}` },
  );
  if (listed !== undefined) inner.path.unshift(name);
  inner.values.unshift(...outer.values);
  return inner;
}
