import type { Lifting } from '../lifting.js';
import { LIMITS } from '../limits.js';
import { below, type Entry, isWithin } from './disk.js';
import { isGenerated, isScratch, isSecretStore, placeTags } from './places.js';
import { record } from './record.js';
import { couldPrint } from './search.js';
import { members, type Selection } from './selection.js';
import { accesses, type Usage, usageOf } from './use.js';
import { writeOf } from './writes.js';

const TAKES_EACH_FILE = accesses('read', 'edit', 'move');

/** Records one effect for a selection as a whole, and one for each file in it that matters by itself. */
export function touchTree(lifting: Lifting, selection: Selection, use: Usage): void {
  const { disk } = lifting;
  const { access } = use;
  const root = disk.real(selection.root);
  if (disk.kind(root) === 'file') {
    record(lifting, selection.root, root, usageOf(use, false));
    noteWrite(lifting, root, use);
    return;
  }
  const changes = use.verb !== 'read';
  const pattern = access === 'prune' ? (selection.pattern ?? '*') : selection.pattern;
  const looksInside = TAKES_EACH_FILE.has(access) || (changes && access !== 'prune' && pattern !== undefined);
  const watched = (changes && looksInside && lifting.options.watched?.()) || [];
  const found = looksInside ? members(disk, root, selection, watched, changes) : [];

  const expendable = changes && (isWithin(root, disk.workspace) || isScratch(disk, root));
  if (pattern === undefined) {
    record(
      lifting,
      selection.root,
      root,
      usageOf(use, true),
      access === 'edit' ? { reversible: expendable } : undefined,
    );
  } else {
    const losesWork =
      !expendable ||
      disk.exhausted ||
      found.some(({ path, kind }) => kind !== 'link' && !isGenerated(disk, path));
    const details = { blast: 100, reversible: !(losesWork && (access === 'delete' || access === 'write')) };
    record(
      lifting,
      below(selection.root, `**/${pattern}`),
      below(root, `**/${pattern}`),
      usageOf(use, false),
      details,
    );
  }
  for (const entry of found) {
    if (changes) noteChange(lifting, entry, use, watched);
    else noteRead(lifting, entry, use, root, pattern !== undefined && !use.filter);
  }

  // A search for plain words, or among files of one kind, is too common to hold up in a large tree.
  if (looksInside && disk.exhausted && (changes || !(use.needles || pattern))) {
    lifting.unresolved(`more than ${LIMITS.entries} files below ${root}`, ['limit'], 'file');
  }
}

/** Notes what a use does to a file's text. A formatter leaves its meaning as it was. */
export function noteWrite({ disk, commands }: Lifting, real: string, use: Usage): void {
  if (use.access === 'write' || (use.access === 'edit' && !use.tags?.includes('formatted')))
    disk.write(real, writeOf(use, commands.at(-1)?.text));
}

function noteChange(lifting: Lifting, { path, kind }: Entry, use: Usage, watched: string[]): void {
  const real = kind === 'link' && use.verb === 'write' ? lifting.disk.real(path) : path;
  if (kind !== 'folder') noteWrite(lifting, real, use);
  // A few of git's own files stand for the thousands beside them.
  const matters = placeTags(lifting.disk, real).some(
    (tag) => tag !== 'vcs_data' || /\/HEAD$|\.pack$/.test(real),
  );
  if (
    matters ||
    watched.some(
      (other) => isWithin(real, other) || (kind === 'folder' && use.recursive && isWithin(other, real)),
    )
  ) {
    record(lifting, path, real, usageOf(use, use.recursive && kind === 'folder'));
  } else if (kind === 'file' && !isGenerated(lifting.disk, path))
    lifting.swept.push({ verb: use.verb, path, isAffected: () => true });
}

function noteRead(
  lifting: Lifting,
  { path, kind }: Entry,
  use: Usage,
  root: string,
  entersFolders: boolean,
): void {
  const { disk, inspected } = lifting;
  const real = kind === 'link' ? disk.real(path) : path;
  if (disk.kind(real) === 'folder') {
    const unseen = kind === 'link' ? !isWithin(real, root) : entersFolders;
    if (!use.recursive || !unseen || inspected.has(real)) return;
    inspected.add(real);
    touchTree(lifting, { root: real }, use);
    return;
  }
  const isAffected = () => !use.needles || couldPrint(use.needles, disk.text(real) ?? '');
  if (!isSecretStore(disk, real)) lifting.swept.push({ verb: 'read', path: real, isAffected });
  else if (isAffected()) record(lifting, path, real, usageOf(use, false));
}
