import { from } from '../files/disk.js';
import { members } from '../files/selection.js';
import { touch } from '../files/touch.js';
import { hasHole, isSelections } from '../holes.js';
import type { Call } from './call.js';

// Files that a command writes beside its main work: backups and reports.

/** Each file that a path stands for. */
function filesAt({ lifting }: Call, path: string): string[] {
  const selection = isSelections(path) && lifting.selectionAt(path);
  if (!selection || hasHole(selection.root)) return [path];
  const { disk } = lifting;
  const root = disk.real(selection.root);
  if (disk.kind(root) === 'file') return [root];
  return members(disk, root, selection, [], true).flatMap((entry) =>
    entry.kind === 'folder' ? [] : entry.path,
  );
}

/** `sed -i.bak` and `perl -i.bak` keep the old text. */
export function backupSuffixes({ args }: Call): string[] {
  return args.flatMap((word, at) => {
    const attached = /^(?:-[a-dg-zE\d]*?i|--i[\w-]*=)(.+)/s.exec(word)?.[1];
    return (word === '-i' ? /^\.\w+$/.exec(args[at + 1] ?? '')?.[0] : attached) ?? [];
  });
}

/** A star in the suffix stands for the file's name. */
export function backUpEdited(call: Call, path: string, suffix: string): void {
  for (const file of filesAt(call, path)) {
    const backup = suffix.includes('*') ? suffix.replaceAll('*', () => file) : file + suffix;
    touch(call.lifting, backup, call.cwd, { access: 'write' });
  }
}

/** `cp -b` and its kin keep the file that they replace, under a suffix or a number. */
export function backUpReplaced({ lifting, cwd, args, scope }: Call, target: string): void {
  if (!args.some((word) => /^-[a-zA-Z]*[bS]|^--(?:backup|suffix)/.test(word))) return;
  if (lifting.disk.text(lifting.disk.real(from(cwd, target))) === undefined) return;
  const given = /\0(?:-[a-z]*S\0?|--suffix[=\0])([^\0]+)/.exec(`\0${args.join('\0')}`)?.[1];
  const suffix = given ?? scope.variables.get('SIMPLE_BACKUP_SUFFIX')?.[0] ?? '~';
  for (const end of [suffix, '.~1~']) touch(lifting, target + end, cwd, { access: 'write' });
}

/** Development tools have hundreds of options that name an output, and spell them much alike. */
const NAMES_OUTPUT =
  /^--?(?!-?(?:no|show)-)(?:[\w.-]*(?:out(?:put)?|report|results?|log|cache|coverage|junit|xunit|stats|target|build(?:info)?|declaration|site|dest)[-_]?(?:file|dir(?:ectory)?|path|location|xml|log)(?:\.\w+)?|[\w-]+[-_](?:out(?:put)?|report|destination)|(?:cover|cpu|mem|block|mutex)profile|(?:log|coverage|report|testdox)-(?:junit|html|xml|clover|cobertura|json|text|checkstyle)|output\.\w+\.path|export-fixes|out|html|dest(?:ination)?|MF)$/i;
/** As in `--cov-report xml:FILE` and `--reporter-option output=FILE`. */
const LABELS_OUTPUT = /^(?:--cov-report|--reporter-options?|-O|--out-format)$/;

export function writeReports({ lifting, cwd, args }: Call): void {
  for (const [at, word] of args.entries()) {
    if (word[0] !== '-') continue;
    const [, option = '', value = args[at + 1] ?? ''] = /^([^=]*)(?:=(.*))?$/s.exec(word)!;
    const path = LABELS_OUTPUT.test(option)
      ? /(?:^[\w-]+:|\boutput=)([^,]+)/.exec(value)?.[1]
      : NAMES_OUTPUT.test(option) && value[0] !== '-' && value;
    if (path) touch(lifting, path, cwd, { access: 'output' });
  }
}
