import { readText } from '../../compiler/read-file.js';
import { type Keyring, parseKeyring } from '../../guard/evidence/keyring.js';
import { parseSigningKey, type SigningKey } from '../../guard/evidence/sign.js';

const MAX_FILE_BYTES = 16 * 2 ** 20;

/** Parses a file's text, and names the file if that fails. */
export function parseFile<Value>(file: string, parse: (text: string) => Value): Value {
  // The error for a missing file would print the key.
  if (file.includes('-----BEGIN ')) throw new Error("give the name of the key's file, not its text");
  const text = readText(file, MAX_FILE_BYTES);
  try {
    return parse(text);
  } catch (cause) {
    throw new Error(`${file}: ${(cause as Error).message}`, { cause });
  }
}

export const readKeyring = (file: string): Keyring => parseFile(file, parseKeyring);
export const readSigningKey = (file: string): SigningKey => parseFile(file, parseSigningKey);

export const prettyJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;
