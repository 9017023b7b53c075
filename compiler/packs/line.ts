import {
  createToken,
  createTokenInstance,
  EmbeddedActionsParser,
  type IToken,
  type TokenType,
} from 'chevrotain';
import type { Json } from '../../vm/json.js';
import { MAX_DOCUMENT_DEPTH } from '../limits.js';
import type { Tree } from './condition.js';

const COMPARISONS: Record<string, string> = {
  '==': 'is',
  '!=': 'is_not',
  '<': 'lt',
  '<=': 'lte',
  '>': 'gt',
  '>=': 'gte',
};
const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

const token = (name: string, pattern: RegExp, more = {}): TokenType =>
  createToken({ name, label: name, pattern: new RegExp(pattern, 'y'), ...more });

const Path = token('a path', /(?:[\w\x80-\uffff][\w\x80-\uffff-]*)(?:\.[\w\x80-\uffff-]+)*/);
const Space = token('a space', /\s+/);
const And = token('`and`', /and/);
const Or = token('`or`', /or/);
const Not = token('`not`', /not/);
const Exists = token('`exists`', /exists/);
// A request may well have a field named `host`.
const Operator = token('an operator', /in|contains|matches|glob|host/, { categories: Path });
const Comparison = token('a comparison', /[=!<>]=|[<>]/);
const Scalar = token('a value', /true|false|null|-?\d+(?:\.\d+)?(?:[eE][-+]?\d+)?/);
const Text = token('a string', /"[^"\\]*(?:\\[\s\S][^"\\]*)*"|'[^'\\]*(?:\\[\s\S][^'\\]*)*'/);
const Open = token('`(`', /\(/);
const Close = token('`)`', /\)/);
const OpenList = token('`[`', /\[/);
const CloseList = token('`]`', /\]/);
const Comma = token('`,`', /,/);
const WORDS = [And, Or, Not, Exists, Operator, Scalar, Path];
const TOKENS = [Space, ...WORDS, Comparison, Text, Open, Close, OpenList, CloseList, Comma];

class LineParser extends EmbeddedActionsParser {
  constructor() {
    super(TOKENS, {
      skipValidations: true,
      maxLookahead: 1,
      errorMessageProvider: {
        buildMismatchTokenMessage: ({ expected }) => expected.LABEL!,
        buildNotAllInputParsedMessage: () => 'an operator, `and` or `or`',
        buildNoViableAltMessage: ({ customUserDescription }) => customUserDescription!,
        buildEarlyExitMessage: () => 'a condition',
      },
    });
    this.performSelfAnalysis();
  }

  disjunction = this.RULE('disjunction', (): Tree => this.joined('any', Or, this.conjunction));

  private conjunction = this.RULE('conjunction', (): Tree => this.joined('all', And, this.negation));

  private negation = this.RULE('negation', (): Tree => {
    let negated = false;
    this.MANY(() => {
      this.CONSUME(Not);
      negated = !negated;
    });
    const tree = this.OR({
      ERR_MSG: 'a condition',
      DEF: [
        { ALT: () => this.SUBRULE(this.parenthesised) },
        { ALT: () => this.SUBRULE(this.existence) },
        { ALT: () => this.SUBRULE(this.leaf) },
      ],
    });
    return negated ? { none: [tree] } : tree;
  });

  private parenthesised = this.RULE('parenthesised', (): Tree => {
    this.CONSUME(Open);
    const tree = this.SUBRULE(this.disjunction);
    this.CONSUME(Close);
    return tree;
  });

  private existence = this.RULE('existence', (): Tree => {
    this.CONSUME(Exists);
    const enclosed = (): IToken => {
      this.CONSUME(Open);
      const path = this.CONSUME2(Path);
      this.CONSUME(Close);
      return path;
    };
    const { image } = this.OR({
      ERR_MSG: 'a path',
      DEF: [{ ALT: () => this.CONSUME(Path) }, { ALT: enclosed }],
    });
    return { path: image, exists: true };
  });

  private leaf = this.RULE('leaf', (): Tree => {
    const path = this.CONSUME(Path).image;
    const tested = this.OPTION(() => {
      const negated = this.OPTION2(() => this.CONSUME(Not));
      const tree = { path, ...this.SUBRULE(this.test) };
      return negated ? { none: [tree] } : tree;
    });
    return tested ?? { path, is: true };
  });

  private test = this.RULE(
    'test',
    (): Tree =>
      this.OR({
        ERR_MSG: 'an operator',
        DEF: [
          { ALT: () => ({ [COMPARISONS[this.CONSUME(Comparison).image]!]: this.SUBRULE(this.value) }) },
          { ALT: () => ({ [this.CONSUME(Operator).image]: this.SUBRULE2(this.value) }) },
          { ALT: () => this.CONSUME(Exists) && { exists: true } },
        ],
      }),
  );

  private value = this.RULE(
    'value',
    (): Json =>
      this.OR({
        ERR_MSG: 'a value (text goes in quotes)',
        DEF: [
          { ALT: () => this.read(this.CONSUME(Scalar), scalarOf) },
          { ALT: () => this.read(this.CONSUME(Text), textOf) },
          { ALT: () => this.SUBRULE(this.list) },
        ],
      }),
  );

  private list = this.RULE('list', (): Json => {
    const items: Json[] = [];
    this.CONSUME(OpenList);
    this.MANY_SEP({ SEP: Comma, DEF: () => items.push(this.SUBRULE(this.value)) });
    this.CONSUME(CloseList);
    return items;
  });

  private joined(group: string, separator: TokenType, part: () => Tree): Tree {
    const parts: Tree[] = [];
    this.AT_LEAST_ONE_SEP({ SEP: separator, DEF: () => parts.push(this.SUBRULE(part)) });
    return parts.length === 1 ? parts[0]! : { [group]: parts };
  }

  private read({ image }: IToken, meaning: (text: string) => Json): Json {
    return this.ACTION(() => meaning(image));
  }
}

function scalarOf(spelling: string): Json {
  if (/^[a-z]/.test(spelling)) return JSON.parse(spelling);
  if (Math.abs(Number(spelling)) > Number.MAX_SAFE_INTEGER)
    throw new Error(`has ${spelling}, which is beyond 2^53-1`);
  return Number(spelling) || 0;
}

/** Any other backslash stays, so that a regex can be written as it is: `"\d+\b"`. */
function textOf(quoted: string): string {
  return quoted.slice(1, -1).replace(/\\([\\"'nrt])/g, (_, escaped) => ESCAPES[escaped] ?? escaped);
}

let parser: LineParser | undefined;

/** The tree that a line stands for. Throws an error worded to follow the name of the field. */
export function parseLine(line: string): Tree {
  parser ??= new LineParser();
  const tokens = tokenize(line);
  refuseDeepNesting(tokens);
  parser.input = tokens;
  const tree = parser.disjunction();
  const [error] = parser.errors;
  if (error) throw misread(line, error.token.startOffset, `expected ${error.message}`);
  return tree;
}

/** The first kind that matches, or a path if a word goes on. Chevrotain's lexer takes longer to build than a pack to hash. */
function tokenize(line: string): IToken[] {
  const tokens: IToken[] = [];
  for (let at = 0; at < line.length; ) {
    const first = TOKENS.find((kind) => endOf(kind, line, at) > at);
    if (!first) throw misread(line, at, hint(line[at]!));
    const kind = WORDS.includes(first) && endOf(Path, line, at) > endOf(first, line, at) ? Path : first;
    const end = endOf(kind, line, at);
    if (kind !== Space)
      tokens.push(createTokenInstance(kind, line.slice(at, end), at, end - 1, 1, 1, at + 1, end));
    at = end;
  }
  return tokens;
}

function endOf({ PATTERN }: TokenType, line: string, at: number): number {
  const pattern = PATTERN as RegExp;
  pattern.lastIndex = at;
  return pattern.test(line) ? pattern.lastIndex : at;
}

function hint(character: string): string {
  if (`"'`.includes(character)) return 'the string is not closed';
  const meant = { '=': '==', '&': 'and', '|': 'or', '!': 'not' }[character];
  return meant ? `write \`${meant}\`` : 'this character has no meaning here';
}

function misread(line: string, offset: number, reason: string): Error {
  const where = offset >= 0 ? `\`${line.slice(offset, offset + 30).trim()}\`` : 'its end';
  return new Error(`is not a valid condition at ${where}: ${reason}`);
}

function refuseDeepNesting(tokens: readonly IToken[]): void {
  let depth = 0;
  for (const { tokenType } of tokens) {
    if (tokenType === Close || tokenType === CloseList) depth--;
    else if ((tokenType === Open || tokenType === OpenList) && ++depth > MAX_DOCUMENT_DEPTH)
      throw new Error(`nests more than the limit of ${MAX_DOCUMENT_DEPTH} levels`);
  }
}
