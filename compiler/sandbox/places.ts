import { lstatSync, readdirSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';

/** As many as Linux follows. */
const MAX_LINKS = 40;
/** Relative, or with an empty, `.` or `..` segment. */
const NEEDS_RESOLVING = /^(?!\/)|\/\.{0,2}(\/|$)/;

/** Where a path leads on this machine. It need not exist. */
export interface Place {
  /** Absolute, with the links that the policy itself names left in. */
  readonly path: string;
  readonly real: string;
  /** Where each symbolic link on the way lies. */
  readonly links: readonly string[];
}

export function placeOf(written: string): Place {
  const path = absolute(written);
  const { real, links } = follow(path);
  // The kernel would stop reading at a NUL, and Node cannot spell a name that is not UTF-8.
  if (/[\0\ufffd]/.test(path + real))
    throw new Error(`the path ${written} holds a NUL, or a name that is not UTF-8`);
  return { path, real, links };
}

function absolute(written: string): string {
  if (/^~(\/|$)/.test(written)) return resolve(follow(homedir()).real, `.${written.slice(1)}`);
  // Node's own function walks each character, which takes milliseconds over a long list in a cold process.
  return NEEDS_RESOLVING.test(written) ? resolve(written) : written;
}

function follow(path: string): Omit<Place, 'path'> {
  const resolved = orNothing(() => realpathSync.native(path));
  if (resolved === path) return { real: path, links: [] };
  const links: string[] = [];
  const pending = path.split('/');
  let real = '/';
  while (pending.length > 0) {
    real = join(real, pending.shift()!);
    if (!statsOf(real, lstatSync)?.isSymbolicLink()) continue;
    if (links.push(real) > MAX_LINKS) throw new Error(`${path} leads through too many symbolic links`);
    const target = readlinkSync(real);
    pending.unshift(...target.split('/'));
    real = isAbsolute(target) ? '/' : dirname(real);
  }
  return { real, links };
}

const statsOf = (path: string, stat = statSync) => orNothing(() => stat(path, { throwIfNoEntry: false }));

/** What cannot be looked at is treated as missing, and a missing path is granted nothing. */
function orNothing<Result>(look: () => Result): Result | undefined {
  try {
    return look();
  } catch {
    return undefined;
  }
}

export function isFolder(path: string): boolean | undefined {
  return statsOf(path)?.isDirectory();
}

/** Whether `path` is `folder` or lies below it. */
export function isBeneath(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === '/' ? '/' : `${folder}/`);
}

export const overlap = (left: string, right: string): boolean =>
  isBeneath(left, right) || isBeneath(right, left);

/** The largest trees that make up `path`, as it is now, without the `holes`. */
export function around(path: string, holes: readonly string[]): string[] {
  const inside = holes.filter((hole) => isBeneath(hole, path));
  if (inside.includes(path)) return [];
  if (inside.length === 0 || !isFolder(path)) return [path];
  return (orNothing(() => readdirSync(path, { withFileTypes: true })) ?? [])
    .filter((entry) => !entry.isSymbolicLink())
    .flatMap(({ name }) => around(join(path, name), inside));
}
