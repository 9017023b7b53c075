import { styleText } from 'node:util';
import { causeOf } from '../compiler/read-file.js';
import type { Verdict } from '../vm/program.js';

/** Exit status by decision. Status 1 is an error or a failed check. */
export const EXIT_STATUS: Record<Verdict, number> = { allow: 0, deny: 2, warn: 3 };

type Style = Parameters<typeof styleText>[0];

const VERDICT_COLOURS: Record<Verdict, Style> = { allow: 'green', warn: 'yellow', deny: 'red' };

/** Colours text, where standard output is a terminal and `NO_COLOR` is unset. */
export function paint(style: Style, text: string): string {
  return styleText(style, text, { stream: process.stdout, validateStream: true });
}

export function paintVerdict(verdict: Verdict, text: string = verdict): string {
  return paint(VERDICT_COLOURS[verdict], text);
}

/** Escapes whatever a terminal would obey rather than show. Text from a file or an agent goes through it. */
export function printable(text: string): string {
  // Unicode's classes take a millisecond to build.
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(
    /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

/** As `printable`, for text whose line breaks are ours. */
export function printableLines(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

/** Reports an error without a stack trace, and makes the command exit with `status`. */
export function fail(error: unknown, status = 1): void {
  const { message = String(error), syscall, path } = Object(error) as Partial<NodeJS.ErrnoException>;
  process.stderr.write(
    `error: ${printableLines(syscall && path ? `${path}: ${causeOf(error)}` : message)}\n`,
  );
  process.exitCode = status;
}
