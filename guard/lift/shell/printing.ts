import type { SyntaxNode } from 'unbash';
import { from, isWithin } from '../files/disk.js';
import { members } from '../files/selection.js';
import { COMPUTED, isSelections, startsWithHole } from '../holes.js';
import { LIMITS } from '../limits.js';
import type { Scope } from './scope.js';

// What several commands print together. It may become a path or a script, so it must not seem surer than it is.

export const joined = (first: string, second: string): string =>
  first.length + second.length > LIMITS.scriptSize ? COMPUTED : first + second;

/** Text that may not be printed at all. It stays behind a hole, so that a secret in it is still seen. */
export const doubtful = (output: string): string =>
  startsWithHole(output) || /^[…\s]*$/.test(output) ? output : COMPUTED + output;

/** Of several possible outputs, one can be judged only if it is the only one, or if all are files. */
export function eitherOf(outputs: string[]): string {
  if (outputs.every((output) => output === outputs[0])) return outputs[0] ?? '';
  const distinct = [...new Set(outputs)].filter(Boolean);
  return distinct.length === 1 || isSelections(distinct.join('')) ? doubtful(distinct.join('')) : COMPUTED;
}

/** One hole for these files, if all are the project's own and have names that `xargs` leaves whole. */
export function selectionOf({ lifting, cwd }: Scope, names: string[]): string | undefined {
  const { disk } = lifting;
  const paths = new Set(names.map((name) => from(cwd, name.replace(/^\.\//, ''))));
  const selection = { root: cwd, pattern: '*', admits: (relative: string) => paths.has(from(cwd, relative)) };
  if (!isWithin(cwd, disk.workspace) || !names.every((name) => /^[\w.][\w./-]*$/.test(name)))
    return undefined;
  const files = members(disk, cwd, selection, [], false).filter(({ kind }) => kind === 'file');
  return files.length === paths.size && disk.real(cwd) === cwd ? lifting.select(selection) : undefined;
}

/** Whether a command that has just been followed cannot have failed, as in `$(cd src && pwd)`. */
export function hasSucceeded(scope: Scope, node: SyntaxNode): boolean {
  if (node.type !== 'Command' || scope.stranded.length > 0) return false;
  const name = node.name?.text ?? '';
  return (
    /^(?:cd|pushd|echo|pwd|true|:)$/.test(name) &&
    !scope.functions.has(name) &&
    node.redirects.every(
      (redirect) =>
        redirect.type === 'Redirect' && /^(?:\/dev\/null|[12])$/.test(redirect.target?.text ?? ''),
    )
  );
}
