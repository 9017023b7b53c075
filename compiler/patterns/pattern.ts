import { contains, EDGE, type Ranges, SYMBOLS, union } from '../../vm/automata/ranges.js';
import { oncePer } from '../once-per.js';

/** What regexes, globs and host patterns all parse to. It matches anywhere, unless it asks for `START` or `END`. */
export type Pattern =
  | { readonly kind: 'char' | 'behind' | 'ahead'; readonly set: Ranges }
  | { readonly kind: 'sequence' | 'choice'; readonly parts: readonly Pattern[] }
  | { readonly kind: 'repeat'; readonly body: Pattern; readonly min: number; readonly max: number };

export const char = (set: Ranges): Pattern => ({ kind: 'char', set });
export const behind = (set: Ranges): Pattern => ({ kind: 'behind', set });
export const ahead = (set: Ranges): Pattern => ({ kind: 'ahead', set });

export function sequence(parts: readonly Pattern[]): Pattern {
  if (parts.length === 1) return parts[0]!;
  const isNested = parts.some(({ kind }) => kind === 'sequence');
  const flat = isNested
    ? parts.flatMap((part) => (part.kind === 'sequence' ? part.parts : part))
    : [...parts];
  return flat.length === 1 ? flat[0]! : { kind: 'sequence', parts: flat };
}

export function choice(parts: readonly Pattern[]): Pattern {
  return parts.length === 1 ? parts[0]! : { kind: 'choice', parts };
}

export function repeat(body: Pattern, min: number, max = Number.POSITIVE_INFINITY): Pattern {
  return { kind: 'repeat', body, min, max };
}

export function range(first: string, last = first): Ranges {
  return [first.codePointAt(0)!, last.codePointAt(0)! + 1];
}

export function anyOf(characters: string): Ranges {
  return union(Array.from(characters, (character) => range(character)));
}

/** Every other code point. Each `\W` and `\b` shares the same large classes. */
export const except = oncePer((set: Ranges): Ranges => {
  const bounds = [0, ...set, EDGE];
  return bounds.filter((bound, at) => bound !== bounds[at - 1] && bound !== bounds[at + 1]);
});

export const orEdge = oncePer((set: Ranges): Ranges => union([set, [EDGE, SYMBOLS]]));

export const ANY = char(except([]));
export const START = behind(orEdge([]));
export const END = ahead(orEdge([]));

export const DIGIT = range('0', '9');
export const WORD = union([DIGIT, range('A', 'Z'), range('a', 'z'), range('_')]);

const MAX_RECENT = 1024;
const recent = new Map<string, Pattern>();

/** What `make` gave lately for the same key. A long list names the same few characters a million times. */
export function reused(key: string, make: () => Pattern): Pattern {
  if (recent.size >= MAX_RECENT) recent.clear();
  return recent.get(key) ?? recent.set(key, make()).get(key)!;
}

const oneCharacter = (character: string): Pattern => reused(character, () => char(range(character)));

/** `text`, anywhere in the subject. */
export function literal(text: string): Pattern {
  return text.length === 1 ? oneCharacter(text) : sequence(Array.from(text, oneCharacter));
}

/** `pattern`, as the whole subject. */
export function whole(pattern: Pattern): Pattern {
  return sequence([START, pattern, END]);
}

export function exactly(text: string): Pattern {
  return whole(literal(text));
}

/** Whether `test` holds for the pattern or for a part of it. */
export function somePart(pattern: Pattern, test: (part: Pattern) => boolean): boolean {
  if (test(pattern)) return true;
  if (pattern.kind === 'repeat') return somePart(pattern.body, test);
  return 'parts' in pattern && pattern.parts.some((part) => somePart(part, test));
}

/** Roughly the number of automaton states that the pattern needs. */
export function sizeOf(pattern: Pattern): number {
  if ('set' in pattern) return 1;
  if ('parts' in pattern) return pattern.parts.reduce((size, part) => size + sizeOf(part), 0) || 1;
  return sizeOf(pattern.body) * Math.max(1, Number.isFinite(pattern.max) ? pattern.max : pattern.min + 1);
}

export function matchesEmptyText(pattern: Pattern): boolean {
  if ('set' in pattern) return pattern.kind !== 'char' && contains(pattern.set, EDGE);
  if (pattern.kind === 'repeat') return pattern.min === 0 || matchesEmptyText(pattern.body);
  return pattern.kind === 'choice'
    ? pattern.parts.some(matchesEmptyText)
    : pattern.parts.every(matchesEmptyText);
}
