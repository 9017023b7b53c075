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

/**
 * What only each format has: a top-level `key`, a `key.inner` below one, or a value's start, `key=start`.
 * They stand here so that a command starts no front end but the one that it needs.
 */
export const MARKS = new Map<Format, string[]>([
  [hushspec, ['hushspec']],
  [pbp, ['pbp']],
  [clawdstrike, ['guards', 'custom_guards', 'posture', 'origins', 'broker', 'extends=clawdstrike:']],
  [
    tealTiger,
    [
      ...['file_policy', 'command_policy', 'secret_scan'],
      // PBP has `files` too, and a rule pack may have `commands`.
      ...['files.read_allowlist', 'files.read_denylist', 'files.write_allowlist', 'files.write_denylist'],
      ...['commands.allowlist', 'commands.denylist', 'commands.block_network_access'],
    ],
  ],
  [hashimori, ['red_zones', 'risk_factors', 'tiers', 'rewrites', 'pack']],
  [ogr, ['config_rules', '$extends', 'composition', 'content_rules', 'command_rules']],
]);

/** Tells the format from the top-level keys. */
export function formatOf(syntax: Syntax): Format {
  const formats = [...MARKS.keys()];
  const keys = topKeys(syntax);
  const overlap = (format: Format): number => format.keys.filter((key) => keys.includes(key)).length;
  const format =
    formats.find((each) => MARKS.get(each)!.some((mark) => hasMark(syntax, mark))) ??
    formats.filter((each) => overlap(each) > 0).sort((left, right) => overlap(right) - overlap(left))[0];
  if (format) return format;
  const marks = [...MARKS.values()].map(([mark]) => `\`${mark}\``).join(', ');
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
