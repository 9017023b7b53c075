import { closeSync, openSync, readSync } from 'node:fs';
import { hasMagic } from '../vm/image.js';

const CHUNK_BYTES = 64 * 1024;

let isInputTaken = false;

/** A second reader of standard input would find it empty, and blame the text. */
export function takeStandardInput(): void {
  if (isInputTaken) throw new Error('standard input can be read only once: name a file for one of the two');
  isInputTaken = true;
}

/** Reads a file or pipe, stopping one byte past `limit` so that the caller can refuse it. `-` is standard input. */
export function readUpTo(path: string, limit: number): Uint8Array {
  if (path === '-') takeStandardInput();
  const chunks: Uint8Array[] = [];
  let descriptor = 0;
  try {
    if (path !== '-') descriptor = openSync(path, 'r');
    for (let room = limit + 1; room > 0; room -= chunks.at(-1)!.length) {
      const chunk = Buffer.allocUnsafe(Math.min(room, CHUNK_BYTES));
      const length = readSync(descriptor, chunk);
      if (length === 0) break;
      chunks.push(chunk.subarray(0, length));
    }
  } catch (error) {
    throw new Error(`cannot read ${path}: ${causeOf(error)}`);
  } finally {
    if (descriptor > 0) closeSync(descriptor);
  }
  return new Uint8Array(Buffer.concat(chunks));
}

/** Reads UTF-8 text of at most `limit` bytes, without its byte-order mark. */
export function readText(path: string, limit: number): string {
  const bytes = readUpTo(path, limit);
  if (hasMagic(bytes)) throw new Error(`${path} is a compiled program, but text is needed here`);
  if (bytes.length > limit) throw new Error(`${path} is larger than the limit of ${limit / 2 ** 20} MiB`);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new Error(`${path} is not UTF-8 text: save it with that encoding`);
  }
}

/** A system error without its code and call: `no such file or directory`. */
export function causeOf(error: unknown): string {
  const { message, code } = error as NodeJS.ErrnoException;
  if (code === 'EISDIR') return 'it is a folder';
  return /\bE[A-Z]+: ([^,]+)/.exec(message)?.[1] ?? message;
}
