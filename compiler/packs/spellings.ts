import { isObject, type Json } from '../../vm/json.js';
import { PYYAML } from '../documents/dialects.js';
import { Document, type Path } from '../documents/document.js';
import { GROUPS, type Tree } from './condition.js';
import { type Pack, rulesIn } from './pack.js';

/*
 * A pack means its canonical JSON, but a few spellings that are alike there differ for upstream. An operand that
 * uses one has a hash, but does not compile, since the program could not follow it.
 */

/** Starts a plain scalar that PyYAML does not read as text. No document holds a lone surrogate. */
const MARK = '\ud800';
const DATE =
  /^\d{4}-(\d\d-\d\d|\d\d?-\d\d?([Tt]|[ \t]+)\d\d?:\d\d:\d\d(\.\d*)?([ \t]*(Z|[-+]\d\d?(:\d\d)?))?)$/;

const marked = (spelling: string): string =>
  typeof PYYAML.resolve!(spelling) === 'string' && !DATE.test(spelling) ? spelling : MARK + spelling;

const spellingOf = (value: unknown): string | undefined =>
  typeof value === 'string' && value.startsWith(MARK) ? value.slice(1) : undefined;

/** Throws `PolicyError` for such operands. */
export function checkSpellings({ document, written }: Pack): void {
  const { value: root } = new Document(document.syntax, { ...PYYAML, resolve: marked });

  function checkCondition(condition: Json | undefined, path: Path): void {
    if (!isObject(condition)) return;
    for (const [key, operand] of Object.entries(condition as Tree)) {
      if (GROUPS.some((group) => group === key))
        for (const [at, part] of (operand as Json[]).entries()) checkCondition(part, [...path, key, at]);
      if (/^(not_)?contains$/.test(key)) checkNumber(operand, [...path, key]);
      if (/^(is|is_not|(not_)?(in|contains))$/.test(key)) checkOperand(operand, [...path, key]);
    }
  }

  /** Python looks through text for `5.0` or for `5`, by which was written. One with a tag has no mark. */
  function checkNumber(operand: Json, path: Path): void {
    const spelling = spellingOf(operand);
    const number = spelling?.includes('.') ? PYYAML.resolve!(spelling) : operand;
    if (Number.isInteger(number))
      document.report(
        path,
        `write \`${number}\` to look for this number, or "${number}.0" in quotes for the text`,
      );
  }

  function checkOperand(operand: Json, path: Path): void {
    if (DATE.test(spellingOf(operand) ?? ''))
      document.report(path, 'YAML 1.1 reads this as a date, which no answer equals: put it in quotes');
    if (typeof operand !== 'object' || operand === null) return;
    for (const [key, part] of Object.entries(operand)) {
      const spelling = spellingOf(key);
      const place = [...path, Array.isArray(operand) ? Number(key) : (spelling ?? key)];
      if (spelling !== undefined)
        document.report(place, `the key \`${spelling}\` is not text, so no answer has it: put it in quotes`, {
          atKey: true,
        });
      checkOperand(part, place);
    }
  }

  const paths = [...rulesIn(written).map(([, path]) => [...path, 'when']), ['judge', 'consult_when']];
  for (const path of paths)
    checkCondition(
      path.reduce<Json | undefined>((value, step) => (value as Tree | undefined)?.[step], root),
      path,
    );
  document.assertValid();
}
