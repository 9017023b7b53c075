import { once } from 'node:events';
import type { Writable } from 'node:stream';
import { MAX_REQUEST_BYTES } from '../../vm/limits.js';

const NEWLINE = 0x0a;
const END_BYTES = 256;

/** The start and the end of a line, which is all that is kept of one past the limit. */
export interface Ends {
  head: Buffer;
  tail: Buffer;
}

export const endsOf = (line: Buffer): Ends => ({
  head: line.subarray(0, END_BYTES),
  tail: line.subarray(-END_BYTES),
});

export async function* linesOf(stream: AsyncIterable<Buffer>): AsyncGenerator<Buffer | Ends> {
  let pieces: Buffer[] = [];
  let length = 0;

  function add(piece: Buffer): void {
    length += piece.length;
    pieces.push(piece);
    if (length > MAX_REQUEST_BYTES) pieces = Object.values(endsOf(Buffer.concat(pieces)));
  }

  function take(): Buffer | Ends {
    const line = length > MAX_REQUEST_BYTES ? { head: pieces[0]!, tail: pieces[1]! } : Buffer.concat(pieces);
    [pieces, length] = [[], 0];
    return line;
  }

  for await (const chunk of stream) {
    let start = 0;
    for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
      add(chunk.subarray(start, end));
      yield take();
      start = end + 1;
    }
    add(chunk.subarray(start));
  }
  if (length > 0) yield take();
}

/** Waits while a stream's reader is behind. A reader that has gone is not waited for. */
export async function drained(stream: Writable): Promise<void> {
  if (stream.writableNeedDrain) await once(stream, 'drain').catch(() => {});
}
