export type Path = (string | number)[];

/** How settings of one kind are read and edited as text. */
export interface Syntax {
  /** A file with no settings. */
  blank: string;
  /** What can defeat `edit`, as advice. */
  obstacles: string;
  parse(text: string, file: string): unknown;
  /** The text with a member replaced, added to a collection that exists, or with `undefined` removed. */
  edit(text: string, path: Path, value: unknown, eol: string): string;
  /** A member as it is written. */
  source(text: string, path: Path): string;
}

export const spliced = (text: string, start: number, end: number, insert = ''): string =>
  text.slice(0, start) + insert + text.slice(end);

export const lineStart = (text: string, offset: number): number =>
  text.slice(0, offset).lastIndexOf('\n') + 1;
