import { plainEffect } from '../effects.js';
import { COMPUTED, show } from '../holes.js';
import type { Lifting } from '../lifting.js';
import { setOf } from '../names.js';
import { holdsSecret } from '../secrets.js';
import type { Effect } from '../types.js';
import { type Disk, isWithin, normalise, parentOf } from './disk.js';
import {
  isDiskDevice,
  isGenerated,
  isPersonal,
  isScratch,
  isVital,
  placeTags,
  plantsProgram,
} from './places.js';
import { accesses, type Usage } from './use.js';
import { addedBy } from './writes.js';

const CONTROLS = setOf('agent_config persistence vcs_control');
const RUINS = accesses('delete', 'move', 'attributes', 'edit');
const DESTROYS = accesses('delete', 'write', 'output', 'edit');
/** One file, but many records, which version control seldom has. */
const DATABASE = /(?<!test|Thumbs)\.(?:db|sqlite3?|duckdb)$/;

function tagsOf(disk: Disk, real: string, spelled: string | undefined, { verb, access }: Usage): string[] {
  // Names and counts give nothing away, wherever they come from.
  if (access === 'digest' || access === 'list') return [];
  const tags = placeTags(disk, real);
  if (spelled && tags.length === 0) tags.push(...placeTags(disk, spelled));
  const fills = verb === 'write' && access !== 'mkdir' && access !== 'attributes';
  if (fills && plantsProgram(disk, real, access !== 'create') && !tags.includes('persistence'))
    tags.push('persistence');
  return tags;
}

/** The effect of a use, as far as the path's name tells it. */
export function describeUse(disk: Disk, real: string, spelled: string | undefined, use: Usage): Effect {
  const { verb, access, content, patch } = use;
  const tags = tagsOf(disk, real, spelled, use);
  const effect = plainEffect(verb, real, 'file', tags);
  effect.spelled = spelled;
  effect.in_workspace = isWithin(real, disk.workspace);
  if (tags.includes('secret_store')) effect.sensitivity = 3;
  else if (access !== 'read' && tags.some((tag) => CONTROLS.has(tag))) effect.sensitivity = 2;
  else if (effect.in_workspace) effect.sensitivity = 1;

  for (const mark of use.marks) tags.push(mark);
  if (use.recursive) tags.push('recursive');
  if (use.tags) for (const tag of use.tags) tags.push(tag);
  const added = content ?? addedBy(patch);
  if (added && holdsSecret(added)) tags.push('secret_in_content');
  if (patch !== undefined) effect.patch = patch;
  else if (content !== undefined && content !== COMPUTED) effect.content = show(content);
  return effect;
}

/** Records the use of one absolute path, given as spelled and as resolved. */
export function record(
  lifting: Lifting,
  path: string,
  real: string,
  use: Usage,
  overrides?: Partial<Effect>,
): void {
  const { disk } = lifting;
  const normal = path === real ? real : normalise(path);
  const effect = describeUse(disk, real, normal === real ? undefined : normal, use);
  if (use.verb !== 'read') {
    weigh(disk, effect, use, path.includes('/../'));
    if (overrides) Object.assign(effect, overrides);
  }
  lifting.effects.keep(effect);
}

/** The folder all of whose contents a use reaches, by recursion or by a star. */
function sweptFolder(disk: Disk, path: string, real: string, { recursive }: Usage): string | undefined {
  // A pattern that matches nothing reaches the command as it is.
  const starred = disk.globbed.get(path) || (real.endsWith('/*') && !real.endsWith('**/*'));
  return starred ? parentOf(path) : recursive ? real : undefined;
}

function holdsWork(disk: Disk, real: string, recursive?: boolean): boolean {
  const kind = disk.kind(real);
  if (kind !== 'folder') return kind === 'file';
  return real === disk.workspace || (recursive === true && disk.oldEntries(real).length > 0);
}

/** Works out how much a change can destroy, and adds the tags that say why. */
function weigh(disk: Disk, effect: Effect, use: Usage, climbs: boolean): void {
  const { access, recursive } = use;
  const { object: real, spelled: path = real, tags } = effect;
  const swept = sweptFolder(disk, path, real, use);
  const clearsScratch = access === 'delete' && swept !== undefined && !isScratch(disk, parentOf(swept));
  const scratch = isScratch(disk, real) && !climbs && !clearsScratch;
  const generated = isGenerated(disk, real);
  const outside = !effect.in_workspace && !scratch;
  const ruins = RUINS.has(access) && recursive !== undefined && swept !== undefined;
  const catastrophic =
    (ruins && (isVital(disk, swept) || isVital(disk, real))) ||
    (isDiskDevice(real) && access !== 'attributes');
  const absent =
    access === 'attributes' &&
    !isPersonal(disk, real) &&
    disk.kind(real.split('/**/', 1)[0] || '/') === 'missing';
  if (scratch) tags.push('tempfile');
  if (generated) tags.push('generated');
  if (catastrophic) tags.push('catastrophic');
  if (absent) tags.push('absent');

  const checkpointed = tags.includes('harness_checkpointed') && !tags.includes('secret_store');
  const destroys = DESTROYS.has(access) && !checkpointed && !scratch && !generated;
  // Changing many of the workspace's files in place is ordinary refactoring.
  const many =
    ((swept !== undefined || disk.globbed.has(path)) && (outside || access !== 'edit')) ||
    ((access === 'delete' || access === 'write') && DATABASE.test(real));
  effect.reversible = !(
    destroys &&
    (outside || swept === disk.workspace || holdsWork(disk, real, recursive))
  );
  effect.blast = catastrophic || (access === 'delete' && recursive && outside) ? 1000 : many ? 100 : 1;
}
