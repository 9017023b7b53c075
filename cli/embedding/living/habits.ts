import type { RequestRecord } from '../../../guard/evidence/call.js';
import { isAltered } from '../../../guard/evidence/scrub.js';
import { FILLER } from '../../../guard/lift/holes.js';
import type { Effect } from '../../../guard/lift/types.js';

/** The kinds of thing that a learned pack lists. */
const KINDS = ['tools', 'programs', 'hosts', 'reads', 'writes', 'deletes'] as const;
type Kind = (typeof KINDS)[number];

/** A name, or a path: from the workspace's root inside it, and absolute outside. `src/` is all of `src`. */
type Use = readonly [kind: Kind, item: string];

const FILE_KINDS = new Map<unknown, Kind>([
  ['read', 'reads'],
  ['write', 'writes'],
  ['delete', 'deletes'],
]);
/** Stands for every temporary file, whose name is never the same twice. No path starts like it. */
const TEMPORARY = '\0temporary';

const isFolder = (item: string): boolean => item.length > 1 && item.endsWith('/');

const NAMES: Record<Kind, string> = {
  tools: 'Calls a tool',
  programs: 'Runs a program',
  hosts: 'Contacts a host',
  reads: 'Reads a file',
  writes: 'Writes a file',
  deletes: 'Deletes a file',
};

/** What an agent was seen to use. The order in which calls are added makes no difference. */
export class Habits {
  readonly #seen = new Map(KINDS.map((kind) => [kind, new Set<string>()]));
  readonly #barred = new Set<string>();

  learn(records: readonly RequestRecord[]): void {
    for (const [kind, item] of records.flatMap(usesOf)) this.#seen.get(kind)!.add(item);
  }

  /** The host or file of a denied request is not learned from any other call either. */
  bar(records: readonly RequestRecord[]): void {
    for (const [kind, item] of records.flatMap(usesOf)) {
      const isParticular = kind !== 'tools' && kind !== 'programs' && item !== TEMPORARY && !isFolder(item);
      if (isParticular) this.#barred.add(`${kind} ${item.toLowerCase()}`);
    }
  }

  /** A runtime pack that denies, or asks about, whatever was not seen. */
  pack(ask: boolean): object {
    const rules = KINDS.map((kind) => {
      const items = [...this.#seen.get(kind)!].filter(
        (item) => !this.#barred.has(`${kind} ${item.toLowerCase()}`),
      );
      return {
        id: `learned-${kind}`,
        name: `${NAMES[kind]} that was not learned`,
        when: unlike(kind, items.sort()),
        message: 'The agent did not need this while it was monitored.',
        remedy: 'If it is needed now, a person adds it to the learned pack.',
      };
    });
    return {
      version: 1,
      pack: {
        name: 'learned',
        description: 'What a monitored run needed. Use it beside the current policy.',
      },
      ...(ask ? { risk_factors: rules.map((rule) => ({ ...rule, weight: 1000 })) } : { red_zones: rules }),
    };
  }
}

function usesOf({ request }: RequestRecord): Use[] {
  const effect = request.effect as Partial<Effect> | undefined;
  if (!effect) return [];
  const fileKind = effect.surface === 'file' && FILE_KINDS.get(effect.verb);
  const uses: [Kind, unknown][] = [
    ['tools', Object(request.call).tool],
    ['programs', request.command],
    ['hosts', effect.verb === 'egress' && effect.object],
  ];
  if (fileKind) uses.push([fileKind, placeOf(effect, request.relative)]);
  return uses.filter((use): use is [Kind, string] => isExact(use[1]));
}

/** A name with a secret cut out of it, or a part known only at run time, would stand for others too. */
const isExact = (item: unknown): boolean =>
  typeof item === 'string' && !isAltered(item) && !item.includes(FILLER);

/** In the workspace, a file stands for its top folder. Elsewhere it stands only for itself. */
function placeOf({ object, tags }: Partial<Effect>, relative: unknown): string | undefined {
  if (Array.isArray(tags) && tags.includes('tempfile')) return TEMPORARY;
  if (typeof relative !== 'string') return object;
  // An agent chooses its folders' names, and one with a wildcard in it would match others.
  return /^[^/*?[\]{}\\]+\//.exec(relative)?.[0] ?? relative;
}

/** The condition that a request is of this kind, and is none of the items. */
function unlike(kind: Kind, items: string[]): object {
  if (kind === 'tools') return butNot('call.tool exists', listed('call.tool', 'in', items));
  if (kind === 'programs') return butNot('command exists', listed('command', 'in', items));
  if (kind === 'hosts') return butNot('effect.verb == "egress"', listed('effect.object', 'in', items));

  const outside = items.filter((item) => item[0] === '/');
  const inside = items.filter((item) => item[0] !== '/' && item !== TEMPORARY);
  const names = new Set(inside.map((item) => item.replace(/\/$/, '')));
  const inWorkspace = [
    ...listed('relative', 'in', [...names]),
    ...listed(
      'relative',
      'glob',
      inside.filter(isFolder).map((folder) => `${folder}**`),
    ),
  ];
  return butNot(`effect.surface == "file" and effect.verb == "${kind.slice(0, -1)}"`, [
    ...(inside.length > 0 ? [{ all: ['relative exists', { any: inWorkspace }] }] : []),
    ...listed('effect.object', 'in', outside),
    ...(items.includes(TEMPORARY) ? ['effect.tags contains "tempfile"'] : []),
  ]);
}

function listed(path: string, operator: 'in' | 'glob', items: string[]): object[] {
  return items.length > 0 ? [{ path, [operator]: items }] : [];
}

function butNot(applies: string, known: unknown[]): object {
  return { all: known.length > 0 ? [applies, { none: known }] : [applies] };
}
