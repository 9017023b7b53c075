import { parse, type Word, type WordPart } from 'unbash';
import { from, nameOf, parentOf } from '../files/disk.js';
import { glob } from '../files/glob.js';
import { byNames } from '../files/selection.js';
import { escapeWildcards, hasWildcard, unescapeWildcards } from '../files/wildcard.js';
import { AMBIENT, COMPUTED, FILLER, hasHole, isSelections } from '../holes.js';
import { LIMITS, LimitError } from '../limits.js';
import { braceChoices } from './braces.js';
import { expandParameter } from './parameters.js';
import { type Scope, USUAL_SEPARATORS } from './scope.js';
import { runScript, visitExpansions } from './walk.js';

const escapeBackslashes = (text: string): string =>
  text.includes('\\') ? text.replaceAll('\\', '\\\\') : text;
/** Bash ends a string at a NUL. */
const beforeNul = (text: string): string => (text.includes('\0') ? text.slice(0, text.indexOf('\0')) : text);
/** With no values, these give no word at all. */
const isWholeList = (quoted: string): boolean =>
  quoted.includes('@') && /^"\$(?:@|\{@\}|\{\w+\[@\]\})"$/.test(quoted);

/** The words that one word of source becomes, as patterns: what was quoted is escaped. */
class Fields {
  readonly patterns: string[] = [];
  /** An extended glob is widened to a star, which must then match hidden names too. */
  widened = false;
  #open = false;

  constructor(
    readonly scope: Scope,
    readonly splits: boolean,
  ) {}

  append(pattern: string): void {
    const whole = (this.#open ? this.patterns.pop()! : '') + pattern;
    if (whole.length > 2 * LIMITS.scriptSize)
      throw new LimitError(`a word of more than ${LIMITS.scriptSize} characters`);
    if (this.patterns.push(whole) > LIMITS.steps) throw new LimitError(`more than ${LIMITS.steps} words`);
    this.#open = true;
  }

  /** Adds what an expansion gave. Several values, as from `"$@"`, are several words. */
  expansion(values: string[], quoted: boolean): void {
    if (!this.splits)
      this.append(quoted ? escapeWildcards(values.join(' ')) : escapeBackslashes(values.join(' ')));
    else if (quoted) this.#separately(values.map(escapeWildcards));
    else this.#split(values, this.scope.get('IFS').join(''));
  }

  #separately(patterns: string[]): void {
    for (let at = 0; at < patterns.length; at++) {
      if (at > 0) this.#open = false;
      this.append(patterns[at]!);
    }
  }

  #split(values: string[], separators: string): void {
    if (hasHole(separators)) {
      this.append(COMPUTED);
      return;
    }
    const separator =
      separators === USUAL_SEPARATORS
        ? /[ \t\n]/
        : new RegExp(`[${separators.replace(/[\\\]^-]/g, '\\$&')}]`);
    let pieces = 0;
    for (const value of values) {
      for (const piece of value.split(separator)) {
        if (pieces++ > 0) this.#open = false;
        if (piece !== '') this.append(escapeBackslashes(piece));
      }
    }
  }

  add(part: WordPart, quoted: boolean): void {
    const { scope } = this;
    scope.lifting.checkTime();
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        this.append(escapeWildcards(beforeNul(part.value)));
        break;
      case 'DoubleQuoted':
      case 'LocaleString':
        if (!this.#open && !isWholeList(part.text)) this.append('');
        for (const child of part.parts) this.add(child, true);
        break;
      case 'SimpleExpansion': {
        const values = scope.get(part.text.slice(1));
        this.expansion(part.text === '$@' || part.text === '$*' ? values : values.slice(0, 1), quoted);
        break;
      }
      case 'ParameterExpansion':
        this.expansion(expandParameter(scope, part), quoted);
        break;
      case 'CommandExpansion':
        this.expansion([substituteCommand(scope, part)], quoted);
        break;
      case 'ProcessSubstitution':
        this.append(substituteProcess(scope, part));
        break;
      case 'ArithmeticExpansion':
        visitExpansions(scope, part);
        this.append(FILLER);
        break;
      case 'ExtendedGlob':
        visitExpansions(scope, part);
        this.widened = true;
        this.append('*');
        break;
      default:
        visitExpansions(scope, part);
        this.append(part.type === 'Glob' && /[$`'"]/.test(part.text) ? '?' : part.text);
        break;
    }
  }

  word(word: Word): this {
    const parts = word.parts ?? [{ type: 'Literal', value: word.value, text: word.text } as WordPart];
    const first = parts[0];
    const tilde =
      first?.type === 'Literal' &&
      first.text.includes('~') &&
      /^((?:\w+=)?)~([\w.+-]*)(?=\/|$)/.exec(first.text);
    if (tilde)
      this.append(
        escapeWildcards(tilde[1] + homeOf(this.scope, tilde[2]!) + first.value.slice(tilde[0].length)),
      );
    for (let at = tilde ? 1 : 0; at < parts.length; at++) this.add(parts[at]!, false);
    return this;
  }
}

function homeOf(scope: Scope, user: string): string {
  const { home } = scope.lifting.disk;
  if (user === '' || user === '+' || user === '-')
    return scope.get({ '': 'HOME', '+': 'PWD', '-': 'OLDPWD' }[user]).join('');
  return user === nameOf(home) ? home : user === 'root' ? '/root' : `/home/${user}`;
}

function substituteCommand(scope: Scope, { script }: WordPart & { type: 'CommandExpansion' }): string {
  const { lifting } = scope;
  const output = runScript(scope.fork(), script).trimEnd();
  if (isSelections(output)) lifting.substituted = new Set([...(lifting.substituted ?? []), ...output]);
  return output;
}

function substituteProcess(
  scope: Scope,
  { script, operator }: WordPart & { type: 'ProcessSubstitution' },
): string {
  const { disk } = scope.lifting;
  const output = runScript(scope.fork(), script, operator === '>' ? COMPUTED : undefined);
  const path = `/dev/fd/${63 + disk.written.size}`;
  disk.write(path, { how: 'replaces', text: output });
  return path;
}

const PLAIN = /^(?:[^$`*?[{~(\\'"]*|\\[^\n]|\{\}|'[^']*'|"[^$`"]*")$/;

/** Most words have nothing to expand, and their value shows without having the parser take them apart. */
function plainValue(word: Word): string | undefined {
  const { text } = word;
  if (!PLAIN.test(text)) return undefined;
  const first = text.charAt(0);
  if (first === '\\') return text.slice(1);
  if (first === '"' && text.includes('\\')) return word.value;
  return first === '"' || first === "'" ? text.slice(1, -1) : text;
}

/** A word where the shell neither splits nor globs: an assignment's value, a here-string. */
export const expandText = (scope: Scope, word: Word): string =>
  plainValue(word) ?? unescapeWildcards(expandPattern(scope, word));

export const expandPattern = (scope: Scope, word: Word): string =>
  new Fields(scope, false).word(word).patterns.join('');

export function expandQuoted(scope: Scope, parts: readonly WordPart[]): string {
  const fields = new Fields(scope, false);
  for (const part of parts) fields.add(part, true);
  return unescapeWildcards(fields.patterns.join(''));
}

const MAY_VANISH = new RegExp(`[${AMBIENT}${FILLER}](?!\\d*/)`, 'g');

function expandGlob(scope: Scope, pattern: string, dotFiles: boolean): string[] {
  const { lifting, folders } = scope;
  const literal = unescapeWildcards(pattern);
  // With its variables unset, the pattern may still match.
  const bare = pattern.replace(MAY_VANISH, '');
  if (bare !== pattern) return [...new Set([literal, ...expandGlob(scope, bare, dotFiles)])];
  if (hasHole(pattern)) return [literal];
  const places = pattern[0] === '/' ? ['/'] : folders;
  if (places.some(hasHole)) return [`${places.find(hasHole)}/${literal}`];
  // Whether `**` descends depends on the shell and its options, so it is taken to.
  const matches = pattern.includes('**/') ? undefined : glob(lifting.disk, pattern, places, dotFiles);
  if (matches) return matches.length > 0 ? matches : [literal];

  if (pattern.includes('..', pattern.search(/[*?[]/))) return [COMPUTED];
  const fixed = literal.slice(0, literal.search(/[*?[]/));
  return places.map((cwd) =>
    lifting.select(byNames(parentOf(from(cwd, `${fixed}*`)), { include: [pattern.replace(/\/$/, '')] })),
  );
}

const MAX_BRACED_PARTS = 64;

/** An empty choice gives no word, but counts towards the limit. */
function expandBraces(word: Word | undefined, words: (Word | undefined)[] = []): (Word | undefined)[] {
  const at = word?.parts?.findIndex(({ type }) => type === 'BraceExpansion') ?? -1;
  if (at < 0) {
    if (words.push(word) > LIMITS.expansion)
      throw new LimitError(`more than ${LIMITS.expansion} words from one pair of braces`);
    return words;
  }
  const texts = word!.parts!.map(({ text }) => text);
  // Each choice is parsed afresh, so the work is the square of this.
  if (texts.length > MAX_BRACED_PARTS || word!.text.length > LIMITS.pathLength)
    throw new LimitError('too long a word with braces');
  for (const choice of braceChoices(texts[at]!)) {
    // The leading quotes keep a `#` from starting a comment.
    const command = parse(`: ${texts.with(at, choice).join('').replace(/^#/, "''#")}`).commands[0]?.command;
    const [argument] = command?.type === 'Command' ? command.args : [];
    expandBraces(argument?.type === 'Word' ? argument : undefined, words);
  }
  return words;
}

/** The arguments that a word becomes, added to `argv`. */
export function expandWord(scope: Scope, word: Word, argv: string[] = []): string[] {
  const plain = plainValue(word);
  if (plain !== undefined) argv.push(plain);
  else if (!word.text.includes('{')) expandChoice(scope, word, argv);
  else for (const choice of expandBraces(word)) if (choice) expandChoice(scope, choice, argv);
  return argv;
}

function expandChoice(scope: Scope, word: Word, argv: string[]): void {
  const { patterns, widened } = new Fields(scope, true).word(word);
  for (const pattern of patterns) {
    if (hasWildcard(pattern)) argv.push(...expandGlob(scope, pattern, widened || scope.dotGlob));
    else argv.push(unescapeWildcards(pattern));
  }
}

export function expandWords(scope: Scope, words: readonly Word[]): string[] {
  const values: string[] = [];
  for (const word of words) expandWord(scope, word, values);
  return values;
}
