import { lstatSync } from 'node:fs';
import { dirname, sep } from 'node:path';

/** HushSpec's kill switch: while this file exists, nothing is allowed. */
export const SENTINEL = '.hushspec_panic';

/** Where the sentinel would stop work in a folder: there and in those above it, so that `cd` is no way out. */
export function sentinelPlaces(folder: string): string[] {
  const file = folder.endsWith(sep) ? folder + SENTINEL : folder + sep + SENTINEL;
  const parent = dirname(folder);
  return parent === folder ? [file] : [file, ...sentinelPlaces(parent)];
}

/** As HushSpec demands, one that has been seen stays in `latched`, and one that cannot be looked for counts as present. */
export function findSentinel(places: readonly string[], latched: Set<string>): string | undefined {
  const found = places.find((file) => latched.has(file) || mayExist(file));
  if (found) latched.add(found);
  return found;
}

function mayExist(file: string): boolean {
  try {
    return lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ENOTDIR';
  }
}
