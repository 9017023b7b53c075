const QUOTE = 0x22;
const COLON = 0x3a;
const BACKSLASH = 0x5c;

/**
 * Whether an object in `json` names a member twice. `value` is what `JSON.parse` made of it, which keeps the last of
 * the two, where other readers keep the first. Throws if it nests too deeply to count.
 */
export const repeatsMember = (json: string, value: unknown): boolean =>
  membersWritten(json) > membersOf(value);

function membersWritten(json: string): number {
  let count = 0;
  for (let at = 0; at < json.length; at++) {
    const unit = json.charCodeAt(at);
    if (unit === COLON) count++;
    else if (unit === QUOTE) at = closingQuote(json, at);
  }
  return count;
}

function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); ; at = json.indexOf('"', at + 1)) {
    let backslashes = 0;
    while (json.charCodeAt(at - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return at;
  }
}

function membersOf(value: unknown): number {
  if (typeof value !== 'object' || value === null) return 0;
  const parts = Array.isArray(value) ? value : Object.values(value);
  let count = parts === value ? 0 : parts.length;
  for (const part of parts) count += membersOf(part);
  return count;
}
