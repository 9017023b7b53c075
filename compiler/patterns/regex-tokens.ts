import { createToken, createTokenInstance, type IToken, type TokenType } from 'chevrotain';
import { MAX_REGEX_DEPTH } from '../limits.js';
import { refusal } from './regex-meaning.js';

const token = (name: string, pattern: RegExp, ...categories: TokenType[]): TokenType =>
  createToken({ name, pattern, categories });

const ESCAPE = /\\(?:[tnrfv]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|[ -/:-@[-`{-~])/;
const CODE_POINT = /[\ud800-\udbff][\udc00-\udfff]|[\s\S]/;

export const Bar = token('Bar', /\|/);
export const Open = token('Open', /\((?:\?:|\?P?<[A-Za-z_]\w*>)?/);
export const Close = token('Close', /\)/);
export const Quantifier = token('Quantifier', /(?:[*+?]|\{\d+(?:,\d*)?\})\??/);
export const Assertion = token('Assertion', /[$^]|\\[bBAzZ]/);
export const Dot = token('Dot', /\./);
export const Shorthand = token('Shorthand', /\\[dDwWsS]/);
/** What may begin or end a range in a class. */
export const Endpoint = createToken({ name: 'Endpoint' });
export const Character = token(
  'Character',
  new RegExp(`${ESCAPE.source}|(?!\\\\)(?:${CODE_POINT.source})`),
  Endpoint,
);
export const OpenClass = token('OpenClass', /\[\^?/);
export const CloseClass = token('CloseClass', /\]/);
/** A dash between two members of a class. Any other is a `Character`. */
export const Through = token('Through', /-(?!\])/, Endpoint);

/** Syntax that is recognised only to say why it is refused. */
interface Refused {
  PATTERN: RegExp;
  reason: string;
}

const refused = (PATTERN: RegExp, reason: string): Refused => ({ PATTERN, reason });

const outside = [
  refused(/\(\?<?[=!]/, 'lookahead and lookbehind are outside the linear-time profile'),
  refused(/\\[1-9kg]|\(\?P[=>]/, 'backreferences are outside the linear-time profile'),
  refused(/\(\?>|(?:[*+?]|\{\d+(?:,\d*)?\})\+/, 'atomic groups and possessive quantifiers are not supported'),
  refused(/\(\?[a-zA-Z-]+[:)]/, 'the only flags are i, m and s, in one group at the very start'),
  refused(
    /\(\?(?!:|P?<[A-Za-z_]\w*>)[\s\S]?/,
    'comments, conditionals, recursion and such groups are not supported',
  ),
  refused(/\{,\d*\}/, 'engines disagree on a missing lower bound: write {0,n}'),
];
const brace = refused(/\{/, 'this is not a quantifier: write \\{ for a brace');
const bracket = refused(/\[/, 'write \\[ for a bracket inside a class; POSIX classes are not supported');
const badEscape = [
  refused(/\\[pP]/, 'Unicode property classes are not supported'),
  refused(/\\[\s\S]?/, 'this escape is not supported'),
];

/** One pattern for all that may come next, with a group for each. One of them matches at every position. */
function mode(...kinds: (TokenType | Refused)[]): { kinds: typeof kinds; next: RegExp } {
  const groups = kinds.map(({ PATTERN }) => `(${(PATTERN as RegExp).source})`);
  return { kinds, next: new RegExp(groups.join('|'), 'y') };
}

const OPERATORS = [Bar, Open, Close, Quantifier, Assertion, Dot, OpenClass];
const TOP = mode(...outside, ...OPERATORS, brace, Shorthand, Character, ...badEscape);
const IN_CLASS = mode(CloseClass, bracket, Through, Shorthand, Character, ...badEscape);

export const REGEX_TOKENS = [...OPERATORS, CloseClass, Through, Shorthand, Character, Endpoint];

/** Chevrotain's own lexer takes longer to build than a policy takes to hash. */
export function tokenize(source: string): IToken[] {
  const tokens: IToken[] = [];
  let { kinds, next } = TOP;
  for (let at = 0, depth = 0; at < source.length; ) {
    next.lastIndex = at;
    const groups = next.exec(source)!;
    const image = groups[0];
    const kind = kinds[groups.indexOf(image, 1) - 1]!;
    if ('reason' in kind) throw refusal(image, kind.reason);
    depth += kind === Open ? 1 : kind === Close ? -1 : 0;
    if (depth > MAX_REGEX_DEPTH)
      throw refusal(image, `groups nest more than the limit of ${MAX_REGEX_DEPTH} deep`);
    if (kind === OpenClass || kind === CloseClass) ({ kinds, next } = kind === OpenClass ? IN_CLASS : TOP);
    const end = at + image.length;
    tokens.push(createTokenInstance(kind, image, at, end - 1, 1, 1, at + 1, end));
    at = end;
  }
  return tokens;
}
