import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { FIELD_DEFAULTS, OMITTED_GUARDS } from '../../compiler/clawdstrike/defaults.js';
import { MARKS } from '../../compiler/formats.js';
import { assemble, canonicalPolicy } from '../../compiler/index.js';
import { CONDITIONS } from '../../vm/errors.js';
import { StateKind, Tag } from '../../vm/image.js';
import { load } from '../../vm/index.js';
import { OPERANDS, Op } from '../../vm/opcodes.js';
import { FORMS } from '../../vm/primitives/forms.js';
import { MEASURES } from '../../vm/primitives/measures.js';
import { blockOf, workedExample } from './example.js';

const page = (name) => readFileSync(`spec/${name}.md`, 'utf8');

/** The first `width` cells of each row, in the tables whose heading row starts with `heading`. */
function rows(name, heading, width) {
  return page(name)
    .split('\n\n')
    .filter((table) => table.replace(/ +/g, ' ').startsWith(heading))
    .flatMap((table) => table.trim().split('\n').slice(2))
    .map((row) =>
      row
        .replaceAll('`', '')
        .split('|')
        .slice(1, width + 1)
        .map((cell) => cell.trim()),
    );
}

const numbered = (enumeration) => Object.entries(enumeration).filter(([, name]) => typeof name === 'string');
const indexed = (table) => table.map(({ name }, index) => [String(index), name]);

describe('the specification', () => {
  it.each([
    ['machine', '| Opcode |', numbered(Op).map(([op, name]) => [op, name, ...OPERANDS[op]])],
    ['container', '| Tag |', numbered(Tag)],
    ['automata', '| Kind |', numbered(StateKind)],
    ['validity', '| Number |', Object.entries(CONDITIONS).map(([name, number]) => [`V${number}`, name])],
    ['primitives', '| Index | Name | Subjects', indexed(FORMS)],
    ['primitives', '| Index | Name | Of', indexed(MEASURES)],
  ])('%s.md has the table %s of the code', (name, heading, expected) => {
    expect(rows(name, heading, expected[0].length)).toEqual(expected);
  });

  it('gives the defaults of the HushSpec maps that it names by path', () => {
    const named = rows('hashes', '| Map |', 2).filter(([path]) => !path.includes(' '));
    expect(named).toHaveLength(17);
    for (const [path, defaults] of named) {
      const written = path.split('.').reduceRight((inner, key) => ({ [key]: inner }), {});
      const form = JSON.parse(canonicalPolicy(JSON.stringify({ hushspec: '1.0.0', ...written })));
      expect(form).toHaveProperty(path, JSON.parse(defaults));
    }
  });

  it('lists the keys by which each format is told', () => {
    const expected = [...MARKS].map(([{ name, keys }, marks]) => [
      name,
      marks.join(', '),
      keys.filter((key) => !marks.includes(key)).join(', '),
    ]);
    expect(rows('hashes', '| Name | Marks', 3)).toEqual(expected);
  });

  it("has Clawdstrike's defaults", () => {
    expect(JSON.parse(readFileSync('spec/clawdstrike-defaults.json', 'utf8'))).toEqual({
      written: FIELD_DEFAULTS,
      omitted: OMITTED_GUARDS,
    });
  });

  it('works the example as the code does (if not, run `npx tsx scripts/vectors.ts`)', () => {
    const example = page('example');
    expect(example).toBe(workedExample(example));
    expect(JSON.parse(blockOf(example, 'text decision')).decision).toBe('deny');
  });

  it('shows programs that run', () => {
    const smallest = Buffer.from(blockOf(page('container'), 'hex').replace(/;.*|\s/g, ''), 'hex');
    expect(load(smallest).decide({})).toEqual({ decision: 'allow' });
    expect(load(assemble(blockOf(page('assembly'), 'pvm'))).decide({ target: 'a1' })).toEqual({
      decision: 'deny',
      reason: "'a1' ends in a digit",
    });
  });

  it('links only to pages and headings that exist', () => {
    const anchorOf = (heading) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .trim()
        .replaceAll(' ', '-');
    const files = [
      ...readdirSync('spec')
        .filter((name) => name.endsWith('.md'))
        .map((name) => `spec/${name}`),
      'conformance-vectors/README.md',
    ];
    const broken = files.flatMap((file) =>
      [...readFileSync(file, 'utf8').matchAll(/\]\(([\w./-]+\.md)?(?:#([\w-]+))?\)/g)].filter(
        ([, path, anchor]) => {
          const target = path ? join(dirname(file), path) : file;
          if (!existsSync(target)) return true;
          return anchor && !readFileSync(target, 'utf8').match(/^#.*/gm).map(anchorOf).includes(anchor);
        },
      ),
    );
    expect(broken.map(([link]) => link)).toEqual([]);
  });
});
