import { isObject, type Json, type JsonObject, jsonEquals } from '../../../vm/json.js';

/** Fewer requests, which between them hold the members of each of these. Neighbours are joined where they agree. */
export function combined(requests: readonly JsonObject[]): JsonObject[] {
  const joined: JsonObject[] = [];
  for (const request of requests) {
    if (joined.length === 0 || !agree(joined.at(-1), request)) joined.push(Object.create(null));
    addTo(joined.at(-1)!, request);
  }
  return joined;
}

function agree(held: unknown, value: unknown): boolean {
  if (!isObject(held) || !isObject(value)) return held === undefined || jsonEquals(held, value);
  return Object.entries(value).every(([key, member]) => agree(held[key], member));
}

/** Maps have no prototype, since a field may be called `constructor`. */
function addTo(held: Record<string, Json | undefined>, request: JsonObject): void {
  for (const [key, member] of Object.entries(request)) {
    held[key] ??= isObject(member) ? Object.create(null) : member;
    if (isObject(member)) addTo(held[key] as JsonObject, member as JsonObject);
  }
}
