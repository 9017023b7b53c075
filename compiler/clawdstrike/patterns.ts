import { type Ranges, union } from '../../vm/automata/ranges.js';
import { nfc } from '../../vm/primitives/text.js';
import { CONTENT } from '../ir/action.js';
import { any, type Condition, matches } from '../ir/expressions.js';
import { bytesIn, MAX_REGEX_BYTES } from '../limits.js';
import {
  anyOf,
  char,
  exactly,
  except,
  literal,
  type Pattern,
  range,
  START,
  sequence,
  somePart,
  whole,
} from '../patterns/pattern.js';
import { PYTHON_REGEX } from '../patterns/python-dialect.js';
import { parseRegex } from '../patterns/regex.js';
import { type RegexDialect, syntaxOnly } from '../patterns/regex-dialects.js';
import { isClass, wildcard, wildcardTokens } from '../patterns/wildcards.js';

/** Python makes these equal to `i`, and Rust does not. */
const TURKISH_I = range('\u0130', '\u0131');

const RUST_REGEX: RegexDialect = {
  ...PYTHON_REGEX,
  shorthands: Object.create(PYTHON_REGEX.shorthands, {
    s: { value: without(PYTHON_REGEX.shorthands.s, range('\x1c', '\x1f')) },
  }),
  ignoreCase: (set) => union([set, without(PYTHON_REGEX.ignoreCase(without(set, TURKISH_I)), TURKISH_I)]),
  dollarAllowsNewline: false,
};

export function without(set: Ranges, removed: Ranges): Ranges {
  return except(union([except(set), removed]));
}

function parseRust(source: string, dialect: RegexDialect): Pattern {
  // Rust would read these as operations on sets, where the parser sees characters.
  if (/(?<!\\)\[[^\]]*(&&|~~)/.test(source))
    throw new Error('uses `&&` or `~~` in a class, which is not supported');
  return parseRegex(source, dialect);
}

export const rustRegex = (source: string): Pattern => parseRust(source, RUST_REGEX);
export const checkRustRegex = (source: string): unknown => parseRust(source, syntaxOnly(RUST_REGEX));

export const pathPattern = (glob: string): Pattern => whole(wildcard(glob));

/** A program knows no home, so what is forbidden below `~` is forbidden anywhere. */
export const inAnyHome = (glob: string): string => glob.replace(/^~\//, '**/');

/** Clawdstrike tests an added line with its `+`. Such a pattern is also tried as one on the line's start. */
export function withoutSign(source: string): string[] {
  return [...new Set([source, source.replace(/^(\(\?\w+\))?\^?\\\+(?![*+?{])/, '$1^')])];
}

export const LINE_START = '(?:^|\\n)';
/** The start of a line that begins with `+`, unless it begins with `+++` and follows one that begins with `---`. */
export const ADDED = `(?:${LINE_START}\\+\\+?(?:[^+\\n].*)?|(?:^|${LINE_START}-?-?(?:[^-\\n].*)?\\n)\\+.*)`;

function withinLine(pattern: Pattern): Pattern {
  if (pattern.kind === 'repeat') return { ...pattern, body: withinLine(pattern.body) };
  if ('parts' in pattern) return { ...pattern, parts: pattern.parts.map(withinLine) };
  return pattern.kind === 'char' ? char(without(pattern.set, anyOf('\n'))) : pattern;
}

/**
 * Whether a patch adds a line that matches. Without anchors, a pattern joins the scan for secrets,
 * where `policy diff` can also compare it with HushSpec's.
 */
export function addsLine(patterns: readonly Pattern[]): Condition {
  const isAnchored = (pattern: Pattern): boolean =>
    somePart(pattern, ({ kind }) => kind === 'ahead' || kind === 'behind');
  const free = patterns.filter((pattern) => !isAnchored(pattern));
  return any([
    matches(
      CONTENT,
      'text',
      free.map((pattern) => sequence([parseRegex(ADDED), withinLine(pattern)])),
    ),
    matches(CONTENT, 'added_lines', patterns.filter(isAnchored)),
  ]);
}

/** A final `*` stands for any ending. */
export function toolPattern(name: string): Pattern {
  return name.endsWith('*') ? sequence([START, literal(nfc(name.slice(0, -1)))]) : exactly(nfc(name));
}

/** What may stand on either side of a path in a shell line, as the inside of a regex class. */
export const WORD_BREAKS = ` \t\n"'\`=<>;&|(),`;
/** With no colon, so that a URL is not taken for a path. */
const IN_WORD = `[^\\s"'\`=<>;&|(),:]`;
/** Whatever ends in `./` or a second slash, so that `/etc/x/../passwd` is `/etc/passwd`. */
const DETOUR = `(${IN_WORD}*[./]/|/)?`;

/** A portable regex, with no anchors, for the words of a shell line that a path glob matches. */
export function wordRegex(glob: string): string {
  const tokens = wildcardTokens(glob);
  const parts = tokens.map((token, at) => {
    if (token === '**/') return `(${IN_WORD}*/)?`;
    if (token[0] === '*') return `${IN_WORD}*`;
    if (token === '/') return tokens[at + 1]?.[0] === '*' ? '/' : `/${DETOUR}`;
    return token === '?'
      ? IN_WORD
      : isClass(token)
        ? classRegex(token)
        : token.replace(/[$()+.\\\]^{|}]/, '\\$&');
  });
  return (/^[/*]/.test(glob) ? '' : `(${IN_WORD}*\\./)?`) + parts.join('');
}

/** Throws unless the glob can be matched in a path and in a shell line. */
export function checkForbiddenGlob(glob: string): void {
  pathPattern(glob);
  const source = wordRegex(glob);
  // Only a class or its length can spoil that regex, and parsing it is the larger part of reading a policy.
  if (glob.includes('[') || bytesIn(source) > MAX_REGEX_BYTES) parseRegex(source);
}

function classRegex(token: string): string {
  return `[${token
    .slice(1, -1)
    .replace(/[[\\\]^]/g, '\\$&')
    .replace(/^!(?=.)/, '^')}]`;
}
