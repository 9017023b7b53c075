import { Unreadable } from '../errors.js';
import { MAX_COMBINING_MARKS } from '../limits.js';

export const isAscii = (text: string): boolean => !/[\x80-\uffff]/.test(text);

export function nfc(text: string): string {
  if (!/[\u0300-\uffff]/.test(text)) return text;
  for (const [marks] of text.length > MAX_COMBINING_MARKS ? text.matchAll(/\p{M}{2,256}/gu) : []) {
    if ([...marks].length > MAX_COMBINING_MARKS) {
      throw new Unreadable(`text has more than ${MAX_COMBINING_MARKS} combining marks in a row`);
    }
  }
  return text.normalize('NFC');
}

/** As Python's `strip`, which takes five more characters for space than `trim` does, and one fewer. */
function strip(text: string): string {
  const isSpace = (at: number): boolean =>
    text[at] !== '\ufeff' && (!text[at]!.trim() || '\x1c\x1d\x1e\x1f\x85'.includes(text[at]!));
  let start = 0;
  let end = text.length;
  while (start < end && isSpace(start)) start++;
  while (start < end && isSpace(end - 1)) end--;
  return text.slice(start, end);
}

/** Trims and removes case. Going through upper case makes `ß`, `ẞ` and `ss` alike. */
export const fold = (text: string): string =>
  strip(text).toLowerCase().toUpperCase().toLowerCase().replaceAll('ς', 'σ');

/** Removes empty and `.` segments and resolves `..`, without looking at any file system. */
export function resolveSegments(path: string): string {
  const root = path[0] === '/' ? '/' : '';
  const kept: string[] = [];
  for (const segment of path.split('/')) {
    if (segment === '..' && kept.length > 0 && kept.at(-1) !== '..') kept.pop();
    else if (segment !== '' && segment !== '.' && !(segment === '..' && root)) kept.push(segment);
  }
  return root + kept.join('/');
}

/** The longest run of whole code points at the start of `text` that fits in `limit` bytes of UTF-8. */
export const clip = (text: string, limit: number): string =>
  3 * text.length <= limit
    ? text
    : text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(Math.max(limit, 0))).read);
