import { isString } from '../json.js';
import { portOf } from './host.js';
import { countChanges } from './patch.js';
import { nfc } from './text.js';

/** Takes a number from a value. NaN means that the value has no such measure. */
export interface Measure {
  readonly name: string;
  /** Whether it is quick and never finds a request unreadable, so that it may be repeated or left out. */
  readonly isPlain?: true;
  of(value: unknown): number;
}

const ofText =
  (measure: (text: string) => number) =>
  (value: unknown): number =>
    isString(value) ? measure(value) : Number.NaN;

/** How many ASCII letters the NFC text has; `ignoredBits` of 0x20 counts lower case too. */
function letters(text: string, ignoredBits: number): number {
  const normal = nfc(text);
  let count = 0;
  for (let at = 0; at < normal.length; at++) {
    const unit = normal.charCodeAt(at) & ~ignoredBits;
    if (unit >= 0x41 && unit <= 0x5a) count++;
  }
  return count;
}

function decimal(text: string): number {
  const spelling = text
    .trim()
    .toLowerCase()
    .replace(/(?<=\d)_(?=\d)/g, '');
  const valid = /^[+-]?((\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?|inf|infinity)$/.test(spelling);
  return valid ? Number(spelling.replace(/inf.*/, 'Infinity')) : Number.NaN;
}

/** A program names a measure by its index. */
export const MEASURES = [
  { name: 'number', isPlain: true, of: (value) => (typeof value === 'number' ? value : Number.NaN) },
  {
    name: 'count',
    isPlain: true,
    of: (value) => (Number.isInteger(value) && (value as number) >= 0 ? (value as number) : Number.NaN),
  },
  { name: 'decimal', of: ofText(decimal) },
  { name: 'port', of: ofText(portOf) },
  { name: 'additions', isPlain: true, of: ofText((text) => countChanges(text, '+')) },
  { name: 'deletions', isPlain: true, of: ofText((text) => countChanges(text, '-')) },
  { name: 'letters', of: ofText((text) => letters(text, 0x20)) },
  { name: 'capitals', of: ofText((text) => letters(text, 0)) },
] as const satisfies readonly Measure[];

export type MeasureName = (typeof MEASURES)[number]['name'];
