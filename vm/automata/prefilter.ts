import { StateKind } from '../image.js';
import { CHUNK_TAIL, CHUNK_UNITS, MAX_FRONTIER } from '../tuning.js';
import type { Nfa } from './nfa.js';
import { contains, type Ranges } from './ranges.js';

/*
 * The filter knows the first five bytes of every match. Patterns are dealt into eight buckets, and
 * bit `8 * offset + bucket` of `table[pair]` is set if that pair of bytes can lie `offset` bytes into a
 * match from that bucket. Reading every other pair, a match shows either at offsets 0 and 2 or at 1 and 3,
 * so `table[pair] & (table[nextPair] >>> 16)` is zero wherever none starts.
 */
enum Layout {
  buckets = 8,
  offsets = 4,
}
export const PREFILTER_BYTES = 4 * 65536;

const encoder = new TextEncoder();
const bytes = new Uint8Array(3 * CHUNK_UNITS + CHUNK_TAIL);
const view = new DataView(bytes.buffer);

/** Finds the places in a long text where a match may start. It never misses one. */
export class Prefilter {
  readonly #table: Int32Array;
  #chunkEnd = 0;
  #chunkBytes = 0;
  #chunkIsAscii = false;
  /** One position in the chunk, as a UTF-16 unit of the text and as a byte of `bytes`. */
  #unit = 0;
  #byte = 0;

  constructor(nfa: Nfa) {
    this.#table = buildTable(nfa);
  }

  /** Call before each new text. */
  reset(): void {
    this.#chunkEnd = 0;
  }

  /** No match starts from `from` up to the position returned. `from` must not decrease between calls. */
  skip(text: string, from: number): number {
    if (from >= this.#chunkEnd) this.#encode(text, from);
    this.#seek(from, this.#chunkBytes);
    const isLast = this.#chunkEnd === text.length;
    const candidate = firstCandidate(this.#table, this.#byte, this.#chunkBytes + (isLast ? 1 : -CHUNK_TAIL));
    if (candidate === undefined) return isLast ? text.length : this.#chunkEnd - CHUNK_TAIL - 2;
    this.#seek(this.#chunkEnd, candidate);
    return this.#unit;
  }

  #encode(text: string, from: number): void {
    const { read, written } = encoder.encodeInto(text.slice(from, from + CHUNK_UNITS), bytes);
    this.#chunkEnd = from + read;
    this.#chunkBytes = written;
    this.#chunkIsAscii = read === written;
    this.#unit = from;
    this.#byte = 0;
  }

  /** Moves forward until either position is reached. */
  #seek(toUnit: number, toByte: number): void {
    let unit = this.#unit;
    let byte = this.#byte;
    while (unit < toUnit && byte < toByte) {
      const room = Math.min(toUnit - unit, toByte - byte);
      let ascii = this.#chunkIsAscii ? room : 0;
      while (ascii + 4 <= room && (view.getInt32(byte + ascii, true) & 0x80808080) === 0) ascii += 4;
      const lead = bytes[byte]!;
      byte += ascii || (lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4);
      unit += ascii || (lead < 0xf0 ? 1 : 2);
    }
    this.#unit = unit;
    this.#byte = byte;
  }
}

function firstCandidate(table: Int32Array, from: number, end: number): number | undefined {
  const pairAt = (at: number): number => table[view.getUint16(at, true)]!;
  for (
    let block = firstSuspectBlock(table, from, end);
    block < end;
    block = firstSuspectBlock(table, block + 8, end)
  ) {
    // The block was judged by two of the four offsets. All four rule out nearly every false start.
    for (let at = Math.max(from, block - 1); at < block + 7; at++) {
      if (pairAt(at) & (pairAt(at + 1) >>> 8) & (pairAt(at + 2) >>> 16) & (pairAt(at + 3) >>> 24)) return at;
    }
  }
  return undefined;
}

/** The hot loop: one test for the eight starts from the byte before a block, and no calls. */
function firstSuspectBlock(table: Int32Array, from: number, end: number): number {
  const words = view;
  let block = from;
  for (let last = table[words.getUint16(block, true)]!; block < end; block += 8) {
    const low = words.getInt32(block + 2, true);
    const high = words.getInt32(block + 6, true);
    const first = table[low & 0xffff]!;
    const second = table[low >>> 16]!;
    const third = table[high & 0xffff]!;
    const fourth = table[high >>> 16]!;
    if (
      (last & (first >>> 16)) |
      (first & (second >>> 16)) |
      (second & (third >>> 16)) |
      (third & (fourth >>> 16))
    )
      break;
    last = fourth;
  }
  return block;
}

/** The states that could consume the next byte, or `undefined` if any byte could come next. */
type Frontier = number[] | undefined;

/** Lookaround is assumed to pass, which can only add candidates. */
function frontierOf({ states }: Nfa, from: number[], limit = MAX_FRONTIER): Frontier {
  const reached = new Set(from);
  for (const index of reached) {
    const { kind, a, b } = states[index]!;
    if (kind === StateKind.accept || reached.size > limit) return undefined;
    if (kind === StateKind.fork) reached.add(a);
    if (kind !== StateKind.char) reached.add(b);
  }
  return [...reached].filter((index) => states[index]!.kind === StateKind.char);
}

const ALL_BYTES = [...Array(256).keys()];

const leavesAscii = (ranges: Ranges): boolean => ranges.at(-1)! > 128;

const firstBytes = (classes: Ranges[]): number[] =>
  ALL_BYTES.filter((byte) =>
    classes.some((ranges) => (byte < 128 ? contains(ranges, byte) : leavesAscii(ranges))),
  );

function buildTable(nfa: Nfa): Int32Array {
  const classOf = (state: number): Ranges => nfa.classes[nfa.states[state]!.a]!;
  // Past a code point of several bytes, the offsets of what follows are not known.
  const advance = (frontier: number[]): Frontier =>
    frontier.map(classOf).some(leavesAscii)
      ? undefined
      : frontierOf(
          nfa,
          frontier.map((state) => nfa.states[state]!.b),
        );

  const table = new Int32Array(65536);
  const first = frontierOf(nfa, [nfa.states.length - 1], nfa.states.length);
  // A pattern that matches the empty text starts everywhere.
  if (!first) return table.fill(-1);
  const bucketOf = new Map(
    [...new Set(first.map(classOf))].map((ranges, index) => [ranges, index % Layout.buckets]),
  );
  let everywhere = 0;
  for (let bucket = 0; bucket < Layout.buckets; bucket++) {
    let frontier: Frontier = first.filter((state) => bucketOf.get(classOf(state)) === bucket);
    if (frontier.length > MAX_FRONTIER) frontier = undefined;
    for (let offset = 0; offset < Layout.offsets; offset++, frontier &&= advance(frontier)) {
      const bit = 1 << (Layout.buckets * offset + bucket);
      if (!frontier) everywhere |= bit;
      for (const state of frontier ?? []) {
        const following = advance([state]);
        const seconds = following ? firstBytes(following.map(classOf)) : ALL_BYTES;
        for (const byte of firstBytes([classOf(state)])) {
          for (const second of seconds) table[byte | (second << 8)]! |= bit;
        }
      }
    }
  }
  return everywhere ? table.map((bits) => bits | everywhere) : table;
}
