import { hostOf } from './host.js';
import { addedLines } from './patch.js';
import { ASCII, LOWER_CASE, NEVER, PLAIN_HOST, PLAIN_PATH, type Shape } from './shapes.js';
import { fold, nfc, resolveSegments } from './text.js';

/** How a string becomes the subject, or subjects, of an automaton. */
export interface Form {
  readonly name: string;
  /** Recognises strings that are their own subject. Absent if all are. */
  readonly shape: Shape | undefined;
  /** Whether its strings are mostly names, such as those of tools, which come again and again. */
  readonly repeats?: true;
  normalise(text: string): string | readonly string[];
}

/** A program names a form by its index. */
export const FORMS = [
  { name: 'text', shape: undefined, normalise: (text) => text },
  { name: 'nfc', shape: ASCII, repeats: true, normalise: nfc },
  { name: 'folded', shape: LOWER_CASE, repeats: true, normalise: fold },
  { name: 'path', shape: PLAIN_PATH, normalise: (text) => resolveSegments(nfc(text).replaceAll('\\', '/')) },
  { name: 'posix_path', shape: PLAIN_PATH, normalise: resolveSegments },
  { name: 'host', shape: PLAIN_HOST, normalise: (text) => hostOf(text) ?? [] },
  { name: 'added_lines', shape: NEVER, normalise: addedLines },
] as const satisfies readonly Form[];

export type FormName = (typeof FORMS)[number]['name'];
