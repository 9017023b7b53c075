import {
  AMBIENT,
  COMPUTED,
  FILLER,
  firstHole,
  hasHole,
  isSelections,
  SELECTIONS,
  show,
  startsWithHole,
} from '../holes.js';
import type { Lifting } from '../lifting.js';
import { LIMITS, LimitError } from '../limits.js';
import { reach } from '../network.js';
import { below, type Disk, from, isWithin, normalise, parentOf } from './disk.js';
import { isGenerated, isVital, placeTags } from './places.js';
import { describeUse, record } from './record.js';
import { couldPrint } from './search.js';
import { byNames, type Selection } from './selection.js';
import { noteWrite, touchTree } from './trees.js';
import { accesses, type Usage, type Use, usageOf } from './use.js';

const STREAM = /^\/dev\/(?:null|zero|u?random|tty|std(?:in|out|err)|fd\/\d+)$/;
const SOCKET = /^\/dev\/(?:tcp|udp)\/([^/]+)\/(.+)/;
const PROCESS_LINK = /^\/proc\/[^/]+\/(cwd|root)(?=\/)/;

/** A listing shows nothing and an empty folder loses nothing, wherever it is. */
const HARMLESS_ANYWHERE = accesses('digest', 'list', 'mkdir', 'prune');
const NEEDS_THE_FILE = accesses('read', 'delete', 'edit');

const isStream = (path: string): boolean => path === '-' || (path.startsWith('/dev/') && STREAM.test(path));

/** Records the use of a path, which may be relative and may have holes. */
export function touch(lifting: Lifting, path: string, cwd: string, given: Use): void {
  const use = usageOf(given);
  if (path === '' || (isStream(path) && use.verb !== 'delete')) return;
  const whole = withoutProcessLinks(from(cwd, path), cwd);
  if (whole.length > LIMITS.pathLength)
    throw new LimitError(`a path of more than ${LIMITS.pathLength} characters`);
  lifting.checkTime();
  const socket = whole.startsWith('/dev/') && SOCKET.exec(whole);
  if (socket) reach(lifting, `${socket[1]}:${socket[2]}`, { tags: ['upload'] });
  else if (hasHole(whole)) touchUncertain(lifting, whole, use);
  else touchKnown(lifting, whole, use);
  if (path.includes(AMBIENT) || path.includes(FILLER)) touchIfEmpty(lifting, path, cwd, use);
  if (use.verb === 'delete') deleteIfMktempFails(lifting, path, whole);
}

/** Without its folder, `"$tmp"/*` is `/*`, and `cd "$tmp"` stays in the workspace. */
function deleteIfMktempFails(lifting: Lifting, path: string, whole: string): void {
  const { disk, unchecked } = lifting;
  const folder = unchecked.find((each) => whole.startsWith(`${each}/`));
  if (!folder) return;
  const named = disk.globbed.get(whole) ? `${parentOf(whole)}/*` : whole;
  const instead = (path[0] === '/' ? '' : disk.workspace) + named.slice(folder.length);
  if (disk.kind(normalise(instead.replace(/\*$/, ''))) === 'folder' && !isGenerated(disk, instead))
    lifting.unresolved(
      `delete of ${instead}, if mktemp fails`,
      ['dynamic_target', 'intended_delete'],
      'file',
    );
}

const withoutProcessLinks = (path: string, cwd: string): string =>
  path.startsWith('/proc/') ? path.replace(PROCESS_LINK, (_, link) => (link === 'cwd' ? cwd : '')) : path;

/** An unset variable vanishes, so `.e${nothing}nv` is `.env`. */
function touchIfEmpty(lifting: Lifting, path: string, cwd: string, use: Usage): void {
  const { disk } = lifting;
  // In `$DIR/file` the variable is meant to be set, and is judged as such.
  const isWholeSegment =
    (path[0] === AMBIENT || path[0] === FILLER) && (path.length === 1 || path[1] === '/');
  // A date or a count is nothing if its command fails, and `$(…)/*` is then `/*`.
  if (use.verb === 'delete' && path.startsWith(`${FILLER}/`))
    touchUnknown(lifting, COMPUTED + path.slice(1), use);
  if (isWholeSegment || use.access === 'list') return;
  const whole = from(cwd, path.replaceAll(AMBIENT, '').replaceAll(FILLER, ''));
  if (hasHole(whole)) return;
  const real = disk.real(whole);
  const named = whole.endsWith('/')
    ? use.access === 'delete' && isVital(disk, real)
    : disk.kind(real) !== 'missing' || placeTags(disk, real).length > 0;
  if (named) touchKnown(lifting, whole, use);
}

function touchKnown(lifting: Lifting, path: string, use: Usage): void {
  const { disk } = lifting;
  const { access, needles, recursive } = use;
  // What the call has moved here is removed for real; a link is not followed.
  const followsLast = use.verb === 'delete' ? disk.written.has(normalise(path)) : !use.noFollow;
  const real = disk.real(path, followsLast);
  if (hasHole(real)) {
    touchUncertain(lifting, real.slice(firstHole(real)), use);
    return;
  }

  const kind = recursive ? disk.kind(real) : undefined;
  const isTree = recursive && kind !== 'file' && kind !== 'link';
  if (isTree && access === 'read') touchTree(lifting, byNames(path, use.filter ?? {}), use);
  else if (
    needles &&
    disk.globbed.has(normalise(path)) &&
    placeTags(disk, real).length > 0 &&
    !couldPrint(needles, disk.text(real) ?? '')
  ) {
    record(lifting, path, real, usageOf({ access: 'digest' }));
  } else record(lifting, path, real, isTree === recursive ? use : usageOf(use, false));

  if (access === 'delete' && isTree) deleteMovedInto(lifting, real);
  if (use.verb === 'delete' && (isTree || disk.kind(real) === 'link')) disk.removed.add(real);
  else if (access === 'mkdir') disk.makeFolder(real);
  else if (access === 'write' || access === 'edit') {
    if (disk.links.size + disk.removed.size > 0 && mayLandElsewhere(disk, path, real))
      disk.writes.mayFail = true;
    noteWrite(lifting, real, use);
  } else if (access === 'create' && disk.kind(real) !== 'file' && disk.text(real) === undefined)
    disk.write(real, { how: 'replaces', text: '' });
  else if (access === 'attributes') disk.writes.mayFail = true;
}

/** A link on the way may be gone or never have been made, and a file that was moved is still known by its old path. */
const mayLandElsewhere = ({ links }: Disk, path: string, real: string): boolean =>
  real !== normalise(path) || [...links.values()].includes(real);

/** What the call has moved into a folder goes with it. */
function deleteMovedInto(lifting: Lifting, folder: string): void {
  const { links, written } = lifting.disk;
  for (const [path, origin] of links) {
    if (written.has(path) && isWithin(path, folder) && !hasHole(origin))
      record(lifting, origin, origin, usageOf({ access: 'delete', recursive: true }));
  }
}

function touchUncertain(lifting: Lifting, path: string, use: Usage): void {
  // The usual case is `{}` alone.
  const only = path.length === 1 && lifting.selectionAt(path);
  if (only) {
    touchSelection(lifting, only, use);
    return;
  }
  const found = path.match(SELECTIONS) ?? [];
  const filled = path.replace(SELECTIONS, FILLER);
  const selections = found.map((hole) => lifting.selectionAt(hole)!);
  if (hasHole(filled) || selections.includes(undefined!)) touchUnknown(lifting, path, use);
  else if (isSelections(path)) for (const selection of selections) touchSelection(lifting, selection, use);
  else if (startsWithHole(path)) {
    // With nothing found, `$(find …)/*` is `/*`.
    if (use.verb === 'delete' && lifting.substituted?.has(path[0]!)) touchUnknown(lifting, path, use);
    touchBeside(lifting, selections[0]!, filled.slice(1), use);
  } else {
    // With nothing found, `src/$(find …)` is `src/`.
    if (use.verb === 'delete' && use.recursive && lifting.substituted?.has(path.at(-1)!))
      touchUnknown(lifting, path, use);
    // A found name under another folder, as in `cp {} backup/{}`. That folder may be the one it was found in.
    touchKnown(lifting, filled, use);
    if (NEEDS_THE_FILE.has(use.access))
      for (const selection of selections) touchSelection(lifting, selection, use);
  }
}

function touchSelection(lifting: Lifting, selection: Selection, use: Usage): void {
  const { root, spelled = root, pattern } = selection;
  if (use.verb === 'delete' && !pattern)
    deleteIfMktempFails(lifting, spelled, spelled[0] === '/' ? spelled : `${root}/`);
  if (hasHole(root)) touchUncertain(lifting, pattern ? `${root}/**/${pattern}` : root, use);
  else touchTree(lifting, selection, use);
}

/** A found path with more after it: `{}.bak`, `{}/*`, `{}/..`. */
function touchBeside(lifting: Lifting, selection: Selection, rest: string, use: Usage): void {
  const climbs = rest.split('/').filter((segment) => segment === '..');
  const root = climbs.reduce(parentOf, hasHole(selection.root) ? selection.root : normalise(selection.root));
  const tail = rest.replace(/\/\.\.?(?=\/|$)/g, '');
  const isItself = /^(?:\/\*?)?$/.test(tail);
  if (climbs.length > 0 && hasHole(selection.root)) touchUnknown(lifting, COMPUTED, use);
  else if (isItself || (tail[0] === '/' && (use.access === 'delete' || tail.includes(FILLER)))) {
    touchSelection(lifting, climbs.length > 0 || tail.includes(FILLER) ? { root } : selection, use);
  }
  if (!isItself) touch(lifting, below(root, FILLER + tail), '/', use);
}

function touchUnknown(lifting: Lifting, path: string, use: Usage): void {
  const { verb, access } = use;
  const effect = describeUse(lifting.disk, `/${show(path)}`, undefined, use);
  // A call does not choose what it inherits.
  const understood =
    HARMLESS_ANYWHERE.has(access) ||
    ((access === 'read' || access === 'create') && !hasHole(path.replaceAll(AMBIENT, '')));
  if (understood || effect.tags.length > 0 || effect.content) {
    effect.object = path;
    effect.in_workspace = null;
    effect.tags.push('dynamic_target');
    effect.reversible = understood;
    lifting.effects.keep(effect);
  }
  if (!understood)
    lifting.unresolved(
      `${verb} of a path known only at run time: ${path}`,
      ['dynamic_target', `intended_${verb}`],
      'file',
    );
}
