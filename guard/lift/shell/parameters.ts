import type { ParameterExpansionPart, ParameterOperation, Word } from 'unbash';
import { hasWildcard, unescapeWildcards, wildcard } from '../files/wildcard.js';
import { AMBIENT, COMPUTED, environmentHole, FILLER, hasHole, isSelections, SECRET } from '../holes.js';
import type { Scope } from './scope.js';
import { expandPattern, expandText } from './words.js';

const LONGEST_TRIMMED = 512;

function trim(value: string, operator: string, pattern: string): string {
  const matches = wildcard(pattern);
  const lengths = Array.from({ length: value.length + 1 }, (_, length) => length);
  if (operator.length === 2) lengths.reverse();
  if (operator[0] === '#') return value.slice(lengths.find((length) => matches(value.slice(0, length))) ?? 0);
  return value.slice(
    0,
    value.length - (lengths.find((length) => matches(value.slice(value.length - length))) ?? 0),
  );
}

/** A changed copy of something unknown is as unknown; a changed file name is some other name in its folder. */
export function altered(scope: Scope, value: string): string {
  const selection = value.length === 1 && scope.lifting.selectionAt(value);
  if (selection) return scope.lifting.select({ root: selection.root });
  return value.includes(SECRET) ? SECRET : value === AMBIENT ? AMBIENT : COMPUTED;
}

function operate(scope: Scope, value: string, operation: ParameterOperation, operands: string[]): string {
  const [first = '', second = ''] = operands;
  // Trimming keeps to the text it is given, and so does replacing a word in a found file's name.
  const keepsToIt =
    operation.type === 'Remove' ||
    value === SECRET ||
    (isSelections(value) && /^[\w-]*$/.test(second) && operation.type === 'Replace');
  if (hasHole(value) || value.length > LONGEST_TRIMMED) return keepsToIt ? altered(scope, value) : COMPUTED;
  if (operands.some(hasHole)) return COMPUTED;
  if (operation.type === 'Remove') return trim(value, operation.operator, first);
  if (operation.type === 'Replace' && first && !hasWildcard(first) && /^\/+$/.test(operation.operator)) {
    return value[operation.operator === '/' ? 'replace' : 'replaceAll'](
      unescapeWildcards(first),
      () => second,
    );
  }
  return COMPUTED;
}

function operandsOf(scope: Scope, operation: ParameterOperation): string[] {
  const text = (word: Word | undefined) => (word ? expandText(scope, word) : '');
  if (operation.type === 'Remove') return [expandPattern(scope, operation.operand)];
  if (operation.type === 'Replace')
    return [expandPattern(scope, operation.pattern), text(operation.replacement)];
  if (operation.type === 'Slice') return [text(operation.offset), text(operation.length)];
  return 'operand' in operation ? [text(operation.operand)] : [];
}

function withDefault(
  scope: Scope,
  name: string,
  values: string[],
  operator: string,
  fallback: string,
): string[] {
  if (operator === ':?') scope.lifting.check(values);
  if (operator.endsWith('?')) return values;
  const unset = values.join('') === '' && (operator[0] === ':' || values.length === 0);
  if (operator.endsWith('+')) return unset ? [] : [fallback];
  // The guard inherits the agent's environment. Where that lacks the variable, the fallback is the value to judge.
  if (!unset && !(values[0] === AMBIENT && fallback !== '' && !process.env[name])) return values;
  if (operator.endsWith('=')) scope.variables.set(name, [fallback]);
  return [fallback];
}

const environmentOf = ([name = '']: string[]): string =>
  name === COMPUTED || environmentHole(name) === SECRET ? SECRET : '';

/** The values of `${…}`. */
export function expandParameter(
  scope: Scope,
  { parameter, prefix, index, operation }: ParameterExpansionPart,
): string[] {
  const subscript = index ? expandText(scope, index) : parameter === '@' || parameter === '*' ? '@' : '0';
  const operands = operation ? operandsOf(scope, operation) : [];
  if (operation?.type === 'Transform' && operands[0] === 'P')
    scope.lifting.unresolved(`prompt expansion of $${parameter}`, ['obfuscated', 'eval']);
  if (prefix === '#') return [FILLER];
  // `${!name}` is the variable that `name` names, which could be any. `${!list[@]}` is a list's indexes.
  if (prefix === '!') return [index ? COMPUTED : COMPUTED + environmentOf(scope.get(parameter))];

  const all = scope.get(parameter);
  const position = Number(subscript);
  const whole = subscript === '@' || subscript === '*' || (all.length === 1 && hasHole(all[0]!));
  const values = whole ? all : position >= 0 ? all.slice(position, position + 1) : [COMPUTED];
  if (operation?.type === 'Default')
    return withDefault(scope, parameter, values, operation.operator, operands[0]!);
  return operation ? values.map((value) => operate(scope, value, operation, operands)) : values;
}
