/** How many lines start with `sign`, other than `+++` and `---` headers. */
export function countChanges(patch: string, sign: '+' | '-'): number {
  const header = sign.repeat(3);
  let count = 0;
  let start = 0;
  do {
    if (patch[start] === sign && !patch.startsWith(header, start)) count++;
    start = patch.indexOf('\n', start) + 1;
  } while (start > 0);
  return count;
}

/** The lines that a patch adds, without their `+`. Only after a `---` line is `+++` a header, so `++i` cannot hide. */
export const addedLines = (patch: string): string[] =>
  patch
    .split(/\r?\n/)
    .filter(
      (line, at, lines) => line[0] === '+' && !(line.startsWith('+++') && lines[at - 1]?.startsWith('---')),
    )
    .map((line) => line.slice(1));
