import { from } from './files/disk.js';
import { touch } from './files/touch.js';
import type { Use } from './files/use.js';
import type { Lifting } from './lifting.js';
import { localPath } from './network.js';
import type { Input } from './registry.js';

/** A built-in tool's call. Harnesses name the same argument differently, so each is sought under several names. */
export class Call {
  constructor(
    readonly lifting: Lifting,
    readonly name: string,
    readonly input: Input,
    readonly cwd: string,
  ) {}

  /** Every string given under one of these names, alone or in a list. */
  all(...names: string[]): string[] {
    const found: string[] = [];
    for (const name of names) {
      const given = this.input[name];
      if (typeof given === 'string') found.push(given);
      else if (Array.isArray(given)) found.push(...given.filter((value) => typeof value === 'string'));
    }
    return found;
  }

  required(...names: string[]): string[] {
    const values = this.all(...names);
    if (values.length === 0) this.notUnderstood(`without ${names[0]}`);
    return values;
  }

  notUnderstood(why: string): void {
    this.lifting.unresolved(`${this.name} ${why}`, ['unparseable'], 'protocol');
  }

  expand(path: string): string {
    return path.replace(/^~(?=\/|$)/, this.lifting.disk.home);
  }

  touch(use: Use, paths = this.required(...PATH)): void {
    for (const path of paths) {
      // To a file tool, `-` is a name like any other; and a Windows path must not pass for a workspace file.
      if (/^(?:[a-z]:[\\/]|\\\\|~\\)/i.test(path)) this.notUnderstood(`of a Windows path: ${path}`);
      touch(this.lifting, from(this.cwd, this.expand(path)), this.cwd, use);
      // Harnesses may trim a path, or take a URL for one.
      const plain = localPath(path) ?? path.trim();
      if (plain !== path) this.touch(use, [plain]);
      if (path.includes('\\')) touch(this.lifting, this.expand(path.replaceAll('\\', '/')), this.cwd, use);
    }
  }
}

export const PATH = [
  'file_path',
  'path',
  'notebook_path',
  'absolute_path',
  'target_file',
  'target_notebook',
  'dir_path',
];
