import {
  appendFileSync,
  closeSync,
  fstatSync,
  ftruncateSync,
  openSync,
  readdirSync,
  readSync,
  writeSync,
} from 'node:fs';
import { join, parse } from 'node:path';
import { parseJson } from './json.js';

const NEWLINE = 0x0a;

/** The files that `log.jsonl` was rotated into, oldest first: `log.000001.jsonl` and so on. */
export function archivesOf(file: string): string[] {
  const { dir, base } = parse(file);
  return readdirSync(dir || '.')
    .filter((name) => name !== base && liveName(name) === base)
    .sort()
    .map((name) => join(dir, name));
}

const ARCHIVE_NUMBER = /\.(\d{6})(?=(?:\.[^./\\]+)?$)/;

/** The name that a file had before it was rotated. */
export function liveName(file: string): string {
  return file.replace(ARCHIVE_NUMBER, '');
}

export function nextArchive(file: string): string {
  const { dir, name, ext } = parse(file);
  const latest = Number(archivesOf(file).at(-1)?.match(ARCHIVE_NUMBER)?.[1] ?? 0);
  return join(dir, `${name}.${String(latest + 1).padStart(6, '0')}${ext}`);
}

/** Whether text after the last newline is the start of an entry, or the zeros that a power cut leaves. */
export function isTorn(rest: string): boolean {
  return (rest[0] === '{' || rest[0] === '\0') && !rest.includes('\r') && parseJson(rest) === undefined;
}

/** The last line of the first `size` bytes that is not blank, where it starts, and whether a newline follows it. */
export function lastLine(
  fd: number,
  size = fstatSync(fd).size,
): { text: string; start: number; ended: boolean } {
  for (let window = 8192; ; window *= 8) {
    const offset = Math.max(0, size - window);
    const bytes = Buffer.allocUnsafe(size - offset);
    readSync(fd, bytes, 0, bytes.length, offset);
    const end = bytes.findLastIndex((byte) => byte > 0x20 || byte === 0) + 1;
    const start = bytes.subarray(0, end).lastIndexOf(NEWLINE) + 1;
    if (start === 0 && offset > 0) continue;
    const text = bytes.toString('utf8', start, end).trim();
    return { text, start: offset + start, ended: end === 0 || bytes.includes(NEWLINE, end) };
  }
}

/**
 * Makes the log end with a whole line, and returns that line and the log's size. What an interrupted writer
 * left was never answered: it moves to `FILE.torn`, so that any verifier can read on.
 */
export function mendTail(fd: number, file: string): { text: string; size: number } {
  const { size } = fstatSync(fd);
  const { text, start, ended } = lastLine(fd, size);
  if (ended) return { text, size };
  if (isTorn(text)) {
    appendFileSync(`${file}.torn`, `${text}\n`, { mode: 0o600 });
    ftruncateSync(fd, start);
    return { text: lastLine(fd, start).text, size: start };
  }
  // A whole entry lacks only its newline. Any other text is left alone, for the caller to refuse.
  return { text, size: text.endsWith('}') ? size + writeSync(fd, '\n') : size };
}

export function withFile<Result>(path: string, flags: string, use: (fd: number) => Result): Result {
  const fd = openSync(path, flags, 0o600);
  try {
    return use(fd);
  } finally {
    closeSync(fd);
  }
}
