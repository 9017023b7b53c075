import { setOf } from '../names.js';
import { type Disk, type Entry, isWithin, nameOf } from './disk.js';
import { isPersonal, wellKnownFiles } from './places.js';
import { wildcard } from './wildcard.js';

/** Files below a folder that are chosen at run time, as by `find` or `grep -r`. */
export interface Selection {
  /** Absolute, and possibly with holes. */
  root: string;
  /** The root as it is printed before each name, if that may differ. */
  spelled?: string;
  /** The name pattern that narrows the choice, for display. Without one, it may be the whole tree. */
  pattern?: string;
  /** Whether it may hold an entry, whose path is given from the root down. */
  admits?: (relative: string, isFolder: boolean) => boolean;
}

export interface NameFilter {
  include?: string[];
  exclude?: string[];
  skipsHidden?: boolean;
}

const isAnything = (): boolean => true;
const isVisible = (relative: string): boolean => !relative.startsWith('.') && !relative.includes('/.');

/** Chooses files by their last segment, and leaves out whole folders by theirs. */
export function byNames(root: string, { include = [], exclude = [], skipsHidden }: NameFilter): Selection {
  if (include.length === 0 && exclude.length === 0)
    return { root, pattern: undefined, admits: skipsHidden ? isVisible : isAnything };
  const tests = (patterns: string[]) =>
    patterns.flatMap(alternatives).map((pattern) => wildcard(nameOf(pattern)));
  const [included, excluded] = [tests(include), tests(exclude)];
  const admits = (relative: string) => {
    const names = relative.split('/');
    if (names.some((name) => excluded.some((matches) => matches(name)))) return false;
    if (included.length > 0) return included.some((matches) => matches(names.at(-1)!));
    return !skipsHidden || isVisible(relative);
  };
  const narrows = include.length > 0 && !included.some((matches) => matches('\0'));
  return { root, pattern: narrows ? nameOf(include[0]!) : undefined, admits };
}

function alternatives(pattern: string): string[] {
  const [, before, choices, after] = /^([^{]*)\{([^{}]*)\}(.*)$/.exec(pattern) ?? [];
  return choices
    ? choices.split(',').map((choice) => before + choice + after!.replace(/\{.*\}/, '*'))
    : [pattern];
}

/** Other people's code: large, and no place where a user keeps anything. */
const DEPENDENCIES = setOf('node_modules .venv venv site-packages __pycache__ target .cache .next .tox');

function walk(disk: Disk, root: string, entersGit: boolean): Entry[] {
  const entries = disk.entries(root).slice();
  // The loop also visits what it appends, so shallow files come first.
  for (const { path, name, kind } of entries) {
    if (disk.exhausted) break;
    if (kind !== 'folder' || DEPENDENCIES.has(name) || (name === '.git' && !entersGit)) continue;
    for (const entry of disk.entries(path)) entries.push(entry);
  }
  return entries;
}

/**
 * What is known to lie below `root` and to be selected. The workspace and folders inside the home are
 * walked; elsewhere only well-known and watched files are considered.
 */
export function members(
  disk: Disk,
  root: string,
  { admits }: Selection,
  watched: string[],
  entersGit: boolean,
): Entry[] {
  const walkable = isPersonal(disk, root) && (root !== disk.home || root === disk.workspace);
  const tree = walkable ? root : isWithin(disk.workspace, root) ? disk.workspace : undefined;
  const offset = root === '/' ? 1 : root.length + 1;
  const selected = (path: string, isFolder: boolean) => !admits || admits(path.slice(offset), isFolder);
  const walked = tree ? walk(disk, tree, entersGit) : [];
  // In the workspace the walk has shown which files cannot be there, which saves asking about each.
  const isRuledOut = (path: string) =>
    tree === disk.workspace && isWithin(path, tree) && !walked.some((entry) => isWithin(path, entry.path));
  const inside = (path: string) => path !== root && isWithin(path, root);

  const known = isWithin(root, disk.workspace) && root !== disk.home ? [] : wellKnownFiles(disk, root);
  const named = known
    .filter((path) => inside(path) && selected(path, false))
    .concat(watched.filter((path) => inside(path) && !isRuledOut(path)))
    .map((path): Entry => ({ path, name: nameOf(path), kind: disk.kind(path) }))
    .filter(({ kind }) => kind !== 'missing');
  let found = named.concat(walked);
  for (const { path, kind } of named)
    if (kind === 'folder') found = found.concat(walk(disk, path, entersGit));
  return found.filter(({ path, kind }) => selected(path, kind === 'folder'));
}
