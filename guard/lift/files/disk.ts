import { posix } from 'node:path';
import { attempt } from '../../errors.js';
import { COMPUTED, startsWithHole } from '../holes.js';
import { LIMITS, LimitError } from '../limits.js';
import { type Write, Writes } from './writes.js';

// Importing `node:fs` as a module would load its streams and promises as well.
const fs = process.getBuiltinModule('node:fs');

export type Kind = 'file' | 'folder' | 'link' | 'missing';
export interface Entry {
  path: string;
  name: string;
  kind: Kind;
}

const SLASH = 0x2f;
/** An edit may fail, so each can double the texts that a file may have. */
const MAX_VERSIONS = 8;

export function isWithin(path: string, folder: string): boolean {
  const { length } = folder;
  if (path.length <= length) return path === folder;
  // For a prefix that is not a constant, `startsWith` is several times slower.
  return (path.charCodeAt(length) === SLASH || folder === '/') && path.indexOf(folder) === 0;
}

export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const parentOf = (path: string): string => path.slice(0, path.lastIndexOf('/')) || '/';
export const below = (folder: string, name: string): string =>
  folder === '/' ? `/${name}` : `${folder}/${name}`;
/** Joins without normalising, since what `..` means depends on the symlinks before it. A hole may be absolute. */
export const from = (cwd: string, path: string): string =>
  path.startsWith('/') || startsWithHole(path) ? path : path === '.' ? cwd : below(cwd, path);
export const normalise = (path: string): string =>
  /\/\.{0,2}(?:\/|$)/.test(path) ? posix.resolve(path) : path;

/** Where a file may have several texts, its text is not known. */
export const onlyText = (texts: string[]): string | undefined => (texts.length > 1 ? COMPUTED : texts[0]);

function kindOf(entry: { isDirectory(): boolean; isSymbolicLink(): boolean } | undefined): Kind {
  if (!entry) return 'missing';
  return entry.isDirectory() ? 'folder' : entry.isSymbolicLink() ? 'link' : 'file';
}

const realRoots = new Map<string, string>();
let rootsSince = 0;

/** A server outlives the folders that it has resolved: one may be replaced by a link, or a link led elsewhere. */
export function expireRoots(now: number): void {
  if (Math.abs(now - rootsSince) < 1000) return;
  rootsSince = now;
  realRoots.clear();
}

/** Resolved once a second, as nearly every path starts with one of them. */
export function realRoot(folder: string): string {
  let real = realRoots.get(folder);
  if (real === undefined) {
    real = fs.existsSync(folder) ? attempt(() => fs.realpathSync.native(folder)) : undefined;
    if (realRoots.size > 100) realRoots.clear();
    if (real) realRoots.set(folder, real);
  }
  return real ?? posix.resolve(folder);
}

/**
 * The file system as a call would find it at each step: the real one, under what the call has done so far.
 * What the guard may not look at counts as missing, since the agent may not open it either.
 */
export class Disk {
  readonly workspace: string;
  readonly home: string;
  /** Links made, and files moved, by the call: where each new path leads. */
  readonly links = new Map<string, string>();
  /** The paths that the call has written to. For a folder, that goes for everything in it. */
  readonly written = new Set<string>();
  readonly writes = new Writes();
  /** Paths that a glob produced along with others, and whether it took their whole folder. */
  readonly globbed = new Map<string, boolean>();
  /** The new folders that the call is sure to have made. */
  readonly made: string[] = [];
  /** What the call may have deleted, moved away or failed to make. */
  readonly removed = new Set<string>();
  /** Those written paths that are new or are folders, and so may hold what the disk does not. */
  readonly #filled: string[] = [];
  readonly #kinds = new Map<string, Kind>();
  readonly #listings = new Map<string, Entry[]>();
  #entriesSeen = 0;

  constructor(workspace: string, home: string = process.getBuiltinModule('node:os').homedir()) {
    this.workspace = realRoot(workspace);
    this.home = realRoot(home);
  }

  get exhausted(): boolean {
    return this.#entriesSeen > LIMITS.entries;
  }

  kind(path: string): Kind {
    if (path === this.workspace || path === this.home || path === '/') return 'folder';
    let kind = this.#kinds.get(path);
    if (!kind) {
      const possible = this.#kinds.get(parentOf(path)) !== 'missing';
      kind = possible ? kindOf(attempt(() => fs.lstatSync(path, { throwIfNoEntry: false }))) : 'missing';
      this.#kinds.set(path, kind);
    }
    return kind;
  }

  /** Notes a link that the call makes, or a file that it moves. Over something else that may fail, so either may be there. */
  link(path: string, target: string, moved = false): void {
    this.links.set(path, this.kind(path) === 'missing' && !this.links.has(path) ? target : COMPUTED);
    if (!moved) this.written.delete(path);
  }

  write(path: string, write: Write): void {
    if (!this.written.has(path) && this.kind(path) !== 'file') this.#filled.push(path);
    this.written.add(path);
    this.writes.add(path, write);
  }

  /** Notes a folder that the call makes. */
  makeFolder(path: string): void {
    this.removed.delete(path);
    if (this.kind(path) !== 'missing') return;
    this.#kinds.set(path, 'folder');
    this.made.push(path);
  }

  isSurelyFolder(path: string): boolean {
    return this.kind(path) === 'folder' && ![...this.removed].some((gone) => isWithin(path, gone));
  }

  /** Where an absolute path leads, as the kernel would resolve it. Parts that do not exist are kept. */
  real(path: string, followLast = true): string {
    // The kernel refuses such a path, and an argument that long is more likely to be text.
    if (path.length > LIMITS.pathLength) return path;
    const shortcut = isWithin(path, this.workspace) && this.links.size === 0;
    let current = shortcut ? this.workspace : '/';
    if (path === current) return path;
    let pending = path;
    for (let at = current.length, hops = 0; at < pending.length; ) {
      const slash = pending.indexOf('/', at);
      const end = slash < 0 ? pending.length : slash;
      const name = pending.slice(at, end);
      at = end + 1;
      if (name === '' || name === '.') continue;
      const next = name === '..' ? parentOf(current) : below(current, name);
      const target = name !== '..' && (followLast || slash >= 0) ? this.#target(next) : undefined;
      if (target === undefined) current = next;
      else if (++hops > LIMITS.symlinks)
        throw new LimitError(`more than ${LIMITS.symlinks} symlinks in a path`);
      else {
        if (target[0] === '/') current = '/';
        pending = target + pending.slice(end);
        at = 0;
      }
    }
    return current;
  }

  #target(path: string): string | undefined {
    const made = this.links.get(path);
    // The links in /proc describe the guard's own process, not the agent's.
    if (made !== undefined || path.startsWith('/proc/') || this.kind(path) !== 'link') return made;
    return attempt(() => fs.readlinkSync(path));
  }

  entries(folder: string): readonly Entry[] {
    const listed = this.oldEntries(folder);
    if (this.links.size + this.#filled.length === 0) return listed;
    const entries = new Map(listed.map((entry) => [entry.name, entry]));
    for (const made of [...this.links.keys(), ...this.#filled]) {
      if (made === folder || !isWithin(made, folder)) continue;
      const name = made.slice(below(folder, '').length).split('/', 1)[0]!;
      const path = below(folder, name);
      const kind = this.links.has(path)
        ? 'link'
        : path !== made || this.kind(path) === 'folder'
          ? 'folder'
          : 'file';
      if (!entries.has(name)) entries.set(name, { path, name, kind });
    }
    return [...entries.values()];
  }

  /** What a folder held before the call. */
  oldEntries(folder: string): readonly Entry[] {
    const known = this.#listings.get(folder);
    const listed = known ?? this.#list(folder);
    // A second look costs less, and three searches of one tree must not count as a tree three times its size.
    this.#entriesSeen += known ? listed.length / 8 : listed.length;
    return listed;
  }

  #list(folder: string): Entry[] {
    if (this.kind(folder) !== 'folder') return [];
    const found = attempt(() => fs.readdirSync(folder, { withFileTypes: true })) ?? [];
    const entries = found.map((entry) => ({
      path: below(folder, entry.name),
      name: entry.name,
      kind: kindOf(entry),
    }));
    for (const { path, kind } of entries) this.#kinds.set(path, kind);
    this.#listings.set(folder, entries);
    return entries;
  }

  /** Each text that a file may have by now. A text has holes where the call writes what we cannot know. */
  texts(path: string): string[] {
    const writes = this.written.has(path) ? this.writes.to(path) : [];
    const lastSure = writes.findLastIndex(({ sure }) => sure);
    // The pipe of a process substitution is the agent's, whatever this process has open.
    const isReplaced =
      writes.length > 0 && (path.startsWith('/dev/fd/') || (lastSure >= 0 && isWritable(path)));
    const old = isReplaced ? undefined : this.oldText(path);
    let all = old === undefined ? [] : [old];
    for (const { how, text, rewrite } of writes.slice(Math.max(lastSure, 0))) {
      const isKnown = rewrite && all.length <= MAX_VERSIONS;
      all = [...new Set([...(isKnown ? all.map(rewrite) : [how === 'replaces' ? text : COMPUTED]), ...all])];
    }
    return all.length > 1 ? all.filter(Boolean) : all;
  }

  /** The text of a file, or nothing if there is none. */
  text(path: string): string | undefined {
    return onlyText(this.texts(path));
  }

  /** The same, but only for a file that the call has written. */
  writtenText(path: string): string | undefined {
    return this.written.has(path) ? this.text(path) : undefined;
  }

  /** The text that a file had before the call wrote to it by name. */
  oldText(path: string): string | undefined {
    const stats = attempt(() => fs.statSync(path, { throwIfNoEntry: false }));
    const mayHold = (folder: string) =>
      folder !== path && isWithin(path, folder) && this.writes.to(folder).some(({ text }) => text !== '');
    if (!stats) return this.#filled.some(mayHold) ? COMPUTED : undefined;
    if (stats.isDirectory()) return undefined;
    // Opening a pipe or a device could block.
    if (!stats.isFile()) return COMPUTED;
    return (
      attempt(() => readStart(path, Math.min(stats.size, LIMITS.scriptSize + 1), stats.size)) ?? COMPUTED
    );
  }
}

const isWritable = (path: string): boolean =>
  attempt(() => fs.accessSync(path, fs.constants.W_OK) ?? true) === true;

function readStart(path: string, length: number, size: number): string {
  const descriptor = fs.openSync(path, 'r');
  try {
    const bytes = new Uint8Array(length);
    fs.readSync(descriptor, bytes);
    return new TextDecoder().decode(bytes) + (length < size ? COMPUTED : '');
  } finally {
    fs.closeSync(descriptor);
  }
}
