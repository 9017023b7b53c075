export type Json = null | boolean | number | string | readonly Json[] | JsonObject;

export interface JsonObject {
  readonly [key: string]: Json;
}

export const isList = Array.isArray;
export const isString = (value: unknown): value is string => typeof value === 'string';

export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !isList(value);

/**
 * V8 gives a map with the key `1023` an array of 1,500 slots, so a small file of such maps could fill the heap.
 * Once one of its numbered members has been read-only, it keeps them all in a hash table.
 */
export function keepSparse(map: object, key: string): void {
  if (key.charCodeAt(0) > 0x39) return;
  for (const writable of [false, true]) Object.defineProperty(map, key, { writable });
}

const lengthOf = (value: object): number => (isList(value) ? value.length : -1);

/** Deep equality of JSON values. The depth of `expected` bounds the recursion. */
export function jsonEquals(expected: unknown, actual: unknown): boolean {
  if (typeof expected !== 'object' || typeof actual !== 'object' || !expected || !actual) {
    return expected === actual;
  }
  // Listing the keys of a long list takes far longer than asking for its length.
  if (lengthOf(expected) !== lengthOf(actual)) return false;
  const keys = Object.keys(actual) as (keyof object)[];
  return (
    keys.every((key) => Object.hasOwn(expected, key) && jsonEquals(expected[key], actual[key])) &&
    keys.length === Object.keys(expected).length
  );
}

/** Orders strings as their UTF-8 bytes sort. The default order differs above U+D7FF. */
export function byCodePoint(left: string, right: string): number {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  return (left.codePointAt(at) ?? -1) - (right.codePointAt(at) ?? -1);
}

/** Most text has nothing to escape, and `JSON.stringify` is slow to start. */
const quoted = (text: string): string =>
  /[^ !#-[\]-\ud7ff]/.test(text) ? JSON.stringify(text) : `"${text}"`;

/**
 * RFC 8785 text of a JSON value. Members that are `undefined` are left out.
 * `keyOrder` replaces the RFC's order, which is by UTF-16 unit.
 */
export function canonicalJson(value: unknown, keyOrder?: (left: string, right: string) => number): string {
  if (isString(value)) return quoted(value);
  if (typeof value === 'number' && !Number.isFinite(value)) throw new RangeError(`${value} has no JSON form`);
  if (isList(value)) return `[${value.map((item) => canonicalJson(item ?? null, keyOrder)).join(',')}]`;
  if (!isObject(value)) return JSON.stringify(value);
  let members = '';
  for (const key of Object.keys(value).sort(keyOrder)) {
    if (value[key] === undefined) continue;
    members += `${members && ','}${quoted(key)}:${canonicalJson(value[key], keyOrder)}`;
  }
  return `{${members}}`;
}
