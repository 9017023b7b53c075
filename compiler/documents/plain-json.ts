import type { Json, JsonObject } from '../../vm/json.js';
import { MAX_DOCUMENT_DEPTH, MAX_DOCUMENT_NODES } from '../limits.js';

const STRING_OR_SPACE = /("[^"\\]*(?:\\.[^"\\]*)*")|\s+/g;
/** V8 reorders numbered keys and can spend kilobytes on each. An escape may spell one, or half a surrogate pair. */
const NEEDS_CARE = /"\d+"\s*:|\\u/;

/**
 * The value of a JSON object in which no format could find fault, read without the far slower YAML
 * parser. Anything else gives `undefined`, and is left to the reader that can say what is wrong and where.
 */
export function plainJson(text: string): JsonObject | undefined {
  if (!text.trimStart().startsWith('{') || NEEDS_CARE.test(text)) return undefined;
  let value: JsonObject;
  try {
    value = JSON.parse(text);
  } catch {
    return undefined;
  }
  // A repeated key, or a number that is not spelt in its shortest way, would not be written back.
  const isPlain =
    nodesIn(value, 0) <= MAX_DOCUMENT_NODES && JSON.stringify(value) === text.replace(STRING_OR_SPACE, '$1');
  return isPlain ? value : undefined;
}

/** Keys count as nodes. The count is infinite for nesting past the limit, or a number that is no safe integer. */
function nodesIn(value: Json, depth: number): number {
  if (typeof value === 'number' && !Number.isSafeInteger(value)) return Number.POSITIVE_INFINITY;
  if (typeof value !== 'object' || value === null) return 1;
  if (depth >= MAX_DOCUMENT_DEPTH) return Number.POSITIVE_INFINITY;
  const members = Object.values(value);
  let nodes = Array.isArray(value) ? 1 : 1 + members.length;
  for (const member of members) nodes += nodesIn(member, depth + 1);
  return nodes;
}
