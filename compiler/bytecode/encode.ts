import { type Constant, Hole } from '../../vm/constants.js';
import { FORMAT_VERSION, type Image, MAGIC, Tag } from '../../vm/image.js';
import { Table } from './tables.js';

const MAX_INTEGER = 2 ** 28 - 1;

/** Writes an image as a `.pvm` file. It checks nothing, so it can also write a program that is invalid. */
export function encode({ constants, classes, automata, code }: Image): Uint8Array {
  const body = new Writer();
  body.list(constants, (constant) => body.constant(constant));
  body.list(classes, (bounds) =>
    body.list(bounds, (bound, at) => body.integer(bound - (bounds[at - 1] ?? 0))),
  );
  body.list(automata, ({ form, states }) => {
    body.push(form);
    body.list(states, ({ kind, a, b }) => {
      body.push(kind);
      body.integer(a);
      body.integer(b);
    });
  });
  body.list(code, ({ op, a, b, c }) => body.push(op, a, b, b >>> 8, b >>> 16, c, c >>> 8, c >>> 16));

  const head = new Writer();
  head.push(...MAGIC, FORMAT_VERSION);
  const encoder = new TextEncoder();
  head.list(body.strings.items, (text) => {
    const bytes = encoder.encode(text);
    head.integer(bytes.length);
    head.append(bytes);
  });
  head.append(body.bytes);
  return head.bytes.slice();
}

class Writer {
  readonly strings = new Table<string>();
  private buffer = new Uint8Array(256);
  private length = 0;

  get bytes(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  /** Only the low eight bits of each count. */
  push(...bytes: number[]): void {
    this.reserve(bytes.length);
    for (const byte of bytes) this.buffer[this.length++] = byte;
  }

  append(bytes: Uint8Array): void {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  integer(value: number): void {
    let rest = value;
    for (; rest >= 0x80; rest >>>= 7) this.push(rest | 0x80);
    this.push(rest);
  }

  list<Item>(items: ArrayLike<Item>, write: (item: Item, index: number) => void): void {
    this.integer(items.length);
    for (let index = 0; index < items.length; index++) write(items[index]!, index);
  }

  constant(value: Constant): void {
    if (value === null || typeof value === 'boolean') this.push(Tag[`${value}`]);
    else if (typeof value === 'number') this.number(value);
    else if (typeof value === 'string') this.tagged(Tag.string, [value]);
    else if (value instanceof Hole) this.tagged(value.text ? Tag.text_hole : Tag.hole, value.text ?? []);
    else if (Array.isArray(value)) {
      this.push(Tag.list);
      this.list(value, (item) => this.constant(item));
    } else {
      this.push(Tag.map);
      const members = Object.entries(value).filter(([, member]) => member !== undefined);
      this.list(members, ([key, member]) => {
        this.string(key);
        this.constant(member);
      });
    }
  }

  private reserve(count: number): void {
    if (this.length + count <= this.buffer.length) return;
    const { bytes } = this;
    this.buffer = new Uint8Array(2 * (this.length + count));
    this.buffer.set(bytes);
  }

  private number(value: number): void {
    if (Number.isInteger(value) && value >= 0 && value <= MAX_INTEGER) {
      this.push(Tag.natural);
      this.integer(value);
    } else {
      const double = new DataView(new ArrayBuffer(8));
      double.setFloat64(0, value, true);
      this.push(Tag.double, ...new Uint8Array(double.buffer));
    }
  }

  private tagged(tag: Tag, strings: readonly string[]): void {
    this.push(tag);
    for (const text of strings) this.string(text);
  }

  private string(text: string): void {
    this.integer(this.strings.indexOf(text, text));
  }
}
