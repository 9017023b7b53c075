import { hashJson, sha256 } from './digest.js';
import type { LogEntry } from './schemas.js';

/** The hash that an entry ought to carry. `text` is the line that it was parsed from. May throw. */
export function entryHash(entry: LogEntry, text: string): string {
  // In canonical order `entry_hash` is the first member and `signature` the last, so both can be cut off.
  if (isCanonical(entry, text)) {
    const end = entry.signature ? text.lastIndexOf(',"signature":{') : -1;
    return sha256(`{${text.slice(text.indexOf(',') + 1, end)}}`);
  }
  // JSON.parse keeps the last of two members with one name; a person, or grep, would believe the first.
  if (!isShortest(entry, text, false) && countMembers(text) !== countMembers(JSON.stringify(entry))) {
    throw new Error('a member appears twice');
  }
  const { entry_hash, signature, ...body } = entry;
  return hashJson(body);
}

/** True only if `text` is the RFC 8785 form of its parsed `value`, at a tenth of the cost of writing that form. */
export function isCanonical(value: unknown, text: string): boolean {
  return isShortest(value, text, true);
}

/** Spaces, a repeated member or a needless escape would each make the text longer. */
function isShortest(value: unknown, text: string, sorted: boolean): boolean {
  const escapes = text.includes('\\') ? (text.match(/\\["\\bfnrt]/g)?.length ?? 0) : 0;
  return shortestLength(value, sorted) + escapes === text.length;
}

/** Leaving escapes aside. NaN for keys out of order, and where length settles nothing: `1e2` is as short as `100`. */
function shortestLength(value: unknown, sorted: boolean): number {
  if (typeof value === 'string') return value.length + 2;
  if (typeof value === 'boolean') return value ? 4 : 5;
  if (typeof value === 'number' && value !== 0 && !(Number.isSafeInteger(value) && value % 100 !== 0))
    return NaN;
  if (typeof value !== 'object' || value === null) return String(value).length;
  let length = 1;
  if (Array.isArray(value)) {
    for (const item of value) length += shortestLength(item, sorted) + 1;
  } else {
    // Keys that may be integers sort before this one, and objects do not keep those in the order of the text.
    let previous = ':';
    for (const key in value) {
      if (sorted && key < previous) return NaN;
      length += key.length + 4 + shortestLength((value as Record<string, unknown>)[key], sorted);
      previous = key;
    }
  }
  return Math.max(2, length);
}

function countMembers(json: string): number {
  let count = 0;
  for (let at = 0, quoted = false; at < json.length; at++) {
    if (json[at] === '\\') at++;
    else if (json[at] === '"') quoted = !quoted;
    else if (json[at] === ':' && !quoted) count++;
  }
  return count;
}
