import type { Confinement, Differences, Network, PathLists, PathRule } from './confinement.js';
import { isBeneath, isFolder, overlap, type Place, placeOf } from './places.js';

export type Placed = PathRule & Place;

const placed = new WeakMap<PathRule, Placed>();

/** An entry is looked up once, so that every check and the grant itself speak of the same place. */
export function place(entry: PathRule): Placed {
  if (!placed.has(entry)) placed.set(entry, { ...entry, ...placeOf(entry.root) });
  return placed.get(entry)!;
}

/** Tests whether a place is one of `trees` or lies below one. */
export function within(trees: readonly Place[]): (place: Pick<Place, 'real'>) => boolean {
  const roots = new Set(trees.map(({ real }) => real));
  return ({ real }) => {
    for (let end = real.length; end > 0 && roots.size > 0; end = real.lastIndexOf('/', end - 1)) {
      if (roots.has(real.slice(0, end))) return true;
    }
    return roots.has('/');
  };
}

export const coversAll = (trees: readonly Place[]): boolean => trees.some(({ real }) => real === '/');

/** An allow list as whole trees, which is all that any sandbox can grant, less those that are wholly denied. */
export function treesOf({ allow, deny }: PathLists, differences: Differences): Placed[] {
  const isDenied = within(deny.filter(({ extent }) => extent !== 'pattern').map(place));
  const entries = allow.map(place).filter((entry) => !isDenied(entry));
  const isGranted = within(entries.filter(({ extent }) => extent === 'tree'));
  return entries.filter((entry) => {
    const { rule, text, extent, path } = entry;
    if (extent === 'tree') return true;
    if (isGranted(entry)) return false;
    if (extent === 'entry' && isFolder(path) === undefined) {
      differences.stricter.add(`${rule}: ${text} is left out, since there is no such file`);
      return false;
    }
    if (extent === 'pattern' || isFolder(path)) {
      differences.gap(rule, `${text} is not a file or a whole folder`, `all of ${path} is granted`);
    }
    return true;
  });
}

/** Records a gap for each denial that reaches into one of `grants`, and returns the other denials. */
export function clearOf(
  grants: readonly Placed[],
  denials: readonly PathRule[],
  problem: string,
  differences: Differences,
): Placed[] {
  return denials.map(place).filter(({ rule, text, real, links }) => {
    const reached = grants.some(
      (grant) => overlap(real, grant.real) || links.some((link) => isBeneath(link, grant.real)),
    );
    if (reached) differences.gap(rule, `${text} ${problem}`);
    return !reached;
  });
}

/** For the targets in which a writable path is always readable. */
export function checkWriteOnly(write: Placed[], read: Placed[], differences: Differences): void {
  const isReadable = within(read);
  for (const { rule, text } of write.filter((grant) => !isReadable(grant))) {
    differences.gap(rule, `${text} may be written but not read`, 'it can be read too');
  }
}

/** The network as a kernel sees it: the TCP ports that may be reached on any host, or `any`. */
export function portsOf(
  network: Network,
  waived: string,
  differences: Differences,
): readonly number[] | 'any' {
  const { open, allow, deny, ports } = network;
  if (!open && allow.length === 0) return [];
  for (const rule of new Set([...(open ? [] : allow), ...deny].map((host) => host.rule))) {
    differences.gap(rule, 'the kernel sees ports, not host names', waived);
  }
  return ports ?? 'any';
}

/** For the targets in which whatever can be read can be run. */
export function checkExec(
  { exec }: Confinement,
  read: Placed[],
  target: string,
  differences: Differences,
): void {
  if (exec && !read.every(within(exec.map(place)))) {
    differences.gap(
      'files.exec',
      `${target} has no list of what may be run`,
      'whatever can be read can be run',
    );
  }
}

/** For the targets that resolve `~` and relative paths themselves. */
export const spelling = ({ root }: PathRule): string => root.replace(/(?<=.)\/$/s, '');
