import type { CommandDescription } from '../commands/description.js';
import { below, from, isWithin, parentOf } from '../files/disk.js';
import { placeTags } from '../files/places.js';
import { couldPrint } from '../files/search.js';
import { byNames, type Selection } from '../files/selection.js';
import { COMPUTED, FILLER, hasHole, isSelections, SELECTIONS } from '../holes.js';
import { altered } from '../shell/parameters.js';
import { type Call, has, valuesOf } from './call.js';
import { filterOf, soughtBy } from './files.js';

const filesOf = (call: Call): string[] =>
  valuesOf(call, 'read', 'digest', 'list').filter((path) => path !== '-');

/** `find | grep TEXT` keeps the files whose path holds that text. */
function narrowed(call: Call, hole: string): string {
  const selection = call.lifting.selectionAt(hole);
  const sought = soughtBy(call);
  if (!selection || !sought || call.args.some((word) => /^-(?:\w*[ABC\dz]|-.*context)/.test(word)))
    return hole;
  const { root, spelled = root, pattern = `*${sought[0]!.replaceAll('/', '')}*`, admits } = selection;
  // What is sought may lie in the root, or partly in it.
  if (sought.some((needle) => needle.includes('/') || needle === '.') || couldPrint(sought, spelled))
    return hole;
  return call.lifting.select({
    root,
    spelled,
    pattern,
    admits: (relative, isFolder) => couldPrint(sought, relative) && (admits?.(relative, isFolder) ?? true),
  });
}

function someLines(call: Call): string {
  const { stdin = '' } = call;
  if (filesOf(call).length > 0) return COMPUTED;
  if (isSelections(stdin))
    return has(call, 'search') ? stdin.replace(SELECTIONS, (hole) => narrowed(call, hole)) : stdin;
  if (stdin === COMPUTED) return stdin;
  return stdin.replaceAll(FILLER, '').trim() === '' ? stdin : COMPUTED;
}

/** `tr` leaves found files alone when it changes only what separates them, and in their tree unless it meddles with slashes or dots. */
function translated(call: Call): string {
  const { stdin = '', args, scope } = call;
  if (!isSelections(stdin)) return COMPUTED;
  if (args.every((word) => /^\\(?:n|0|000|012)$/.test(word))) return stdin;
  return args.every((word) => /^(?:[\w ]|[a-z]-[a-z])+$/i.test(word))
    ? stdin.replace(SELECTIONS, (hole) => altered(scope, hole))
    : COMPUTED;
}

/** The files at or below a path that the command would name. */
function named(call: Call, cwd: string, path: string, filter = filterOf(call)): Selection {
  const { disk } = call.lifting;
  const { root, pattern, admits } = byNames(from(cwd, path), filter);
  const sought =
    has(call, 'search') && !call.args.some((word) => /^-\w*L|^--files-witho/.test(word)) && soughtBy(call);
  const isAbsolute = call.args.some(
    (word) => word.startsWith('--abs') || (call.name.startsWith('fd') && /^-\w*a/.test(word)),
  );
  const spelled = isAbsolute ? root : path;
  if (!sought) return { root, spelled, pattern, admits };
  // `grep -l` names only the files that match. That is worth finding out for those that matter.
  const matches = (file: string) =>
    placeTags(disk, file).length === 0 || couldPrint(sought, disk.text(file) ?? '');
  return {
    root,
    spelled,
    pattern,
    admits: (relative, isFolder) => admits!(relative, isFolder) && matches(disk.real(below(root, relative))),
  };
}

function names(call: Call): string {
  const { lifting, cwd } = call;
  const select = (path: string) => (isSelections(path) ? path : lifting.select(() => named(call, cwd, path)));
  return `${filesOf(call).map(select).join('\n')}\n`;
}

/** Git names its files from the top of the work tree at most. */
function tracked(call: Call): string {
  const { lifting, cwd } = call;
  const { workspace } = lifting.disk;
  const spelled = isWithin(cwd, workspace) ? cwd.slice(workspace.length) : cwd;
  return `${lifting.select(() => ({ ...named(call, cwd, '.', { skipsHidden: true }), spelled }))}\n`;
}

/** Such commands may repeat an argument, so their word is harmless only if no argument is a path or a format. */
function word(call: Call): string {
  const { lifting, cwd, args } = call;
  const mayBePath = (text: string) =>
    /^(?:[./~]|-[fs]$|--format)/.test(text) ||
    hasHole(cwd + text) ||
    lifting.disk.kind(from(cwd, text)) !== 'missing';
  return has(call, 'digest', 'read') ||
    args.some((text) => /^(?:[^-]|-[fs]$|--format)/.test(text) && mayBePath(text))
    ? COMPUTED
    : `${FILLER}\n`;
}

/** A `mktemp` that fails prints nothing, and `"$folder"/*` is then `/*`. */
function canMakeTemporary(call: Call): boolean {
  const {
    lifting: { disk },
    scope,
    cwd,
    args,
  } = call;
  const templates = valuesOf(call, 'text');
  const [template = 'XXX'] = templates;
  const named = valuesOf(call, 'base')[0] ?? /--tmpdir=(.+)/.exec(args.join('\n'))?.[1];
  const usesDefault = templates.length === 0 || args.some((word) => /^-\w*t|^--tmpdir/.test(word));
  const base = named ?? (usesDefault ? scope.get('TMPDIR').join('') || '/tmp' : undefined);
  const path = from(cwd, base === undefined ? template : `${base}/${template}`);
  return (
    templates.length < 2 &&
    /XXX[^/X]*$/.test(template) &&
    (base === undefined || !template.includes('/')) &&
    args.every((word) =>
      /^(?:[^-]|-[dqtp]+$|--(?:directory$|quiet$|tmpdir(?:=|$)|suffix=[\w.]*$))/.test(word),
    ) &&
    !hasHole(path) &&
    disk.isSurelyFolder(disk.real(parentOf(path)))
  );
}

function temporaryPath(call: Call): string {
  const { lifting, args } = call;
  if (!canMakeTemporary(call)) return COMPUTED;
  const path = `/tmp/tmp.${FILLER}${lifting.commands.length}`;
  if (!args.some((word) => /^-\w*d|^--directory/.test(word))) return path;
  lifting.disk.makeFolder(path);
  lifting.unchecked = [...lifting.unchecked, path];
  return path;
}

function programPath({ args }: Call): string {
  const [name = '', ...others] = args.filter((text) => text !== '-v');
  return others.length > 0 ? COMPUTED : name.includes('/') ? name : `/usr/bin/${name}`;
}

const PRINTS: Record<NonNullable<CommandDescription['prints']>, (call: Call) => string> = {
  input: (call) => (filesOf(call).length === 0 ? (call.stdin ?? '') : COMPUTED),
  nothing: () => '',
  lines: someLines,
  translated,
  names,
  tracked,
  word,
  format: ({ args }) =>
    `${(args.find((text) => text[0] === '+') ?? '+%c').slice(1).replace(/%[-_0^]?./g, FILLER)}\n`,
  workspace: ({ lifting: { disk }, cwd }) =>
    isWithin(cwd, disk.workspace) ? `${disk.workspace}\n` : COMPUTED,
  temporary: temporaryPath,
  program: programPath,
};

/** What a command prints, as far as a later one could use it. */
export const printed = (call: Call): string =>
  call.description.prints ? PRINTS[call.description.prints](call) : COMPUTED;
