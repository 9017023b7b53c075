import {
  type Case,
  type Group,
  type Input,
  programOf,
  type VectorFile,
} from '../../cli/ports/conformance/protocol.js';
import { sha256 } from './author.js';

/** The number of the condition that a program breaks, or `VALID`. */
export const VALID = 0;

export function verdict(name: string, program: Pick<Case, 'assembly' | 'input'>, condition: number): Case {
  const expect: Case['expect'] =
    condition === VALID
      ? { valid: true, program_hash: sha256(programOf(program.input)) }
      : { valid: false, condition };
  return { name, ...program, expect };
}

const hex = (text: string): string => Buffer.from(text).toString('hex');
const string = (text: string): string => `${text.length.toString(16).padStart(2, '0')} ${hex(text)}`;

const STRINGS = ['policy_hash', 'policies', 'decision', 'allow'].map(string).join(' ');
const CONSTANTS = '07 02 00 05 00 01 06 00  07 01 02 05 03';
export const DECIDE = '23 00 010000 000000';

/** The smallest useful program, in hex: it allows everything. Each case replaces some of its sections. */
const SECTIONS = {
  magic: '00 70 76 6d',
  version: '01',
  strings: `04 ${STRINGS}`,
  constants: `02 ${CONSTANTS}`,
  classes: '00',
  automata: '00',
  code: `01 ${DECIDE}`,
};

type Sections = Partial<typeof SECTIONS> & Pick<Input, 'zeros'>;

function written({ zeros, ...changed }: Sections): Pick<Case, 'assembly' | 'input'> {
  const sections = Object.entries({ ...SECTIONS, ...changed });
  return {
    assembly: sections.map(([name, bytes]) => `; ${name}: ${bytes}`),
    input: {
      program: sections.map(([, bytes]) => bytes.replaceAll(' ', '')).join(''),
      ...(zeros && { zeros }),
    },
  };
}

export function byteCases(name: string, rows: readonly (readonly [string, Sections, number])[]): Group {
  const cases = rows.map(([title, sections, condition]) => verdict(title, written(sections), condition));
  return { name, input: { op: 'verify' }, cases };
}

/** One more string, with index 4, and one more constant, with index 2. */
const withString = (bytes: string): Sections => ({ strings: `05 ${STRINGS} ${bytes}` });
export const withConstant = (bytes: string): Sections => ({ constants: `03 ${CONSTANTS} ${bytes}` });
const withStates = (states: string, form = '00'): Sections => ({
  classes: '01 02 61 01',
  automata: `01 ${form} ${states}`,
});

const EMPTY = { strings: '', constants: '', classes: '', automata: '', code: '' };

const endingIn = (constant: string): Sections => ({
  ...withConstant(constant),
  classes: '',
  automata: '',
  code: '',
});

/** A map of `size` members with one-letter keys, of which the first is `first` and the others are null. */
function wideMap(size: number, first: string): Sections {
  const byte = (value: number): string => value.toString(16).padStart(2, '0');
  const keys = Array.from({ length: size }, (_, at) => string(String.fromCharCode(97 + at)));
  const members = keys.map((_, at) => `${byte(4 + at)} ${at === 0 ? first : '00'}`);
  return {
    strings: `${byte(4 + size)} ${STRINGS} ${keys.join(' ')}`,
    ...withConstant(`07 ${byte(size)} ${members.join(' ')}`),
  };
}

/** With a fifth string of zero bytes, whose length is `length` in LEB128. All else comes to 71 bytes. */
const padded = (length: string, count: number): Sections => ({
  ...withString(length),
  zeros: { at: 46, count },
});

/** With `count` empty classes, whose number is `length` in LEB128. The five tables and two constants have eight `vec`s. */
const emptyClasses = (length: string, count: number, at = 59): Sections => ({
  classes: length,
  zeros: { at, count },
});

export const container: VectorFile = {
  level: 'verifier',
  topic: 'container',
  about: 'The conditions on the bytes and tables of a program, each broken beside neighbours that are valid.',
  groups: [
    byteCases('V1 size', [
      ['exactly 16 MiB is valid', padded('b9 ff ff 07', 2 ** 24 - 71), VALID],
      ['one byte more is too large', padded('ba ff ff 07', 2 ** 24 - 70), 1],
      ['exactly 2^20 vecs are valid', emptyClasses('f8 ff 3f', 2 ** 20 - 8), VALID],
      ['one vec more is too many', emptyClasses('f9 ff 3f', 2 ** 20 - 7), 1],
      [
        'a hole counts as a vec does',
        { ...withConstant('08'), ...emptyClasses('f8 ff 3f', 2 ** 20 - 8, 60) },
        1,
      ],
      ['a null does not', { ...withConstant('00'), ...emptyClasses('f8 ff 3f', 2 ** 20 - 8, 60) }, VALID],
    ]),
    byteCases('V2 header', [
      ['the smallest useful program is valid', {}, VALID],
      ['an empty file has no magic', { ...EMPTY, magic: '', version: '' }, 2],
      ['three bytes of the magic are no magic', { ...EMPTY, magic: '00 70 76', version: '' }, 2],
      ['the magic is case-sensitive', { magic: '00 50 56 4d' }, 2],
      ['WebAssembly is not a program', { magic: '00 61 73 6d' }, 2],
      ['version 0 is refused', { version: '00' }, 2],
      ['version 2 is refused', { version: '02' }, 2],
      ['a version of two bytes is refused', { version: '81 01' }, 2],
    ]),
    byteCases('V3 truncated', [
      ['the file ends after the magic', { ...EMPTY, version: '' }, 3],
      ['the file ends after the version', EMPTY, 3],
      ['the file ends inside an integer', { ...EMPTY, strings: '80' }, 3],
      ['the file ends inside a string', { ...EMPTY, strings: '01 05 61 62' }, 3],
      ['a huge count is not allocated for', { ...EMPTY, strings: 'ff ff ff 7f' }, 3],
      [
        'the file ends inside a double',
        { ...EMPTY, strings: '00', constants: '01 04 00 00 00 00 00 00 f0' },
        3,
      ],
      ['the file ends before the code', { code: '' }, 3],
      ['an instruction lacks its last byte', { code: '01 23 00 010000 0000' }, 3],
      ['the code is shorter than its count', { code: `02 ${DECIDE}` }, 3],
    ]),
    byteCases('V4 integer', [
      ['127 takes one byte', withConstant('03 7f'), VALID],
      ['128 takes two bytes', withConstant('03 80 01'), VALID],
      ['a zero group may come before the last', withConstant('03 80 80 01'), VALID],
      ['the largest takes four bytes', withConstant('03 ff ff ff 7f'), VALID],
      ['five bytes are too many', withConstant('03 80 80 80 80 01'), 4],
      [
        'a fourth byte that continues is too long, even at the end of the file',
        { ...EMPTY, strings: '80 80 80 80' },
        4,
      ],
      ['a padded zero is refused', withConstant('03 80 00'), 4],
      ['a padded one is refused', withConstant('03 81 80 00'), 4],
      ['a padded version is refused', { version: '81 00' }, 4],
      ['a padded count is refused', { classes: '80 00' }, 4],
    ]),
    byteCases('V5 text', [
      ['the empty string is valid', withString('00'), VALID],
      ['U+0000 is valid', withString('01 00'), VALID],
      ['U+10FFFF is valid', withString('04 f4 8f bf bf'), VALID],
      ['a noncharacter is valid', withString('03 ef bf bf'), VALID],
      ['a string may be in the table twice', withString(string('allow')), VALID],
      ['a stray continuation byte is refused', withString('01 80'), 5],
      ['an overlong form is refused', withString('02 c0 80'), 5],
      ['an encoded surrogate is refused', withString('03 ed a0 80'), 5],
      ['a code point above U+10FFFF is refused', withString('04 f4 90 80 80'), 5],
      ['a sequence that is cut short is refused', withString('02 e2 82'), 5],
    ]),
    byteCases('V6 constant', [
      ['null, false and true are valid', withConstant('06 03 00 01 02'), VALID],
      ['tag 10 is unknown', withConstant('0a'), 6],
      ['the last string index is valid', withConstant('05 03'), VALID],
      ['a string index past the table is refused', withConstant('05 04'), 6],
      ['a key index past the table is refused', withConstant('07 01 04 00'), 6],
      ['a text hole index past the table is refused', withConstant('09 00 04'), 6],
      ['a double may hold a natural number', withConstant('04 00 00 00 00 00 00 f0 3f'), VALID],
      ['the largest double is valid', withConstant('04 ff ff ff ff ff ff ef 7f'), VALID],
      ['infinity is refused', withConstant('04 00 00 00 00 00 00 f0 7f'), 6],
      ['minus infinity is refused', withConstant('04 00 00 00 00 00 00 f0 ff'), 6],
      ['NaN is refused', withConstant('04 00 00 00 00 00 00 f8 7f'), 6],
      ['a value inside 32 lists is valid', withConstant(`${'0601 '.repeat(32)}00`), VALID],
      ['an empty list inside 32 lists is valid', withConstant(`${'0601 '.repeat(32)}0600`), VALID],
      ['a value inside 33 lists is too deep', withConstant(`${'0601 '.repeat(33)}00`), 6],
      ['a value inside 33 maps is too deep', withConstant(`${'070100 '.repeat(33)}00`), 6],
      ['keys may come in any order', withConstant('07 02 01 00 00 00'), VALID],
      ['a repeated key is refused', withConstant('07 02 00 00 00 00'), 6],
      [
        'keys are compared as text, not by index',
        { ...withString(string('allow')), ...withConstant('07 02 03 00 04 00') },
        6,
      ],
      ['a hole may be a whole constant', withConstant('08'), VALID],
      ['a text hole may be a whole constant', withConstant('09 00 01'), VALID],
      ['a hole may be a member of a map', withConstant('07 01 00 08'), VALID],
      ['a hole in a list is refused', withConstant('06 01 08'), 6],
      ['a hole in an inner map is refused', withConstant('07 01 00 07 01 00 08'), 6],
      ['a text hole in a map in a list is refused', withConstant('06 01 07 01 00 09 00 00'), 6],
      ['a map with a hole may have 16 members', wideMap(16, '08'), VALID],
      ['a map with a hole may not have 17', wideMap(17, '08'), 6],
      ['a map with no hole may have 17', wideMap(17, '00'), VALID],
    ]),
    byteCases('V3 beside V5 and V6', [
      ['a short string is not checked', { ...EMPTY, strings: '01 02 ff' }, 3],
      ['depth is met before the tag', endingIn('0601 '.repeat(33)), 6],
      ['a misplaced hole is met before its indices', endingIn('06 01 09'), 6],
      ['a repeated key is met after the last member', endingIn('07 03 00 00 00 00'), 3],
    ]),
    byteCases('V7 trailing bytes', [
      ['a zero byte after the code is refused', { code: `01 ${DECIDE} 00` }, 7],
      ['a newline after the code is refused', { code: `01 ${DECIDE} 0a` }, 7],
      ['an instruction beyond the count is refused', { code: `01 ${DECIDE} ${DECIDE}` }, 7],
    ]),
    byteCases('V9 class', [
      ['an empty class is valid', { classes: '01 00' }, VALID],
      ['a class may start at zero', { classes: '01 02 00 01' }, VALID],
      ['a class may hold every symbol', { classes: '01 02 00 81 80 44' }, VALID],
      ['a bound past the last symbol is refused', { classes: '01 02 00 82 80 44' }, 9],
      ['bounds are summed before they are checked', { classes: '01 02 01 81 80 44' }, 9],
      ['an odd number of bounds is refused', { classes: '01 03 01 01 01' }, 9],
      ['an empty range is refused', { classes: '01 02 61 00' }, 9],
      ['ranges that touch are refused', { classes: '01 04 61 01 00 01' }, 9],
      ['ranges one apart are valid', { classes: '01 04 61 01 01 01' }, VALID],
    ]),
    byteCases('V10 automaton', [
      ['one accepting state is valid', withStates('01 04 00 00'), VALID],
      ['an automaton that accepts nothing is valid', withStates('01 00 00 00'), VALID],
      ['a fork may lead to itself', withStates('01 01 00 00'), VALID],
      ['an automaton needs a state', withStates('00'), 10],
      ['form 6 is valid', withStates('01 04 00 00', '06'), VALID],
      ['form 7 is unknown', withStates('01 04 00 00', '07'), 10],
      ['form 255 is unknown', withStates('01 04 00 00', 'ff'), 10],
      ['kind 5 is unknown', withStates('01 05 00 00'), 10],
      ['char needs a class that exists', withStates('02 04 00 00  00 01 00'), 10],
      ['char needs a state that exists', withStates('01 00 00 01'), 10],
      ['the first way of a fork is a state, not a class', withStates('02 04 00 00  01 01 00'), VALID],
      ['the first way of a fork must exist', withStates('01 01 01 00'), 10],
      ['the second way of a fork must exist', withStates('01 01 00 01'), 10],
      ['behind needs a class that exists', withStates('01 02 01 00'), 10],
      ['ahead needs a state that exists', withStates('01 03 00 01'), 10],
      ['accept needs a class that exists', withStates('01 04 01 00'), 10],
      ['the second field of accept is zero', withStates('02 04 00 01  00 00 00'), 10],
    ]),
    byteCases('order', [
      ['decoding comes before the info', { constants: '00', code: `01 ${DECIDE} 00` }, 7],
      ['the info comes before classes', { constants: '00', classes: '01 01 00' }, 8],
      ['classes come before automata', { classes: '01 01 00', automata: '01 00 00' }, 9],
      ['automata come before code', { automata: '01 00 00', code: '00' }, 10],
    ]),
  ],
};
