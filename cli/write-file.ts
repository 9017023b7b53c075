import {
  chmodSync,
  chownSync,
  existsSync,
  lstatSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { causeOf } from '../compiler/read-file.js';
import { attempt } from '../guard/errors.js';

/**
 * Replaces a file in one step, so that a hook never reads half of it. A link stays a link, and its file is
 * replaced. Refuses to replace one of `inputs`. `-` is standard output.
 */
export function writeOutput(
  path: string,
  content: string | Uint8Array,
  inputs: readonly string[] = [],
): void {
  if (path === '-') return void process.stdout.write(content);
  const existing = statSync(path, { throwIfNoEntry: false });
  const isInput = (input: string): boolean => {
    const stats = statSync(input, { throwIfNoEntry: false });
    return stats?.ino === existing?.ino && stats?.dev === existing?.dev;
  };
  if (existing && inputs.some(isInput)) throw new Error(`${path} is also an input: name another output`);
  // A device, a pipe or a link to nothing is written to, not replaced.
  const target = existing?.isFile() ? realpathSync(path) : path;
  const draft =
    lstatSync(target, { throwIfNoEntry: false })?.isFile() === false
      ? target
      : `${target}.${process.pid}.tmp`;
  try {
    writeFileSync(draft, content, { mode: existing?.mode });
    if (existing?.isFile()) {
      // The umask must not narrow the mode, nor `sudo` take the file from its owner.
      attempt(() => chownSync(draft, existing.uid, existing.gid));
      attempt(() => chmodSync(draft, existing.mode));
    }
    if (draft !== target) renameSync(draft, target);
  } catch (error) {
    if (draft !== target && existsSync(draft)) rmSync(draft);
    throw new Error(`cannot write ${path}: ${causeOf(error)}`);
  }
}

/** As `writeOutput`, but never over a document: `-o *.yaml` would lose the first of them. */
export function writeProgram(path: string, bytes: Uint8Array, inputs: readonly string[]): void {
  if (/\.(ya?ml|json)$/i.test(path) && existsSync(path) && !inputs.includes(realpathSync(path)))
    throw new Error(`${path} is a document, which a program would replace: name a .pvm file`);
  writeOutput(path, bytes, inputs);
}

/** Says what was written to `path`, on whichever stream does not carry it. */
export function announce(path: string, text: string): void {
  (path === '-' ? console.error : console.log)(text);
}
