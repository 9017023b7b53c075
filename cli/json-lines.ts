import { isUtf8 } from 'node:buffer';
import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { causeOf, takeStandardInput } from '../compiler/read-file.js';
import { MAX_REQUEST_BYTES } from '../vm/limits.js';

/** One JSON value of the input, or why its line could not be read. */
export interface Entry {
  readonly line: number;
  readonly value: unknown;
  readonly error: string | undefined;
}

const NEWLINE = 0x0a;
const TOO_LONG = 'is longer than the limit of 16 MiB';

/**
 * Reads JSON Lines, or one value written over many lines, from a file or standard input. Entries come in
 * batches as the input arrives. Blank lines, and lines that start with `#` or `//`, are skipped.
 */
export async function* readJsonLines(path = '-'): AsyncGenerator<Entry[]> {
  const parser = new LineParser();
  let unfinished: Buffer[] = [];
  let unfinishedBytes = 0;
  for await (const chunk of chunksOf(path)) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) {
      const firstEnd = chunk.indexOf(NEWLINE);
      if (unfinishedBytes + firstEnd > MAX_REQUEST_BYTES) parser.refuseLine(TOO_LONG);
      else parser.addBytes(Buffer.concat([...unfinished, chunk.subarray(0, firstEnd)]));
      if (firstEnd + 1 < end) parser.addBytes(chunk.subarray(firstEnd + 1, end - 1));
      [unfinished, unfinishedBytes] = [[], 0];
      yield parser.take();
    }
    unfinishedBytes += chunk.length - end;
    if (unfinishedBytes <= MAX_REQUEST_BYTES) unfinished.push(chunk.subarray(end));
  }
  if (unfinishedBytes > MAX_REQUEST_BYTES) parser.refuseLine(TOO_LONG);
  else parser.addBytes(Buffer.concat(unfinished));
  parser.release();
  yield parser.take();
}

async function* chunksOf(path: string): AsyncGenerator<Buffer> {
  if (path === '-') takeStandardInput();
  try {
    yield* path === '-' ? process.stdin : createReadStream(path);
  } catch (error) {
    throw new Error(`cannot read ${path}: ${causeOf(error)}`);
  }
}

/** Writes to standard output, waiting while its reader is behind. */
export async function print(text: string): Promise<void> {
  if (text && !process.stdout.write(text)) await once(process.stdout, 'drain');
}

class LineParser {
  private entries: Entry[] = [];
  private line = 0;
  /** The lines of what may be one value, from a line that opens an object and does not close it. */
  private held: { line: number; text: string }[] = [];
  private heldLength = 0;
  private depth = 0;

  take(): Entry[] {
    return this.entries.splice(0);
  }

  addBytes(lines: Buffer): void {
    if (isUtf8(lines)) for (const text of lines.toString().split('\n')) this.addLine(text);
    else if (!lines.includes(NEWLINE)) this.refuseLine('is not UTF-8 text');
    else for (const text of lines.toString('latin1').split('\n')) this.addBytes(Buffer.from(text, 'latin1'));
  }

  refuseLine(why: string): void {
    this.release();
    this.entries.push(unreadableLine(++this.line, why));
  }

  /** Gives up the held lines: as one value if they are one, or were laid out as one, and otherwise each by itself. */
  release(): void {
    const [first] = this.held;
    if (!first) return;
    const whole = parseLine(first.line, this.held.map(({ text }) => text).join('\n'));
    const isOne = !whole.error || first.text.trim() === '{';
    if (isOne) this.entries.push(whole);
    else for (const { line, text } of this.held) this.entries.push(parseLine(line, text));
    this.held = [];
    this.heldLength = 0;
    this.depth = 0;
  }

  private addLine(raw: string): void {
    const line = ++this.line;
    const text = raw[0] === '\uFEFF' ? raw.slice(1) : raw;
    const opens = text[0] === '{';
    if (!opens && /^\s*(#|\/\/|$)/.test(text)) return;
    // In an indented value, only the first and last lines have a brace in the first column.
    const isFlush = this.held[0]?.text.trim() === '{' && this.held[1]?.text[0] === '"';
    if ((opens && !isFlush) || this.heldLength > MAX_REQUEST_BYTES) this.release();
    const entry = this.held.length === 0 ? parseLine(line, text) : undefined;
    if (entry && !(entry.error && /^\s*\{/.test(text) && /[{[,:]\s*$/.test(text.slice(-80))))
      this.entries.push(entry);
    else {
      this.held.push({ line, text });
      this.heldLength += text.length;
      this.depth += bracketsLeftOpen(text);
      if (this.depth <= 0 || (text[0] === '}' && !isFlush)) this.release();
    }
  }
}

function bracketsLeftOpen(text: string): number {
  const brackets = text.replace(/\\./g, '').replace(/"[^"]*"|[^"[\]{}]+|"/g, '');
  return 2 * brackets.replace(/[\]}]/g, '').length - brackets.length;
}

function parseLine(line: number, text: string): Entry {
  if (text.length > MAX_REQUEST_BYTES) return unreadableLine(line, TOO_LONG);
  try {
    return { line, value: JSON.parse(text), error: undefined };
  } catch (error) {
    return unreadableLine(line, faultOf(text, error as Error));
  }
}

function faultOf(text: string, { message }: Error): string {
  if (/^\s*\[\s*$/.test(text)) return 'opens a list: give one object a line instead';
  if (/\}\r+\{/.test(text)) return 'has a lone CR between values: end lines with LF or CRLF';
  // The engine's message can quote the line, which may hold a secret.
  return ['is not valid JSON', /at position \d+/.exec(message)?.[0]].join(' ').trimEnd();
}

function unreadableLine(line: number, why: string): Entry {
  return { line, value: undefined, error: `line ${line} ${why}` };
}
