import {
  type Document,
  isCollection,
  isMap,
  isScalar,
  type Node,
  parseDocument,
  stringify,
  visit,
} from 'yaml';
import { lineStart, type Path, type Syntax, spliced } from './syntax.js';

/** As Hermes reads it. */
const DIALECT = { version: '1.1', uniqueKeys: false } as const;

/** Block YAML, edited by whole lines. Writing a parsed document out again would respell the rest of it. */
export const yaml: Syntax = {
  blank: '',
  obstacles: 'It must be written in block style, without an anchor, alias, merge or repeated key.',

  parse(text, file) {
    const document = parseDocument(text, DIALECT);
    if (document.errors[0])
      throw new Error(`${file}: not valid YAML (${document.errors[0].message.split(':\n')[0]})`);
    return document.toJS() ?? {};
  },

  edit(text, path, value, eol) {
    const document = parseDocument(text, DIALECT);
    const key = path.at(-1)!;
    const old = linesOf(text, document, path);
    // A key with no value is filled rather than replaced, which keeps a comment beside it.
    const fills = old && value !== undefined && isScalar(document.getIn(path, true));
    const [above, members] = fills
      ? [path, value]
      : [path.slice(0, -1), typeof key === 'number' ? [value] : { [key]: value }];
    const lines = (column: number): string =>
      stringify(members, { ...DIALECT, lineWidth: 0 }).replace(
        /(.*)\n/g,
        (_, line) => ' '.repeat(column) + line + eol,
      );
    if (old && !fills) return spliced(text, old.start, old.end, value === undefined ? '' : lines(old.column));

    const holder = document.getIn(above, true) as Node | undefined;
    const isEmpty = !isCollection(holder) || holder.items.length === 0;
    const outer = linesOf(text, document, above);
    const column = isEmpty ? (outer ? outer.column + 2 : 0) : columnOf(text, holder.range![0]);
    const end = outer?.end ?? (holder ? lineEnd(text, contentEnd(holder)) : text.length);
    const added = spliced(text, end, end, (lineStart(text, end) === end ? '' : eol) + lines(column));
    if (!isEmpty || !holder) return added;
    // The `{}`, `[]` or `null` that stood for no members.
    const [start, stop] = holder.range!;
    return start === stop ? added : spliced(added, start - Number(text[start - 1] === ' '), stop);
  },

  source(text, path) {
    const { start, end } = linesOf(text, parseDocument(text, DIALECT), path)!;
    return text.slice(start, end);
  },
};

/** The lines of a member, from its key or dash to its last value. */
function linesOf(
  text: string,
  document: Document,
  path: Path,
): { start: number; end: number; column: number } | undefined {
  const holder = document.getIn(path.slice(0, -1), true);
  const node = path.length > 0 && (document.getIn(path, true) as Node | undefined);
  if (!node) return undefined;
  const key = isMap(holder) && (holder.items.find(({ value }) => value === node)!.key as Node);
  const first = key ? key.range![0] : text.lastIndexOf('-', node.range![0] - 1);
  const end = lineEnd(text, Math.max(first + 1, contentEnd(node)));
  return { start: lineStart(text, first), end, column: columnOf(text, first) };
}

/** A block collection's own range takes in the comments that follow it. */
function contentEnd(root: Node): number {
  let end = 0;
  visit(root, {
    Node(_, node) {
      const [start, stop] = node.range!;
      const isWritten = isScalar(node) ? stop > start : !isCollection(node) || node.flow;
      if (isWritten) end = Math.max(end, stop);
    },
  });
  return end;
}

const columnOf = (text: string, offset: number): number => offset - lineStart(text, offset);
const lineEnd = (text: string, offset: number): number => text.indexOf('\n', offset - 1) + 1 || text.length;
