import { clawdstrike } from './clawdstrike/index.js';
import { subtree, topKeys } from './documents/document.js';
import { PolicyError } from './documents/problems.js';
import type { Syntax } from './documents/syntax.js';
import type { Format } from './format.js';
import { hushspec } from './hushspec/index.js';
import { ogr } from './ogr/index.js';
import { hashimori } from './packs/index.js';
import { pbp } from './pbp/index.js';
import { tealTiger } from './tealtiger/index.js';

const FORMATS: readonly Format[] = [hushspec, pbp, clawdstrike, tealTiger, hashimori, ogr];

/** Tells the format from the top-level keys. */
export function formatOf(syntax: Syntax): Format {
  const keys = topKeys(syntax);
  const overlap = (format: Format): number => format.keys.filter((key) => keys.includes(key)).length;
  const format =
    FORMATS.find(({ marks }) => marks.some((mark) => hasMark(syntax, mark))) ??
    FORMATS.filter((each) => overlap(each) > 0).sort((left, right) => overlap(right) - overlap(left))[0];
  if (format) return format;
  const marks = FORMATS.map(({ marks: [mark] }) => `\`${mark}\``).join(', ');
  const message = syntax.root
    ? `not a policy: expected a mapping with one of the keys ${marks}`
    : 'the document is empty';
  throw new PolicyError([syntax.positions.problem(syntax.root?.range[0] ?? 0, message)]);
}

function hasMark(syntax: Syntax, mark: string): boolean {
  const [key = '', joint, rest = ''] = mark.split(/([.=])/);
  // Looking inside a key would parse plain JSON again, as YAML.
  if (!topKeys(syntax).includes(key)) return false;
  if (joint === '=') return String(subtree(syntax, key).root).startsWith(rest);
  return !joint || topKeys(subtree(syntax, key)).includes(rest);
}
