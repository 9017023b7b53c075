import { nfc } from '../../vm/primitives/text.js';
import { ANY, END, literal, type Pattern, repeat, START, sequence } from './pattern.js';
import { IN_SEGMENT, SEGMENT_START } from './wildcards.js';

const SEGMENTS = repeat(sequence([repeat(IN_SEGMENT, 0), literal('/')]), 0);

/** A HushSpec path glob, for the `path` form: `*` and `?` stay within a segment, and `**` does not. */
export function pathGlob(glob: string): Pattern {
  const tokens = nfc(glob).match(/(?<=^|\/)\*\*\/|\*\*|./gsu) ?? [];
  // A wildcard at either end need not consume anything, which keeps DFA states small.
  const start = tokens[0] === '**/' && tokens.shift() ? SEGMENT_START : START;
  const end = tokens.at(-1) === '**' && tokens.pop() ? [] : [END];
  return sequence([start, ...tokens.map(globToken), ...end]);
}

function globToken(token: string): Pattern {
  if (token === '**/') return SEGMENTS;
  if (token === '**') return repeat(ANY, 0);
  if (token === '*') return repeat(IN_SEGMENT, 0);
  return token === '?' ? IN_SEGMENT : literal(token);
}
