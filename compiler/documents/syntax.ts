import { Composer, CST, Lexer, type ParsedNode, Parser } from 'yaml';
import type { JsonObject } from '../../vm/json.js';
import { bytesIn, MAX_DOCUMENT_BYTES, MAX_DOCUMENT_DEPTH, MAX_DOCUMENT_NODES } from '../limits.js';
import { plainJson } from './plain-json.js';
import { PolicyError, Positions, type Problem, type Source } from './problems.js';

const TOO_LARGE = 'the document is larger than the limit of 1 MiB';
export const TOO_DEEP = `the document nests more than the limit of ${MAX_DOCUMENT_DEPTH} levels`;
export const TOO_MANY_NODES = `the document has more than the limit of ${MAX_DOCUMENT_NODES} nodes`;

/** One YAML or JSON document, before any format has said what its scalars and aliases mean. */
export interface Syntax {
  readonly source: Source;
  /** Without a byte-order mark, and with `\n` for every line ending. */
  readonly text: string;
  /** The value of plain JSON. Its `root` is then parsed only if it is asked for. */
  readonly plain?: JsonObject;
  readonly root: ParsedNode | null;
  readonly positions: Positions;
}

export function parseSyntax(source: Source): Syntax {
  if (source.text.length > MAX_DOCUMENT_BYTES || bytesIn(source.text) > MAX_DOCUMENT_BYTES) {
    throw new PolicyError([new Positions(source.name, '').problem(0, TOO_LARGE)]);
  }
  const text = source.text.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  const positions = new Positions(source.name, text);
  const plain = plainJson(text);
  let root = plain ? undefined : parseRoot(text, positions);
  return {
    source,
    text,
    positions,
    plain,
    get root() {
      if (root === undefined) root = parseRoot(text, positions);
      return root;
    },
  };
}

function parseRoot(text: string, positions: Positions): ParsedNode | null {
  // Repeated keys are found later, in linear time.
  const composer = new Composer({ schema: 'core', merge: false, resolveKnownTags: false, uniqueKeys: false });
  const documents = [...composer.compose(tokensWithinLimits(text, positions), true, text.length)];
  const [first, second] = documents.filter(
    ({ contents }) => contents && contents.range[1] > contents.range[0],
  );

  const problems: Problem[] = documents
    .flatMap(({ errors, warnings }) => [
      ...errors,
      ...warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED'),
    ])
    .map(({ pos, message }) => positions.problem(pos[0], message));
  if (second)
    problems.push(positions.problem(second.range[0], 'a file holds one document, but a second starts here'));
  if (problems.length > 0) throw new PolicyError(problems);
  return first?.contents ?? null;
}

/** Stops while lexing at what is plainly past a limit, before the composer can spend time or stack on it. */
function* tokensWithinLimits(text: string, positions: Positions): Generator<CST.Token> {
  const parser = new Parser();
  const { SCALAR } = CST;
  const nodeStarts = [SCALAR, '"', "'", '[', '{'];
  let nodes = 0;
  let previous = '';
  for (const lexeme of new Lexer().lex(text)) {
    yield* parser.next(lexeme);
    if (previous !== SCALAR && nodeStarts.includes(lexeme[0]!)) nodes++;
    previous = lexeme;
    const excess =
      parser.stack.length > 2 * MAX_DOCUMENT_DEPTH ? TOO_DEEP : nodes > MAX_DOCUMENT_NODES && TOO_MANY_NODES;
    if (excess) throw new PolicyError([positions.problem(parser.offset, excess)]);
  }
  yield* parser.end();
}
