import { isObject } from '../../vm/json.js';
import { attempt } from '../errors.js';
import { members, type Payload } from '../harnesses/dialect.js';
import { repeatsMember } from '../repeats.js';
import { type Ends, endsOf } from './lines.js';

export type Id = string | number;

/** A JSON-RPC message, with the text that is passed on. */
export interface Message {
  text: string;
  body: Payload;
}

const PARSE_ERROR = -32700;
const INVALID_REQUEST = -32600;

/** Why a line is not passed on. `body` is what could be read of it. */
export class Unreadable extends Error {
  constructor(
    message: string,
    readonly body: Payload = {},
    readonly code = INVALID_REQUEST,
  ) {
    super(message);
  }
}

export const isId = (id: unknown): id is Id => typeof id === 'string' || Number.isSafeInteger(id);

const decoder = new TextDecoder('utf-8', { fatal: true });

/** Reads a line that every JSON parser reads alike, or throws. A blank line gives nothing. */
export function readMessage(line: Buffer | Ends): Message | undefined {
  if ('head' in line)
    throw new Unreadable('the message is larger than the limit of 16 MiB', envelopeIn(line));
  const text = attempt(() => decoder.decode(line).trim());
  if (text === '') return undefined;
  const body: unknown = text && attempt(() => JSON.parse(text));
  if (text === undefined || body === undefined)
    throw new Unreadable('the line is not JSON in UTF-8', envelopeIn(endsOf(line)), PARSE_ERROR);
  if (Array.isArray(body)) throw new Unreadable('batches are not supported');
  if (!isObject(body)) throw new Unreadable('the message is not a JSON object');
  const repeats = attempt(() => repeatsMember(text, body));
  if (repeats !== false)
    throw new Unreadable(`the message ${repeats ? 'repeats a key' : 'is nested too deeply'}`, body);
  // To JSON a carriage return is a space, but Python's readers end a line there.
  return { text: text.replaceAll('\r', ' '), body };
}

const SCALAR = String.raw`"(?:jsonrpc|id|method)"\s*:\s*(?:"(?:[^"\\]|\\.)*"|-?\d+)`;
const LEADING = new RegExp(String.raw`^\s*\{((?:\s*${SCALAR}\s*,)*)`);
const TRAILING = new RegExp(String.raw`((?:,\s*${SCALAR}\s*)*)\}\s*$`);

/**
 * The id and method of a line that cannot be parsed, so that whoever waits for it can be told. They stand before or
 * after the one bulky member.
 */
function envelopeIn({ head, tail }: Ends): Payload {
  const [before = '', after = ''] = [LEADING.exec(`${head}`)?.[1], TRAILING.exec(`${tail}`)?.[1]];
  return attempt(() => JSON.parse(`{${before}"params":null${after}}`)) ?? {};
}

const ENVELOPE = ['jsonrpc', 'id', 'method', 'params', 'result', 'error'];

/** The requests that are put to the guard, and the parameter that names what each one wants. */
export const GATED = new Map<unknown, string>([
  ['tools/call', 'name'],
  ['resources/read', 'uri'],
]);

/** A name as the laxest servers read it: Go's ignore case and mend surrogates, and C's stop at a NUL. */
const folded = (name: string): string => name.split('\0', 1)[0]!.toWellFormed().toUpperCase().toLowerCase();

/** Throws if a server could take a client's message for another call than the guard does. */
export function checkUnambiguous({ body }: Message): void {
  const problem = ambiguity(body);
  if (problem) throw new Unreadable(problem, body);
}

function ambiguity(body: Payload): string | undefined {
  const { id, method = '', params } = body;
  if (collide([...new Set([...ENVELOPE, ...Object.keys(body)])]))
    return 'a member of the message is misspelt';
  if (typeof method !== 'string') return 'the method must be a string';
  if (method && id !== undefined && !isId(id)) return 'the id must be a string or an integer below 2^53';
  const subject = GATED.get(folded(method).trim());
  if (!subject) return undefined;
  if (!GATED.has(method)) return 'the method is misspelt';
  if (id === undefined) return `${method} needs an id`;
  const { [subject]: name, arguments: input } = members(params);
  if (typeof name !== 'string' || !/^\P{Cc}+$/u.test(name) || name !== name.trim())
    return `the ${subject} must be a string, without control characters or spaces around it`;
  if (!isObject(input ?? {})) return 'the arguments must be an object';
  const names = [[...new Set(['arguments', ...Object.keys(params!)])], Object.keys(input ?? {})];
  return names.some(collide) ? 'a server could take two of the parameters for one' : undefined;
}

function collide(keys: string[]): boolean {
  return keys.includes('__proto__') || new Set(keys.map(folded)).size < keys.length;
}
