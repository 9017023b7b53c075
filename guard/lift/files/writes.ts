import { COMPUTED } from '../holes.js';

/** One change that a call makes to a file's text. */
export interface Write {
  path: string;
  how: 'replaces' | 'appends' | 'edits';
  /** What it puts there. For an edit in place, the patch or program that says what to put. */
  text: string;
  /** The file that it is a copy of. */
  origin?: string;
}

/** What a call has written so far, in order, and which of that is sure to have happened by now. */
export class Writes {
  readonly all: Write[] = [];
  /** Something has been done that may make a later write fail. */
  mayFail = false;
  /** Positions in `all`, rising. */
  readonly #sure: number[] = [];

  get count(): number {
    return this.all.length;
  }

  /** A write is in doubt unless it is vouched for, just after it is added. */
  vouch(): void {
    if (!this.mayFail) this.#sure.push(this.all.length - 1);
  }

  /** The code that made the writes since there were `count` may not have run, or not yet. */
  doubtSince(count: number): void {
    while (this.#sure.length > 0 && this.#sure.at(-1)! >= count) this.#sure.pop();
  }

  to(path: string): (Write & { sure: boolean })[] {
    const sure = new Set(this.#sure);
    const found = [];
    for (const [at, write] of this.all.entries())
      if (write.path === path) found.push({ ...write, sure: sure.has(at) });
    return found;
  }

  /** The texts that these writes may have left in a file, and whether it may still have the one it had before. */
  outcomes(path: string): { texts: string[]; keepsOld: boolean } {
    const writes = this.to(path);
    const lastSure = writes.findLastIndex(({ sure }) => sure);
    const texts = writes
      .slice(Math.max(lastSure, 0))
      .map(({ how, text }) => (how === 'replaces' ? text : COMPUTED));
    return { texts, keepsOld: lastSure < 0 };
  }
}
