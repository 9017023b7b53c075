import { below, type Disk, from, nameOf, normalise, parentOf } from '../files/disk.js';
import { isScratch } from '../files/places.js';
import { byNames } from '../files/selection.js';
import { touch } from '../files/touch.js';
import { AMBIENT, COMPUTED, FILLER, hasHole, isSelections } from '../holes.js';
import { reach, remoteHost } from '../network.js';
import type { Invocation } from '../shell/invoke.js';
import { backUpReplaced } from './byproducts.js';
import type { Call } from './call.js';
import { filterOf } from './files.js';

/** Where a source lands: inside the destination if that is a folder, otherwise in its place. */
function landing(
  { lifting: { disk }, cwd }: Invocation,
  source: string,
  destination: string,
  several: boolean,
): string {
  if (hasHole(destination)) return destination;
  const isFolder =
    several ||
    hasHole(source) ||
    destination.endsWith('/') ||
    disk.kind(disk.real(from(cwd, destination))) === 'folder';
  if (!isFolder) return destination;
  const name = nameOf(source.replace(/(?<!\/)\/+$/, '').replace(/^[^/]*:/, ''));
  return below(destination, isSelections(name) ? FILLER : name.replaceAll(AMBIENT, FILLER));
}

/** `cp -r a/. b` and `rsync a/ b` put the entries of `a` straight into `b`. */
function spread({ lifting: { disk }, cwd, name, args }: Invocation, source: string): string[] {
  const contentsOnly =
    /(?:^|\/)\.$/.test(source) ||
    (name === 'rsync' && source.endsWith('/')) ||
    args.some((word) => /^-[a-zA-Z]*T/.test(word));
  const entries =
    contentsOnly && !hasHole(from(cwd, source)) ? disk.entries(disk.real(from(cwd, source))) : [];
  return entries.length > 0 ? entries.map((entry) => below(source, entry.name)) : [source];
}

/** The untouched file whose text a path holds: itself, or what it is a new copy of. */
function originalOf(disk: Disk, path: string): string | undefined {
  if (!disk.written.has(path)) return path;
  const writes = disk.writes.to(path);
  return writes.length === 1 && disk.kind(path) === 'missing' ? writes[0]!.origin : undefined;
}

function transferOne(call: Call, source: string, target: string): void {
  const { lifting, cwd } = call;
  const { transfer, recursive } = call.description;
  const { disk } = lifting;
  const filter = filterOf(call);
  const origin = from(cwd, source);
  const place = hasHole(target) ? undefined : disk.real(from(cwd, target), false);
  if (place) backUpReplaced(call, target);
  if (transfer === 'link') {
    touch(lifting, target, cwd, { access: 'write', noFollow: true });
    const symbolic = call.args.some((word) => /^(?:-[a-qs-zA-Z]*s[a-qs-zA-Z]*|--symbolic)$/.test(word));
    // A hard link is a second name that nothing later can tell from the first.
    if (!symbolic)
      for (const access of ['read', 'attributes'] as const) touch(lifting, source, cwd, { access });

    if (place) disk.link(place, symbolic ? from(parentOf(place), source) : origin);
    return;
  }

  const real = hasHole(origin) ? COMPUTED : disk.real(origin);
  const isTree = (transfer === 'move' || recursive) && disk.kind(real) === 'folder';
  // A later call may empty a temporary folder unasked, so a folder of work that is moved there is as good as gone.
  const isLost = target === '/dev/null' || (isTree && place !== undefined && isScratch(disk, place));
  if (transfer === 'move')
    touch(lifting, source, cwd, { access: isLost ? 'delete' : 'move', recursive: true });
  else touch(lifting, source, cwd, { access: 'read', recursive, filter, tags: ['copied_from'] });
  if (transfer === 'keep' && place && disk.kind(place) === 'file') return;
  touch(lifting, target, cwd, {
    access: 'write',
    recursive: isTree,
    noFollow: transfer === 'move',
    content: disk.writtenText(real),
    origin: originalOf(disk, real),
  });
  const replacesFile = place && disk.kind(place) === 'file' && real === normalise(origin);
  if (transfer === 'move' && place && place !== real && !hasHole(origin) && !replacesFile)
    disk.link(place, real, true);
}

/** Follows `cp`, `mv`, `ln`, `scp`, `rsync` and their kin. */
export function transferFiles(call: Call, sources: string[], destination = '.'): void {
  const { lifting, cwd, description } = call;
  const filter = filterOf(call);
  const hostOf = (place: string) => (description.uploads ? remoteHost(place) : undefined);
  const receiver = hostOf(destination);
  if (receiver) reach(lifting, receiver, { tags: ['upload'] });
  else if (description.transfer === 'mirror') {
    const replaced = sources.map((source) =>
      source.endsWith('/') ? destination : landing(call, source, destination, true),
    );
    for (const path of replaced) touch(lifting, path, cwd, { access: 'delete', recursive: true });
  }

  for (const source of sources) {
    const sender = hostOf(source);
    // The other machine's shell expands the path, and runs whatever is substituted in it.
    if (sender)
      reach(lifting, sender, {
        tags: ['download', 'untrusted_source'],
        payload: /[`;|&]|\$\(/.test(source) ? COMPUTED : source,
      });
    if (receiver) {
      if (!sender)
        touch(lifting, source, cwd, {
          access: 'read',
          recursive: description.recursive,
          filter,
          tags: ['sent'],
        });
    } else if (sender)
      touch(lifting, landing(call, source, destination, sources.length > 1), cwd, { access: 'write' });
    else {
      const parts = spread(call, source);
      const several = sources.length > 1 || parts[0] !== source;
      const { admits } = byNames(cwd, filter);
      for (const part of parts.filter((one) => one === source || admits!(nameOf(one), false)))
        transferOne(call, part, landing(call, part, destination, several));
    }
  }
}
