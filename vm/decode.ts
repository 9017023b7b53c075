import { type Constant, Hole, hasHoles } from './constants.js';
import { type Condition, InvalidProgram } from './errors.js';
import { FORMAT_VERSION, hasMagic, type Image, type Instruction, MAGIC, Tag } from './image.js';
import { keepSparse } from './json.js';
import { MAX_CONSTANT_DEPTH, MAX_PARTS, MAX_PROGRAM_BYTES, MAX_TEMPLATE_MEMBERS } from './limits.js';
import { INSTRUCTION_BYTES } from './opcodes.js';

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

/** Reads a container. Nothing in the result points into `source`, and nothing in it is verified yet. */
export function decode(source: Uint8Array | ArrayBuffer): Image {
  const bytes = new Uint8Array(source);
  if (!hasMagic(bytes)) throw new InvalidProgram('header', 'not a .pvm file');
  if (bytes.length > MAX_PROGRAM_BYTES) throw new InvalidProgram('size', 'larger than the limit of 16 MiB');
  let at: number = MAGIC.length;
  let parts = 0;

  const version = integer();
  if (version !== FORMAT_VERSION) {
    throw new InvalidProgram('header', `format version ${version}, where this VM reads ${FORMAT_VERSION}`);
  }
  const strings = list(text);
  const image = {
    constants: list(() => constant(0, true)),
    classes: list(ranges),
    automata: list(() => ({
      form: byte(),
      states: list(() => ({ kind: byte(), a: integer(), b: integer() })),
    })),
    code: instructions(),
  };
  if (at < bytes.length) reject('trailing_bytes', 'bytes after the code');
  return image;

  function reject(condition: Condition, detail: string): never {
    throw new InvalidProgram(condition, `${detail} at byte ${at}`);
  }

  function malformed(detail: string): never {
    reject('constant', detail);
  }

  /** Passes over `length` bytes and returns where they start. */
  function take(length: number): number {
    if (length > bytes.length - at) reject('truncated', 'the file ends early');
    at += length;
    return at - length;
  }

  function byte(): number {
    return bytes[at++] ?? bytes[take(1)]!;
  }

  /** LEB128, of at most four bytes and with no padding. */
  function integer(): number {
    if (bytes[at]! < 0x80) return bytes[at++]!;
    for (let value = 0, shift = 0; shift < 28; shift += 7) {
      const part = byte();
      if (part === 0) break;
      value |= (part & 0x7f) << shift;
      if (part < 0x80) return value;
    }
    reject('integer', 'an integer is padded or too long');
  }

  function countPart(): void {
    if (++parts > MAX_PARTS) reject('size', 'more than the limit of 2^20 vecs and holes');
  }

  function list<Item>(item: () => Item): Item[] {
    countPart();
    const length = integer();
    // Most lists are short, and V8 would give 17 slots to one that starts empty.
    const items = new Array<Item>(Math.min(length, 16));
    for (let index = 0; index < length; index++) items[index] = item();
    return items;
  }

  function text(): string {
    const start = take(integer());
    try {
      return utf8.decode(bytes.subarray(start, at));
    } catch {
      reject('text', 'a string is not UTF-8');
    }
  }

  function string(): string {
    return strings[integer()] ?? malformed('a string index is out of range');
  }

  function constant(depth: number, mayBeHole: boolean): Constant {
    if (depth > MAX_CONSTANT_DEPTH) malformed('a constant nests too deeply');
    const tag = byte();
    switch (tag) {
      case Tag.null:
        return null;
      case Tag.false:
      case Tag.true:
        return tag === Tag.true;
      case Tag.natural:
        return integer();
      case Tag.double: {
        const number = new DataView(bytes.buffer).getFloat64(take(8), true);
        return Number.isFinite(number) ? number : malformed('a number is not finite');
      }
      case Tag.string:
        return string();
      case Tag.list:
        return Object.freeze(list(() => constant(depth + 1, false))) as Constant;
      case Tag.map:
        return map(depth);
      case Tag.hole:
      case Tag.text_hole:
        if (!mayBeHole) malformed('a hole is nested too deeply');
        countPart();
        return new Hole(tag === Tag.hole ? undefined : [string(), string()]);
    }
    malformed(`unknown tag ${tag}`);
  }

  function map(depth: number): Constant {
    const entries = list(() => [string(), constant(depth + 1, depth === 0)]);
    const members = Object.fromEntries(entries);
    const keys = Object.keys(members);
    if (keys.length < entries.length) malformed('a map repeats a key');
    for (const key of keys) keepSparse(members, key);
    if (!hasHoles(members)) return Object.freeze(members);
    if (keys.length > MAX_TEMPLATE_MEMBERS) malformed('a map with holes has too many members');
    // Only copies of it are given out, and a frozen object is slow to copy.
    return members;
  }

  function ranges(): number[] {
    let bound = 0;
    return list(() => {
      bound += integer();
      return bound;
    });
  }

  function instructions(): Instruction[] {
    countPart();
    const code: Instruction[] = [];
    for (let from = take(INSTRUCTION_BYTES * integer()); from < at; from += INSTRUCTION_BYTES) {
      code.push({
        op: bytes[from]!,
        a: bytes[from + 1]!,
        b: bytes[from + 2]! | (bytes[from + 3]! << 8) | (bytes[from + 4]! << 16),
        c: bytes[from + 5]! | (bytes[from + 6]! << 8) | (bytes[from + 7]! << 16),
      });
    }
    return code;
  }
}
