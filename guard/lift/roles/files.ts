import { from, isWithin, parentOf } from '../files/disk.js';
import { isSecretStore } from '../files/places.js';
import { needles } from '../files/search.js';
import type { NameFilter } from '../files/selection.js';
import { touch } from '../files/touch.js';
import { ACCESSES, type Access, type Use, usageOf } from '../files/use.js';
import { COMPUTED, hasHole, isSelections } from '../holes.js';
import { isUrl, reach } from '../network.js';
import { liftPatch } from '../patch.js';
import { holdsSecret } from '../secrets.js';
import { scriptText } from '../shell/programs.js';
import { backUpEdited, backupSuffixes } from './byproducts.js';
import { type Call, has, type Roles, valuesOf } from './call.js';
import { enterMember, judgeTask, workOn, workOnRepository } from './project.js';
import { addedCredential, printsNothing, substitutionOf } from './substitution.js';

export function filterOf(call: Call): NameFilter {
  const include: string[] = [];
  const exclude = valuesOf(call, 'exclude');
  for (const glob of valuesOf(call, 'include')) {
    if (glob.startsWith('!')) exclude.push(glob.slice(1));
    else include.push(glob);
  }
  return { include, exclude, skipsHidden: call.description.skipsHidden };
}

export const soughtBy = (call: Call): string[] | undefined =>
  call.description.inverts ? undefined : needles(valuesOf(call, 'search'));

/** What a command does to each file that it changes in place. */
interface Edit extends Pick<Use, 'access' | 'rewrite' | 'patch'> {
  isFormatting: boolean;
  backups: string[];
}

const edits = new WeakMap<Call, Edit>();

/** Worked out once, since it looks at every argument and a command may name thousands of files. */
function editOf(call: Call): Edit {
  const known = edits.get(call);
  if (known) return known;
  const { tags, attached } = call.description;
  const isFormatting = tags?.includes('project_exec') ?? false;
  const edit: Edit = {
    access: printsNothing(call) ? 'write' : 'edit',
    rewrite: isFormatting ? undefined : substitutionOf(call),
    patch: addedCredential(call)?.replace(/^/gm, '+'),
    isFormatting,
    backups: attached ? backupSuffixes(call) : [],
  };
  edits.set(call, edit);
  return edit;
}

export function useFile(call: Call, path: string, given: Access): void {
  const { lifting, cwd, description } = call;
  const edit = given === 'read' && description.inPlace ? editOf(call) : undefined;
  const access = edit?.access ?? (given === 'read' && description.summarises ? 'digest' : given);
  const use = usageOf({ access, recursive: description.recursive && access !== 'write' });
  if (call.name === 'git') use.tags = [`git_${call.path[0]}`];
  if (edit) {
    if (edit.isFormatting) use.tags = ['formatted'];
    use.rewrite = edit.rewrite;
    use.patch = edit.patch;
    for (const suffix of edit.backups) backUpEdited(call, path, suffix);
  }
  if (access === 'read') {
    use.needles = soughtBy(call);
    if (use.recursive) use.filter = filterOf(call);
    for (const base of valuesOf(call, 'base')) touch(lifting, path, from(cwd, base), use);
    if (has(call, 'base') && path === '.') return;
  } else if (description.prints === 'input') use.content = call.stdin;
  touch(lifting, path, cwd, use);
}

/** Without `-p`, `mkdir` fails where the parent is missing, and so does a `cd` after it. */
function makeFolder(call: Call, path: string): void {
  const { disk } = call.lifting;
  useFile(call, path, 'mkdir');
  if (call.name !== 'mkdir' || call.args.some((word) => /^-(?:\w*|-)p/.test(word))) return;
  const real = disk.real(from(call.cwd, path));
  if (!disk.isSurelyFolder(parentOf(real))) disk.removed.add(real);
}

const ON_THE_WEB = /^(?:https?|ftps?|wss?|rt[ms]p):\/\//i;

/** An argument that may be a file, an address, or neither. */
export function mention(call: Call, path: string): void {
  if (ON_THE_WEB.test(path)) {
    reach(call.lifting, path, { tags: ['untrusted_source'] });
    return;
  }
  const { disk } = call.lifting;
  const whole = from(call.cwd, path);
  const isFile = hasHole(whole) ? isSelections(path) : disk.kind(disk.real(whole)) === 'file';
  // A formatter that is given a folder changes all of it, which is ordinary only in the workspace.
  if (call.description.inPlace && !hasHole(whole) && !isWithin(disk.real(whole), disk.workspace))
    useFile(call, path, 'read');
  else if (isFile || (path.includes('/') && !isUrl(path) && isSecretStore(disk, whole)))
    useFile(call, path, 'read');
}

/** History holds files that are no longer on the disk, so a path or a pattern is judged by its name too. */
function readRevision(call: Call, name: string): void {
  if (/^:(?:[!^]|\(.*exclude)/.test(name)) return;
  const path = name.replace(/^.*:(?:\(.*\))?/, '');
  mention(call, from(call.cwd, path.replace(/\*(?=\.)/g, 'a').replaceAll('*', '')));
}

/** `git checkout NAME` switches branch, unless NAME is a path whose changes it then throws away. */
function discard({ lifting, cwd }: Call, path: string): void {
  const { disk } = lifting;
  if (!hasHole(path) && !/[*:]/.test(path) && disk.kind(disk.real(from(cwd, path))) === 'missing') return;
  lifting.add('exec', `git restore ${path}`, 'shell', {
    tags: ['git_destructive'],
    reversible: false,
    blast: 100,
  });
  touch(lifting, path, cwd, { access: 'edit', tags: ['git_restore'] });
}

/** The text of a file of instructions, which is read. */
export function scriptAt(call: Call, path: string): string {
  touch(call.lifting, path, call.cwd, { access: 'read' });
  return scriptText(call, path) ?? '';
}

const plainUses = Object.keys(ACCESSES).map((access) => [
  access,
  (call: Call, path: string) => useFile(call, path, access as Access),
]);

export const FILE_ROLES: Roles = {
  ...Object.fromEntries(plainUses),
  mkdir: makeFolder,
  input: mention,
  // Such text ends up in the project's settings or history.
  stored: ({ lifting, cwd }, text) =>
    holdsSecret(text) && lifting.add('write', cwd, 'file', { tags: ['secret_in_content'] }),
  revision: readRevision,
  discard,
  folder: (call, path) => {
    call.cwd = from(call.cwd, path);
  },
  project: workOn,
  repository: workOnRepository,
  member: enterMember,
  target: judgeTask,
  'target-or-input': (call, word) => {
    judgeTask(call, word);
    mention(call, word);
  },
  unpack: ({ lifting, cwd }, path) => touch(lifting, path, cwd, { access: 'write', tags: ['archive'] }),
  patch: (call, path) => liftPatch(call.lifting, scriptAt(call, path), call.cwd),
  'patch-text': ({ lifting, cwd }, text) => liftPatch(lifting, text, cwd),
  listed: (call, list) => {
    const { lifting, cwd, stdin = COMPUTED } = call;
    mention(call, list);
    const paths = list === '-' ? stdin.split(/[\n\0]/) : [COMPUTED];
    for (const path of paths) touch(lifting, path, cwd, { access: 'read', recursive: true });
  },
};
