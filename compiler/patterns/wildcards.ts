import { type Ranges, union } from '../../vm/automata/ranges.js';
import { hostSpelling } from '../../vm/primitives/host.js';
import { nfc } from '../../vm/primitives/text.js';
import {
  ANY,
  anyOf,
  behind,
  char,
  choice,
  except,
  literal,
  orEdge,
  type Pattern,
  range,
  repeat,
  sequence,
  whole,
} from './pattern.js';

/* Globs as fnmatch reads them, where `*` and `?` take separators too. Errors follow the name of the field. */

const MAX_SPELLINGS = 256;
const SLASH = anyOf('/');

export const SEGMENT_START = behind(orEdge(SLASH));
export const IN_SEGMENT = char(except(SLASH));

/** Splits a glob into wildcards, classes and single characters. A whole segment of `**` keeps its slash. */
export function wildcardTokens(glob: string): string[] {
  const tokens = nfc(glob).match(/(?<=^|\/)\*\*\/|\*\*|\[!?.[^\]]{0,256}\]|./gsu) ?? [];
  if ((tokens as string[]).includes('['))
    throw new Error('has a `[` that is not closed: write [[] for a bracket');
  return tokens;
}

export const isClass = (token: string): boolean => token[0] === '[';

/** The characters that `[a-z]` or `[!a-z]` stands for. */
export function classMembers(token: string): Ranges {
  const negated = token[1] === '!' && token.length > 3;
  const spans = Array.from(token.slice(negated ? 2 : 1, -1).matchAll(/(.)(?:-(.))?/gsu), ([, first, last]) =>
    range(first!, last),
  );
  if (spans.some(([from, to]) => from! >= to!))
    throw new Error(`has a range that runs backwards in ${token}`);
  return negated ? except(union(spans)) : union(spans);
}

/** The glob, with no anchor at either end. `one` is what `?` takes, and what `*` repeats. */
export function wildcard(glob: string, one: Pattern = ANY): Pattern {
  return sequence(
    wildcardTokens(glob).map((token) => {
      if (token === '**/') return sequence([repeat(ANY, 0), SEGMENT_START]);
      if (token === '**') return repeat(ANY, 0);
      if (token === '*') return repeat(one, 0);
      if (token === '?') return one;
      return isClass(token) ? char(classMembers(token)) : literal(token);
    }),
  );
}

const waysToPick = (options: readonly (readonly string[])[]): number =>
  options.reduce((count, { length }) => count * length, 1);

/** Every way to pick one option from each list. */
export function spellings(options: readonly (readonly string[])[]): string[][] {
  if (waysToPick(options) > MAX_SPELLINGS)
    throw new Error(`has more than the limit of ${MAX_SPELLINGS} alternatives`);
  let picks: string[][] = [[]];
  for (const each of options) {
    if (each.length === 1) for (const pick of picks) pick.push(each[0]!);
    else picks = picks.flatMap((pick) => each.map((option) => [...pick, option]));
  }
  return picks;
}

const optionsIn = (glob: string): string[][] =>
  glob.split(/\{([^{}]*)\}/).map((part, at) => (at % 2 ? part.split(',') : [part]));

/** `*.{a,b}` is `*.a` and `*.b`. */
export function expandBraces(glob: string): string[] {
  const options = optionsIn(glob);
  if (options.flat().some((part) => /[{}]/.test(part)))
    throw new Error('has braces that are nested or not closed');
  return spellings(options).map((pick) => pick.join(''));
}

/** The characters in all that `expandBraces` would give, without making them. */
export function expandedLength(glob: string): number {
  const options = optionsIn(glob);
  const count = waysToPick(options);
  // One that has too many is refused by itself, which says more.
  if (count > MAX_SPELLINGS) return 0;
  return options.reduce((total, each) => total + (each.join('').length * count) / each.length, 0);
}

/** A host glob's alternatives, spelt as the `host` form spells names. An IPv6 address is left in brackets. */
export function hostGlobs(glob: string): string[] {
  if (/\/|^[^:]*:\d+$/.test(glob)) throw new Error('must be a host alone, with no scheme, port or path');
  return expandBraces(glob.trim()).map((each) =>
    each.includes(':') ? `[${each.replace(/^\[|\]$/g, '').toLowerCase()}]` : hostSpelling(each),
  );
}

/** For the `host` form: `*.example.com` takes any depth, and `10.*` takes addresses. */
export function hostWildcard(glob: string): Pattern {
  return choice(
    hostGlobs(glob).map((each) => whole(wildcard(each.includes(':') ? each.replace('[', '[[]') : each))),
  );
}
