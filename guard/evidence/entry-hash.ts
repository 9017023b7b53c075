import { repeatsMember } from '../repeats.js';
import { hashJson, sha256 } from './digest.js';
import type { LogEntry } from './schemas.js';

/** The hash that an entry ought to carry. `text` is the line that it was parsed from. May throw. */
export function entryHash(entry: LogEntry, text: string): string {
  // In canonical order `entry_hash` is the first member and `signature` the last, so both can be cut off.
  if (isCanonical(entry, text)) {
    const end = entry.signature ? text.lastIndexOf(',"signature":{') : -1;
    return sha256(`{${text.slice(text.indexOf(',') + 1, end)}}`);
  }
  if (repeatsMember(text, entry)) throw new Error('a member appears twice');
  const { entry_hash, signature, ...body } = entry;
  return hashJson(body);
}

/** True only if `text` is the RFC 8785 form of its parsed `value`, at a tenth of the cost of writing that form. */
export function isCanonical(value: unknown, text: string): boolean {
  // Spaces, a repeated member or a needless escape would each make the text longer.
  const escapes = text.includes('\\') ? (text.match(/\\["\\bfnrt]/g)?.length ?? 0) : 0;
  return shortestLength(value) + escapes === text.length;
}

/** Leaving escapes aside. NaN for keys out of order, and where length settles nothing: `1e2` is as short as `100`. */
function shortestLength(value: unknown): number {
  if (typeof value === 'string') return value.length + 2;
  if (typeof value === 'boolean') return value ? 4 : 5;
  if (typeof value === 'number' && value !== 0 && !(Number.isSafeInteger(value) && value % 100 !== 0))
    return NaN;
  if (typeof value !== 'object' || value === null) return String(value).length;
  let length = 1;
  if (Array.isArray(value)) {
    for (const item of value) length += shortestLength(item) + 1;
  } else {
    // Keys that may be integers sort before this one, and objects do not keep those in the order of the text.
    let previous = ':';
    for (const key in value) {
      if (key < previous) return NaN;
      length += key.length + 4 + shortestLength((value as Record<string, unknown>)[key]);
      previous = key;
    }
  }
  return Math.max(2, length);
}
