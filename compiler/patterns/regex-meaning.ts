import type { Ranges } from '../../vm/automata/ranges.js';
import { patternKey, setKey } from './keys.js';
import {
  ANY,
  ahead,
  anyOf,
  behind,
  char,
  choice,
  END,
  except,
  literal,
  orEdge,
  type Pattern,
  repeat,
  reused,
  START,
  sequence,
  somePart,
} from './pattern.js';
import type { RegexDialect } from './regex-dialects.js';

const NEWLINE = anyOf('\n');
const IN_LINE = char(except(NEWLINE));
const CONTROL_ESCAPES: Record<string, string> = { t: '\t', n: '\n', r: '\r', f: '\f', v: '\v' };
const NOT_PORTABLE = 'engines do not agree on it, so the HushSpec profile leaves it out';

export function refusal(text: string, reason: string): Error {
  return new Error(`is not a valid regex at \`${text}\`: ${reason}`);
}

/** What each piece of regex syntax matches, in one dialect and under one set of flags. */
export class RegexMeaning {
  private readonly dialect: RegexDialect;
  private readonly flags: string;

  constructor(dialect: RegexDialect, flags: string) {
    this.dialect = dialect;
    this.flags = flags;
  }

  literal(text: string): Pattern {
    const code = this.codePoint(text);
    return this.flags.includes('i')
      ? this.bracket([code, code + 1], false)
      : literal(String.fromCodePoint(code));
  }

  dot(): Pattern {
    return this.flags.includes('s') ? ANY : IN_LINE;
  }

  bracket(members: Ranges, negated: boolean): Pattern {
    const set = this.flags.includes('i') ? this.dialect.ignoreCase(members) : members;
    return reused(`[${negated ? '^' : ''}${setKey(set)}]`, () => char(negated ? except(set) : set));
  }

  span(firstText: string, lastText?: string): Ranges {
    const first = this.codePoint(firstText);
    if (lastText === undefined) return [first, first + 1];
    const last = this.codePoint(lastText);
    if (last < first) throw refusal(`${firstText}-${lastText}`, 'the range runs backwards');
    this.refuseIfPortable(last > 0xffff, `${firstText}-${lastText}`);
    return [first, last + 1];
  }

  shorthand(text: string, inBracket = false): Ranges {
    const name = text[1]!.toLowerCase() as 'd' | 'w' | 's';
    const negated = name !== text[1];
    this.refuseIfPortable(negated && inBracket, `[${text}]`);
    return negated ? except(this.dialect.shorthands[name]) : this.dialect.shorthands[name];
  }

  assertion(text: string): Pattern {
    const lineEdge = this.flags.includes('m') && orEdge(NEWLINE);
    if (text === '^') return lineEdge ? behind(lineEdge) : START;
    if (text === '$' && lineEdge) return ahead(lineEdge);
    if (text === '$')
      return this.dialect.dollarAllowsNewline ? sequence([repeat(char(NEWLINE), 0, 1), END]) : END;
    if (text === '\\b' || text === '\\B') {
      const word = this.dialect.shorthands.w;
      const other = orEdge(except(word));
      const [afterWord, afterOther] = text === '\\b' ? [other, word] : [word, other];
      return choice([
        sequence([behind(word), ahead(afterWord)]),
        sequence([behind(other), ahead(afterOther)]),
      ]);
    }
    this.refuseIfPortable(true, text);
    return text === '\\A' ? START : END;
  }

  /** A lazy quantifier matches the same subjects as a greedy one. */
  quantified(body: Pattern, text: string): Pattern {
    const counts = { '*': '0,', '+': '1,', '?': '0,1' }[text[0]!] ?? text.slice(1, text.indexOf('}'));
    const [min, max = min] = counts
      .split(',')
      .map((count) => (count ? Number(count) : Number.POSITIVE_INFINITY)) as [number, number?];
    if (max < min) throw refusal(text, 'the counts run backwards');
    if (this.dialect.portableOnly && counts.endsWith(',') && isAmbiguousWhenRepeated(body)) {
      throw refusal(
        text,
        'it repeats a group that itself repeats, which takes some engines exponential time',
      );
    }
    return repeat(body, min, max);
  }

  private codePoint(text: string): number {
    if (text[0] !== '\\') return text.codePointAt(0)!;
    this.refuseIfPortable(text[1] === 'u' || text[1] === ' ', text);
    return text.length > 2
      ? Number.parseInt(text.slice(2), 16)
      : (CONTROL_ESCAPES[text[1]!] ?? text[1]!).charCodeAt(0);
  }

  private refuseIfPortable(applies: boolean, text: string): void {
    if (applies && this.dialect.portableOnly) throw refusal(text, NOT_PORTABLE);
  }
}

/** The two shapes that HushSpec names: an unbounded body, `(a+)+`, and an option that repeats another, `(a|aa)*`. */
function isAmbiguousWhenRepeated(body: Pattern): boolean {
  if (somePart(body, (part) => part.kind === 'repeat' && !Number.isFinite(part.max))) return true;
  const options = (body.kind === 'choice' ? body.parts : []).map((option) =>
    (option.kind === 'sequence' ? option.parts : [option]).map(patternKey).join(''),
  );
  return options.some(
    (short) =>
      short && options.some((long) => long.length > short.length && long.replaceAll(short, '') === ''),
  );
}
