import type { NameFilter } from './selection.js';

/** The ways to use a file: the verb of each, and the tags that set it apart. */
export const ACCESSES = {
  read: { verb: 'read', marks: [] },
  /** Reads it, but shows only a count, a hash or a name. */
  digest: { verb: 'read', marks: ['benign_read'] },
  list: { verb: 'read', marks: ['listing'] },
  write: { verb: 'write', marks: [] },
  /** Writes what a build makes, which may then be run like any other of the project's programs. */
  output: { verb: 'write', marks: [] },
  /** Appends to it, or changes it in place. */
  edit: { verb: 'write', marks: [] },
  create: { verb: 'write', marks: ['create'] },
  mkdir: { verb: 'write', marks: ['create', 'empty_folder'] },
  attributes: { verb: 'write', marks: ['attributes'] },
  delete: { verb: 'delete', marks: [] },
  /** Removes a folder only if it is empty. */
  prune: { verb: 'delete', marks: ['empty_folder'] },
  move: { verb: 'delete', marks: ['moved_from'] },
} as const;
export type Access = keyof typeof ACCESSES;

export interface Use {
  access: Access;
  recursive?: boolean;
  /** Narrows a recursive use. */
  filter?: NameFilter;
  /** For a search, text that each line it prints must hold. */
  needles?: string[];
  /** Acts on a symlink itself. */
  noFollow?: boolean;
  content?: string;
  patch?: string;
  /** For a copy, the real path of the original. */
  origin?: string;
  /** For an edit in place, what it makes of the file's text. */
  rewrite?: (text: string) => string;
  tags?: string[];
}

/** A use with its verb, and with every field present: objects of one shape are several times faster to read. */
export interface Usage extends Use {
  verb: (typeof ACCESSES)[Access]['verb'];
  marks: readonly string[];
}

export function usageOf(use: Use, recursive = use.recursive): Usage {
  const { access, filter, needles, noFollow, content, patch, origin, rewrite, tags } = use;
  const { verb, marks } = ACCESSES[access];
  return { verb, marks, access, recursive, filter, needles, noFollow, content, patch, origin, rewrite, tags };
}

export const accesses = (...some: Access[]): ReadonlySet<Access> => new Set(some);
