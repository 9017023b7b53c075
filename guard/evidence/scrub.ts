import { isObject, jsonEquals } from '../../vm/json.js';
import { secretsIn, withoutSecrets } from './passwords.js';
import { recordedTargets } from './recorded.js';
import type { Receipt } from './schemas.js';
import { OWN_CONTEXT } from './vocabulary.js';

const MAX_TEXT = 4096;
const MAX_ITEMS = 256;
const MAX_DEPTH = 16;
const MAX_SECRETS = 32;
/** Characters kept of one receipt's text. It bounds the line that a reader must hold. */
const MAX_TOTAL = 2 ** 20;
/** Names, hashes and verdicts are this short, and outlast the total. */
const ALWAYS_KEPT = 128;

export const CUT = '[CUT]';

/** Members that an agent must not be able to mask by passing their text off as a password. */
const NOT_AN_AGENTS =
  /^(?:decision|outcome|rule_block|rule_path|matched_rule|type|verb|host|tool|\w+_(?:id|hash))$/;

/** Whether part of a logged value was redacted or cut. */
export function isAltered(value: unknown): boolean {
  return /\[(?:REDACTED:|CUT\])/.test(JSON.stringify(value) ?? '');
}

/** A copy of a receipt that is safe to store or send: no secrets, bounded size, well-formed Unicode. */
export function scrub(receipt: Receipt): Receipt {
  const clean = cleaner(secretsOf(receipt));
  const { context, ...plain } = receipt.action;
  const result: Receipt = {
    ...receipt,
    ...clean({ actor: receipt.actor, reason: receipt.reason }),
    action: clean(plain),
    rule_trace: receipt.rule_trace.map(clean),
  };
  if (!context) return result;

  // HushSpec wants a sensitive member of the caller's context dropped, not masked.
  const { [OWN_CONTEXT]: own, ...given } = context;
  const cleaned = clean(given);
  const withheld = Object.keys(cleaned).filter((key) => !jsonEquals(cleaned[key], given[key]));
  for (const key of withheld) delete cleaned[key];
  if (withheld.length > 0) cleaned[OWN_CONTEXT] = { ...(clean(own) as object), withheld };
  else if (own) cleaned[OWN_CONTEXT] = clean(own);
  result.action.context = cleaned;
  return result;
}

/**
 * Once a shell's variables are expanded, a secret reappears without the words that gave it away, and in a host
 * name without its capitals. The longest come first, since one may hold another.
 */
function secretsOf(receipt: Receipt): string[] {
  const secrets = [...new Set(recordedTargets(receipt))].flatMap((text) =>
    typeof text === 'string' ? secretsIn(text) : [],
  );
  return [...new Set(secrets)]
    .filter((secret) => secret.length >= 6)
    .slice(0, MAX_SECRETS)
    .flatMap((secret) => [secret, secret.toLowerCase()])
    .sort((left, right) => right.length - left.length);
}

function cleaner(secrets: readonly string[]): <Value>(value: Value) => Value {
  let room = MAX_TOTAL;

  /** The name goes with the text, because `password` may be the only sign of a secret. */
  function cleanText(text: string, name = ''): string {
    let whole = withoutSecrets(`${name}=${text}`).slice(name.length + 1);
    if (secrets.length > 0 && !NOT_AN_AGENTS.test(name)) whole = masked(whole, secrets);
    const limit = room > 0 ? MAX_TEXT : ALWAYS_KEPT;
    const kept = whole.length > limit ? whole.slice(0, limit) + CUT : whole;
    room -= kept.length;
    return kept.toWellFormed();
  }

  function cleanList(items: unknown[], depth: number): unknown[] {
    // In an argument list, an option and its secret are separate words.
    const words = items.every((item) => typeof item === 'string') ? items.join(' ') : '';
    if (withoutSecrets(words) !== words) return [cleanText(words)];
    const kept = items.slice(0, MAX_ITEMS).map((item) => clean(item, depth + 1) ?? null);
    return items.length > MAX_ITEMS ? [...kept, CUT] : kept;
  }

  function clean(value: unknown, depth: number, name?: string): unknown {
    if (typeof value === 'string')
      return name === 'content' || name === 'patch' ? CUT : cleanText(value, name);
    if (value === null || typeof value === 'boolean' || Number.isFinite(value)) return value;
    if (typeof value !== 'object') return undefined;
    if (depth > MAX_DEPTH || (depth > 1 && room < -MAX_TOTAL)) return CUT;
    room -= 8;
    if (!isObject(value)) return cleanList(value as unknown[], depth);
    const members: [string, unknown][] = [];
    for (const key of Object.keys(value).slice(0, MAX_ITEMS)) {
      if (value[key] === undefined) continue;
      const safeKey = /^[a-z_]{1,24}$/.test(key) ? key : cleanText(key);
      members.push([safeKey, clean(value[key], depth + 1, safeKey)]);
    }
    return Object.fromEntries(members);
  }

  return <Value>(value: Value) => clean(value, 0) as Value;
}

/** By way of a noncharacter, so that no secret is looked for in the mask of another. */
function masked(text: string, secrets: readonly string[]): string {
  const marked = secrets.reduce((rest, secret) => rest.replaceAll(secret, '\uffff'), text);
  return marked === text ? text : marked.replaceAll('\uffff', '[REDACTED:repeated]');
}
