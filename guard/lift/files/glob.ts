import { LIMITS } from '../limits.js';
import { type Disk, from, normalise } from './disk.js';
import { hasWildcard, unescapeWildcards, wildcard } from './wildcard.js';

/** The existing paths that a shell pattern names in any of these folders, spelled as it spells them; nothing if there are too many. */
export function glob(
  disk: Disk,
  pattern: string,
  folders: string[],
  dotFiles: boolean,
): string[] | undefined {
  const paths: string[] = [];
  for (const cwd of folders) {
    const found = globIn(disk, pattern.split('/'), cwd, dotFiles);
    if (!found) return undefined;
    paths.push(...found);
  }
  return paths;
}

function globIn(disk: Disk, segments: string[], cwd: string, dotFiles: boolean): string[] | undefined {
  let paths = [''];
  for (let at = 0; at < segments.length && paths.length > 0; at++) {
    const segment = segments[at]!;
    const separator = at < segments.length - 1 ? '/' : '';
    if (!hasWildcard(segment)) {
      paths = paths.map((prefix) => prefix + unescapeWildcards(segment) + separator);
      continue;
    }
    const matches = wildcard(segment);
    const seesHidden = dotFiles || segment.startsWith('.') || segment.startsWith('\\.');
    const longer: string[] = [];
    for (const prefix of paths) {
      for (const { name, kind } of disk.entries(disk.real(from(cwd, prefix)))) {
        if ((seesHidden || name[0] !== '.') && !(separator && kind === 'file') && matches(name))
          longer.push(prefix + name + separator);
      }
      if (longer.length > LIMITS.expansion || disk.exhausted) return undefined;
    }
    paths = longer;
  }

  const last = segments.findLast(Boolean) ?? '';
  const exists = (real: string) => disk.kind(real) !== 'missing' || disk.written.has(real);
  if (!hasWildcard(last)) return paths.filter((path) => exists(disk.real(from(cwd, path))));
  const wholeFolder = /^\.?\*+$/.test(last);
  if (wholeFolder || paths.length > 1)
    for (const path of paths) disk.globbed.set(normalise(from(cwd, path)), wholeFolder);
  return paths.sort();
}
