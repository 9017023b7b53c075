import { Unreadable } from '../vm/errors.js';
import { hostSpelling } from '../vm/primitives/host.js';
import { nfc } from '../vm/primitives/text.js';
import { Document, type Path, pathText } from './documents/document.js';
import { parseSyntax } from './documents/syntax.js';
import type { ReadPolicy } from './policies.js';

/**
 * A pattern is normalised as a request is, so it can meet a request's limits. By then its place is lost: this finds
 * the text in the documents again, and throws `PolicyError`.
 */
export function refuseUnreadable({ message }: Unreadable, policies: readonly ReadPolicy[]): never {
  for (const { format, chain } of policies) {
    for (const { source } of chain) {
      const document = new Document(parseSyntax(source), format.dialect);
      for (const [path, text] of textsIn(document.value, [])) {
        if ([nfc, hostSpelling].some((normalise) => complaintOf(normalise, text.trim()) === message))
          document.report(path, `\`${pathText(path)}\` cannot be matched: ${message}`);
      }
      document.assertValid();
    }
  }
  throw new Error(message);
}

function* textsIn(value: unknown, path: Path): Generator<[Path, string]> {
  if (typeof value === 'string') yield [path, value];
  if (typeof value !== 'object' || value === null) return;
  const members = Array.isArray(value) ? value.entries() : Object.entries(value);
  for (const [key, member] of members) yield* textsIn(member, [...path, key]);
}

function complaintOf(normalise: (text: string) => string, text: string): string | undefined {
  try {
    normalise(text);
    return undefined;
  } catch (error) {
    if (error instanceof Unreadable) return error.message;
    throw error;
  }
}
