import { EmbeddedActionsParser, type IToken } from 'chevrotain';
import { type Ranges, union } from '../../vm/automata/ranges.js';
import { bytesIn, MAX_REGEX_BYTES, MAX_REGEX_SIZE } from '../limits.js';
import { char, choice, type Pattern, sequence, sizeOf } from './pattern.js';
import { HUSHSPEC_REGEX, type RegexDialect } from './regex-dialects.js';
import { RegexMeaning, refusal } from './regex-meaning.js';
import * as t from './regex-tokens.js';

class RegexParser extends EmbeddedActionsParser {
  meaning!: RegexMeaning;

  constructor() {
    super(t.REGEX_TOKENS, { skipValidations: true, maxLookahead: 1 });
    this.performSelfAnalysis();
  }

  alternation = this.RULE('alternation', (): Pattern => {
    const options = [this.SUBRULE(this.concatenation)];
    this.MANY(() => {
      this.CONSUME(t.Bar);
      options.push(this.SUBRULE2(this.concatenation));
    });
    return this.ACTION(() => choice(options));
  });

  private concatenation = this.RULE('concatenation', (): Pattern => {
    const pieces: Pattern[] = [];
    this.MANY(() => {
      const atom = this.SUBRULE(this.atom);
      const quantifier = this.OPTION(() => this.CONSUME(t.Quantifier));
      this.ACTION(() => pieces.push(quantifier ? this.meaning.quantified(atom, quantifier.image) : atom));
    });
    return this.ACTION(() => sequence(pieces));
  });

  private atom = this.RULE(
    'atom',
    (): Pattern =>
      this.OR([
        { ALT: () => this.means(this.CONSUME(t.Character), (text) => this.meaning.literal(text)) },
        { ALT: () => this.means(this.CONSUME(t.Shorthand), (text) => char(this.meaning.shorthand(text))) },
        { ALT: () => this.means(this.CONSUME(t.Assertion), (text) => this.meaning.assertion(text)) },
        { ALT: () => this.means(this.CONSUME(t.Dot), () => this.meaning.dot()) },
        { ALT: () => this.SUBRULE(this.group) },
        { ALT: () => this.SUBRULE(this.bracket) },
      ]),
  );

  private group = this.RULE('group', (): Pattern => {
    this.CONSUME(t.Open);
    const body = this.SUBRULE(this.alternation);
    this.CONSUME(t.Close);
    return body;
  });

  private bracket = this.RULE('bracket', (): Pattern => {
    const open = this.CONSUME(t.OpenClass);
    const members: Ranges[] = [];
    this.AT_LEAST_ONE(() => members.push(this.SUBRULE(this.member)));
    this.CONSUME(t.CloseClass);
    return this.ACTION(() => this.meaning.bracket(union(members), open.image === '[^'));
  });

  private member = this.RULE(
    'member',
    (): Ranges =>
      this.OR([
        { ALT: () => this.means(this.CONSUME(t.Shorthand), (text) => this.meaning.shorthand(text, true)) },
        {
          ALT: () => {
            const first = this.CONSUME(t.Endpoint);
            const last = this.OPTION(() => this.CONSUME(t.Through) && this.CONSUME2(t.Endpoint));
            return this.ACTION(() => this.meaning.span(first.image, last?.image));
          },
        },
      ]),
  );

  private means<Result>(token: IToken, meaning: (text: string) => Result): Result {
    return this.ACTION(() => meaning(token.image));
  }
}

let parser: RegexParser | undefined;

/** Throws an error that says what is wrong, worded to follow the name of the field. */
export function parseRegex(source: string, dialect: RegexDialect = HUSHSPEC_REGEX): Pattern {
  if (bytesIn(source) > MAX_REGEX_BYTES) {
    throw new Error(`is longer than the limit of ${MAX_REGEX_BYTES} bytes for a regex`);
  }
  const [group = '', flags = ''] = /^\(\?([ims]+)\)/.exec(source) ?? [];
  parser ??= new RegexParser();
  parser.input = t.tokenize(source.slice(group.length));
  parser.meaning = new RegexMeaning(dialect, flags);
  const pattern = parser.alternation();
  const unexpected = parser.errors[0]?.token.image;
  if (unexpected === '') throw new Error('is not a valid regex: a group or class is not closed');
  if (unexpected) throw refusal(unexpected, 'it is not expected there');
  if (sizeOf(pattern) > MAX_REGEX_SIZE) {
    throw new Error(
      `is larger than the limit of ${MAX_REGEX_SIZE} characters once its repetitions are written out`,
    );
  }
  return pattern;
}
