import { from, normalise, parentOf } from '../files/disk.js';
import type { Access } from '../files/use.js';
import { AMBIENT, COMPUTED, FILLER, hasHole, quote } from '../holes.js';
import type { Dialect } from './syntax.js';
import { product, textsOf, UNKNOWN, type Value } from './values.js';

// What the arguments of library calls mean, apart from any effect.

/** In Python, an absolute part starts the path again. */
export const joined = ({ language }: Dialect, parts: Value[]): string[] =>
  product(parts, (left, right) => (language === 'python' ? from(left, right) : `${left}/${right}`));

/** The value of a function that only computes. */
export function compute(operation: string, args: Value[], cwd: string, home: string): Value {
  const [first] = args;
  switch (operation) {
    case 'resolve':
      return product([[cwd], ...args], (left, right) => from(left, right));
    case 'parent':
      return textsOf(first).map((path) => (hasHole(path) ? path : parentOf(normalise(from(cwd, path)))));
    case 'expand':
      return textsOf(first).map((path) => path.replace(/^~(?=\/|$)/, home));
    case 'url':
      return args[1]
        ? product([args[1], first!], (base, path) =>
            base[0] === '/' ? from(parentOf(base), path) : `${base}/${path}`,
          )
        : textsOf(first);
    case 'same':
      return first ?? UNKNOWN;
    case 'require':
    case 'environment':
      return [{ name: operation }];
    default:
      return [{ home, cwd, temporary: `/tmp/tmp.${FILLER}`, computed: COMPUTED }[operation] ?? AMBIENT];
  }
}

export function accessesOf(mode: string): Access[] {
  if (/^r[bt]?(?::\w*)?$/.test(mode)) return ['read'];
  return /^[wx]/.test(mode) ? ['write'] : /^a[bt]?$/.test(mode) ? ['edit'] : ['read', 'edit'];
}

/** The shell lines that a command may be, given as text or as a list of words. */
export function commandLines(command: Value, quoted: boolean, extra: Value = []): string[] {
  const words = (items: Value[]) => product([[''], ...items], (line, word) => `${line} ${quote(word)}`);
  const tails =
    extra.length === 0
      ? ['']
      : extra.flatMap((one) =>
          typeof one !== 'string' && 'items' in one ? words(one.items) : ` ${AMBIENT}`,
        );
  const heads = command.flatMap((one) =>
    typeof one !== 'string' && 'items' in one
      ? words(one.items)
      : textsOf([one]).map((text) => (quoted ? quote(text) : text)),
  );
  return heads.flatMap((head) => tails.map((tail) => head + tail));
}

const LOSES_ROWS = /^\s*(?:drop|truncate|delete from) /i;
const TAKES_SQL = /\.\$?(?:(?:exec|query)\w*|raw|text|sql|run|prepare|unsafe)$/;
const EMPTIES_STORE =
  /\.(?:flush(?:all|db)|drop_?(?:all|database|schema|collection|table)\w*|(?:delete|destroy)_?(?:many|all))$/i;

/** Whether a call of a database client's method deletes in bulk. */
export const losesData = (method: string, texts: string[]): boolean =>
  EMPTIES_STORE.test(method) ||
  // An ORM's query deletes what it selects; a map or a set is told which key.
  (method.endsWith('.delete') && texts.length === 0) ||
  (TAKES_SQL.test(method) && texts.some((text) => LOSES_ROWS.test(text)));
