import fc from 'fast-check';
import { expect, it } from 'vitest';
import { assemble, compile } from '../../compiler/index.js';
import { regex, text } from '../../testing/generators/patterns.js';
import { regexSource } from '../../testing/reference/native-patterns.js';
import { decode } from '../decode.js';
import { load } from '../index.js';
import { FORMS } from '../primitives/forms.js';
import { CHUNK_UNITS } from '../tuning.js';
import { Cache } from './cache.js';
import { Matcher } from './matcher.js';

const numRuns = Number(process.env.PROPERTY_RUNS ?? 300);

function matcherOf(forbidden_patterns, options) {
  const policy = { hushspec: '1.0.0', rules: { shell_commands: { forbidden_patterns } } };
  const program = load(compile(JSON.stringify(policy)).bytes, options);
  return (target) =>
    Number(/\d+/.exec(program.decide({ type: 'shell_command', target }).matched_rule ?? '')?.[0] ?? -1);
}

/** The prefilter is built only after this much text. */
const warmed = (matcher) => {
  matcher('~'.repeat(200_000));
  return matcher;
};

const firstNative = (regexes, subject) =>
  regexes.findIndex((each) => new RegExp(regexSource(each), 'u').test(subject));

it("finds what the host's RegExp finds, whatever the cache holds", () => {
  fc.assert(
    fc.property(
      fc.array(regex, { minLength: 1, maxLength: 3 }),
      fc.array(text, { minLength: 30, maxLength: 30 }),
      (regexes, subjects) => {
        for (const matcher of [0, 8000, undefined].map((cacheBytes) => matcherOf(regexes, { cacheBytes }))) {
          // Enough text to earn a DFA.
          matcher('~'.repeat(256));
          expect(subjects.map(matcher)).toEqual(subjects.map((subject) => firstNative(regexes, subject)));
        }
      },
    ),
    { numRuns },
  );
});

it('misses nothing when it skips through long text', () => {
  const padding = fc.tuple(
    fc.constantFrom('~', '~', '→', '~ü', '🙂'),
    fc.oneof(fc.nat(120), fc.integer({ min: CHUNK_UNITS - 22, max: CHUNK_UNITS + 8 })),
  );
  const subject = fc
    .tuple(padding, text, padding, text)
    .map(
      ([[before, count], first, [between, more], second]) =>
        before.repeat(count / before.length) + first + between.repeat(more % 200) + second,
    );
  // A literal start keeps the host's RegExp from taking quadratic time on the padding.
  const selective = fc
    .tuple(fc.constantFrom('a', 'ab', '\\bb', 'é', '(?i)k', '😀', 'aaaaa'), regex)
    .map(
      ([start, rest]) => `${start}(?:${rest.replace(/^\(\?[ims]+\)/, '').replace(/[*+]|\{2,\}/g, '{2}')})`,
    );
  fc.assert(
    fc.property(
      fc.array(selective, { minLength: 1, maxLength: 12 }),
      fc.array(subject, { minLength: 12, maxLength: 12 }),
      (regexes, subjects) => {
        expect(subjects.map(warmed(matcherOf(regexes)))).toEqual(
          subjects.map((each) => firstNative(regexes, each)),
        );
      },
    ),
    { numRuns: numRuns / 3 },
  );
});

it.each(['~', 'é', '😀'])('finds a key at every offset around the end of a chunk of %s', (filler) => {
  const matcher = warmed(matcherOf(['\\bAKIA[0-9A-Z]{16}', 'id$']));
  for (let length = CHUNK_UNITS - 42; length < CHUNK_UNITS + 18; length++) {
    const before = filler.repeat(length / filler.length) + (length % filler.length ? ' ' : '');
    const found = ['AKIA0123456789ABCDEF~', 'xAKIA0123456789ABCDEF', 'AKIA0123456789ABCDE~', 'id', 'id~'].map(
      (tail) => matcher(before + tail),
    );
    expect(found).toEqual([0, -1, -1, 1, -1]);
  }
});

it('decides alike after text that overflows the cache', () => {
  const matcher = matcherOf(['a[ab]{12}c'], { cacheBytes: 20_000 });
  const noise = Array.from({ length: 4096 }, (_, number) =>
    number.toString(2).replaceAll('0', 'a').replaceAll('1', 'b'),
  ).join('');
  expect([noise, `${noise}abbbbbbbbbbbbc`, `${noise}bbbbbbbbbbbbbc`, 'abbbbbbbbbbbbc'].map(matcher)).toEqual([
    -1, 0, -1, 0,
  ]);
});

it.each(FORMS.map(({ name }) => name))(
  'finds the same in %s with a DFA as a new matcher does without',
  (form) => {
    // A label for each way that a subject can start or end, so that any change to it shows.
    const marks = ['"a"', '"A"', '"."', '"/"', '" "', '"é"'];
    const states = marks.map(
      (mark, at) => `s${at}: accept (${at})\nt${at}: char (${mark}) s${at}\nu${at}: behind (edge) t${at}
      e${at}: accept (${at + 10})\nf${at}: ahead (edge) e${at}\ng${at}: char (${mark}) f${at}
      h${at}: fork u${at} g${at}\nall${at}: fork h${at} ${at > 0 ? `all${at - 1}` : 'h0'}`,
    );
    const { automata, classes } = decode(
      assemble(`.info {"policy_hash": "", "policies": []}\n.code\ndecide {"decision": "allow"}
      .automaton marks ${form}\n${states.join('\n')}`),
    );
    const fresh = () => new Matcher(automata[0], classes, new Cache(2 ** 20));
    const warm = fresh();
    warm.scan(`+${'a'.repeat(300)}`.slice(form === 'added_lines' ? 0 : 1));
    const found = (matcher, subject) => {
      try {
        return matcher.scan(subject);
      } catch ({ message }) {
        return message;
      }
    };
    const unit = fc.constantFrom(
      'a',
      'a',
      'A',
      '.',
      '/',
      '\\',
      ' ',
      '+',
      '\n',
      'é',
      'e\u0301',
      ':',
      '://',
      'a://a',
      '?',
      '@',
    );
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 6 }), (subject) => {
        expect([found(warm, subject), found(warm, subject)]).toEqual([
          found(fresh(), subject),
          found(fresh(), subject),
        ]);
      }),
      { numRuns: 3 * numRuns },
    );
  },
);

it.each(['~', '→'])('skips nothing of %s when a pattern can match without consuming any', (filler) => {
  const matcher = warmed(matcherOf(['^$', '\\b']));
  for (let length = CHUNK_UNITS - 20; length < CHUNK_UNITS + 4; length++) {
    const before = filler.repeat(length);
    expect([before, `${before}a`, `${before}a${filler}`].map(matcher)).toEqual([-1, 1, 1]);
  }
});
