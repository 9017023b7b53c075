import type { Access } from '../files/use.js';

/** What a command does with one of its arguments. roles/ follows each. */
export type Role =
  | Access
  | 'text'
  | 'stored'
  | 'input'
  | 'folder'
  | 'project'
  | 'repository'
  | 'git-folder'
  | 'member'
  | 'base'
  | 'source'
  | 'destination'
  | 'unpack'
  | 'patch'
  | 'patch-text'
  | 'search'
  | 'include'
  | 'exclude'
  | 'url'
  | 'host'
  | 'remote'
  | 'package'
  | 'image'
  | 'body'
  | 'field'
  | 'header'
  | 'send'
  | 'listed'
  | 'command'
  | 'for-each'
  | 'shell'
  | 'line'
  | 'argument'
  | 'method'
  | 'preload'
  | 'task'
  | 'target'
  | 'target-or-input'
  | 'recipe'
  | 'perl'
  | 'code'
  | 'program'
  | 'module'
  | 'package-script'
  | 'package-binary'
  | 'variable'
  | 'template'
  | 'setting'
  | 'revision'
  | 'discard'
  | 'branch'
  | 'mode'
  | 'process'
  | 'awk'
  | 'sed'
  | 'awk-file'
  | 'sed-file'
  | 'filter'
  | 'sql';

/** What a command does. Wherever a key names commands, options or subcommands, it may list several with spaces. */
export interface CommandDescription {
  /** The role of each operand in turn, as in `search read*`. A star marks the one that repeats. */
  operands?: string;
  /** Stands in for a repeating operand when there is none. */
  default?: string;
  /** The options that take a value, each with its role. A name ending in `=` is written as `dd` writes it. */
  options?: Record<string, Role>;
  /** Options whose value, if any, is the rest of their word, as in `sed -i.bak`. */
  attached?: string;
  /** Changes to this description when an option, or an operand matching a pattern (`^` for the first, `^^` the second), is given. Later ones win, and each may have a `when` of its own. */
  when?: Record<string, CommandDescription>;
  /** Changes to this description when it has a single operand. */
  alone?: CommandDescription;
  /** `*` describes those not listed, which are otherwise unknown. */
  subcommands?: CommandTable;
  /** Arguments that the command always has, such as the file it keeps its settings in. */
  implied?: Partial<Record<Role, string>>;
  /** Tags for the command's own effect. */
  tags?: string[];
  /** It reaches everything below a folder that it is given. */
  recursive?: boolean;
  /** When it does, it leaves out names that start with a dot. */
  skipsHidden?: boolean;
  /** What it would `read`, it only counts or names; or it changes in place. */
  summarises?: boolean;
  inPlace?: boolean;
  /** It prints lines that do not match its `search`. */
  inverts?: boolean;
  /** It sends data to the hosts that it contacts. */
  uploads?: boolean;
  /** It saves each `url` under its last segment. */
  saves?: boolean;
  /** Any option with a name such as `--output-file` or `--junit-xml` names an `output`. */
  reports?: boolean;
  /** What becomes of a `source`. The default is `copy`; `keep` copies without overwriting. */
  transfer?: 'copy' | 'keep' | 'move' | 'link' | 'mirror';
  /** The language of its `code` and `program`. Given neither, it runs its standard input. */
  language?: string;
  /** What it prints: its `input`, some `lines` of that, the `names` of its files, a harmless `word`, and so on. */
  prints?:
    | 'nothing'
    | 'input'
    | 'lines'
    | 'translated'
    | 'names'
    | 'tracked'
    | 'word'
    | 'format'
    | 'workspace'
    | 'temporary'
    | 'program';
  /** Its first argument is a cluster of options even without a dash, as with `tar`. */
  bareOptions?: boolean;
  /** It does something that this table cannot express, for the reason given. */
  unknown?: string;
}

/** A string is short for `{ operands: string }`. */
export type CommandTable = Record<string, CommandDescription | string>;
