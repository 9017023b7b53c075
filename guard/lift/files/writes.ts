import { COMPUTED, hasHole } from '../holes.js';
import type { Usage } from './use.js';

/** One change that a call makes to a file's text. */
export interface Write {
  how: 'replaces' | 'appends' | 'edits';
  /** What it puts there. For an edit in place, the added lines or the command that says what to put. */
  text: string;
  /** The file that it is a copy of. */
  origin?: string;
  rewrite?: Usage['rewrite'];
  /** Whether it must have happened by the point that the call has reached. */
  sure?: boolean;
}

/** A patch without the lines that it removes or leaves. */
export const addedBy = (patch?: string): string | undefined => patch?.replace(/^[- ].*/gm, '');

/** What a `write` or an `edit` does to a text. */
export function writeOf({ access, content, patch, origin, rewrite, tags }: Usage, command = ''): Write {
  if (access === 'write') return { how: 'replaces', text: content ?? COMPUTED, origin };
  // Code that writes back what it has read is an editor like any other.
  if (content !== undefined && !(hasHole(content) && tags?.[0]?.startsWith('from_code')))
    return { how: 'appends', text: content };
  if (patch && /^--- \/dev\/null/m.test(patch))
    return { how: 'replaces', text: patch.slice(patch.search(/^@@/m)).replace(/^(?:\+|.+\n?)/gm, '') };
  return { how: 'edits', text: addedBy(patch) ?? command, rewrite };
}

/** What a call has written so far. */
export class Writes {
  count = 0;
  /** Something has been done that may make a later write fail. */
  mayFail = false;
  #byPath?: Map<string, Write[]>;
  #latest?: Write;
  readonly #sure: { write: Write; count: number }[] = [];

  add(path: string, write: Write): void {
    this.#byPath ??= new Map();
    if (this.#byPath.has(path)) this.to(path).push(write);
    else this.#byPath.set(path, [write]);
    this.#latest = write;
    this.count++;
  }

  to(path: string): Write[] {
    return this.#byPath?.get(path) ?? [];
  }

  /** A write is in doubt unless it is vouched for, just after it is added. */
  vouch(): void {
    if (this.mayFail || !this.#latest) return;
    this.#latest.sure = true;
    this.#sure.push({ write: this.#latest, count: this.count });
  }

  /** Follows code that may stop short, so that what it writes is not sure to be there afterwards. */
  doubting<Result>(work: () => Result): Result {
    const { count } = this;
    const result = work();
    this.doubtSince(count);
    return result;
  }

  /** The code that made the writes after the first `count` may not have run, or not yet. */
  doubtSince(count: number): void {
    while (this.#sure.length > 0 && this.#sure.at(-1)!.count > count) this.#sure.pop()!.write.sure = false;
  }
}
