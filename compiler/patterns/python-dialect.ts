import { contains, type Ranges, union } from '../../vm/automata/ranges.js';
import { anyOf, range } from './pattern.js';
import { type RegexDialect, syntaxOnly } from './regex-dialects.js';
import tables from './unicode.json' with { type: 'json' };

function unpacked(table: string): number[] {
  let total = 0;
  return table.split(' ').map((difference) => {
    total += Number.parseInt(difference, 36);
    return total;
  });
}

function once<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}

const digits = once(() => unpacked(tables.digits));
const word = once(() => union([unpacked(tables.alphanumerics), anyOf('_')]));

/** Each list holds the code points that fold to the same one. */
const caseClasses = once(() => {
  const targets = unpacked(tables.foldedTo);
  const classes = new Map(targets.map((target) => [target, [target]]));
  for (const [at, source] of unpacked(tables.foldedFrom).entries()) classes.get(targets[at]!)!.push(source);
  return [...classes.values()];
});

const caseClassOf = once(
  () => new Map(caseClasses().flatMap((members) => members.map((member) => [member, members]))),
);

function ignoreCase(set: Ranges): Ranges {
  const [first = 0, end = 0] = [set[0], set.at(-1)];
  // Most sets lie within a few code points, which are quicker to look at than all that have a case.
  const candidates =
    end - first <= 256
      ? Array.from({ length: end - first }, (_, at) => first + at)
      : [...caseClassOf().keys()];
  const touched = candidates.flatMap((point) => (contains(set, point) && caseClassOf().get(point)) || []);
  return union([set, ...touched.map((member) => [member, member + 1])]);
}

/** Python's `re` on text. Its tables are our own copy of Unicode 17, so that a program never depends on the host. */
export const PYTHON_REGEX: RegexDialect = {
  shorthands: {
    get d() {
      return digits();
    },
    get w() {
      return word();
    },
    s: union([
      range('\t', '\r'),
      range('\x1c', ' '),
      range('\u2000', '\u200a'),
      anyOf('\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000'),
    ]),
  },
  ignoreCase,
  dollarAllowsNewline: true,
  portableOnly: false,
};

export const PYTHON_SYNTAX = syntaxOnly(PYTHON_REGEX);
