import {
  createScanner,
  findNodeAtLocation,
  type Node,
  type ParseError,
  parse,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser';
import { lineStart, type Path, type Syntax, spliced } from './syntax.js';

/** JSON with comments. The library's own `modify` lays out an edit's neighbours anew, and drops their comments. */
export const json: Syntax = {
  blank: '{}\n',
  obstacles: 'The settings must not repeat a key.',

  parse(text, file) {
    const errors: ParseError[] = [];
    const value = parse(text, errors, { allowTrailingComma: true });
    if (!errors[0]) return value;
    const line = text.slice(0, errors[0].offset).split('\n').length;
    throw new Error(`${file}:${line}: not valid JSON (${printParseErrorCode(errors[0].error)})`);
  },

  edit(text, path, value, eol) {
    const node = nodeAt(text, path);
    if (value === undefined) return without(text, node!.parent!.type === 'property' ? node!.parent! : node!);
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    const lines = JSON.stringify(value, null, indent).split('\n');
    if (node) return spliced(text, node.offset, endOf(node), lines.join(eol + marginAt(text, node)));

    const holder = nodeAt(text, path.slice(0, -1))!;
    const margin = eol + marginAt(text, holder);
    const label = holder.type === 'object' ? `${JSON.stringify(path.at(-1))}: ` : '';
    return appended(text, holder, margin + indent + label + lines.join(margin + indent), margin);
  },

  source(text, path) {
    const node = nodeAt(text, path)!;
    return text.slice(node.parent!.type === 'property' ? node.parent!.offset : node.offset, endOf(node));
  },
};

const nodeAt = (text: string, path: Path): Node | undefined => findNodeAtLocation(parseTree(text)!, path);
const endOf = ({ offset, length }: Node): number => offset + length;
const marginAt = (text: string, { offset }: Node): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset)))![0];
/** Where the white space before `offset` starts. */
const spaceBefore = (text: string, offset: number): number => text.slice(0, offset).trimEnd().length;

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** The new member goes after any comment on the last one. */
function appended(text: string, holder: Node, member: string, margin: string): string {
  const close = endOf(holder) - 1;
  const end = spaceBefore(text, close);
  const last = holder.children!.at(-1);
  if (!last) return spliced(text, end, close, member + margin);
  if (commaAfter(text, last)) return spliced(text, end, end, `${member},`);
  return spliced(spliced(text, end, end, member), endOf(last), endOf(last), ',');
}

function without(text: string, member: Node): string {
  const siblings = member.parent!.children!;
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member) ?? (previous && commaAfter(text, previous));
  const space = spaceBefore(text, member.offset);
  // What follows on the member's line must not join a line comment above it.
  const wouldJoin =
    text.slice(lineStart(text, space), space).includes('//') && !/^,?\r?\n/.test(text.slice(endOf(member)));
  const cuts = [[wouldJoin ? member.offset : space, endOf(member)], ...(comma ? [[comma, comma + 1]] : [])];
  return cuts
    .sort(([left], [right]) => right! - left!)
    .reduce((rest, [start, end]) => spliced(rest, start!, end!), text);
}
