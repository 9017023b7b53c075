import type { Matcher } from './automata/matcher.js';
import { compareNumber, compareValue } from './comparisons.js';
import type { Json } from './json.js';
import type { Machine, Step } from './machine.js';
import type { Names } from './names.js';
import { OPERANDS, Op } from './opcodes.js';
import { MEASURES, type Measure } from './primitives/measures.js';
import { ANY_KIND, type Field, Kind, kindOf } from './request.js';
import { MAX_LEARNT_TEXT } from './tuning.js';

/** What one instruction asks about one field. Every question asks for its kind first, which is all that `load` does. */
export interface Question {
  readonly field: Field;
  readonly kind: Kind | 0;
  readonly op: Op;
  /** The cases, matcher or constant that the instruction names. */
  readonly against: Names<number> | Matcher | Json;
  /** What takes a number from the field, for `lt` and its like. */
  readonly measureOf: Measure['of'] | undefined;
}

/** Answers are small numbers, so that they can index a list. */
export enum Answer {
  otherKind,
  /** Long text, or labels that got no number: the request is left to the machine. */
  tooVaried,
  /** The rest count from here: the number of a case, of a set of labels, or of a truth. */
  first,
}

export function answerTo({ kind, op, against, measureOf }: Question, value: unknown): number {
  if (typeof value === 'string') {
    if (kind !== Kind.string) return Answer.otherKind;
    if (value.length > MAX_LEARNT_TEXT) return Answer.tooVaried;
    if (op === Op.select) return Answer.first + ((against as Names<number>).get(value) ?? 0);
    if (op === Op.scan) return Answer.first + (against as Matcher).classify(value);
  } else if (kindOf(value) !== kind) return Answer.otherKind;
  if (op === Op.load) return Answer.first;
  if (measureOf !== undefined) return Answer.first + compareNumber(op, measureOf(value), against as number);
  if (op !== Op.scan_items) return Answer.first + compareValue(op, value, against as Json);
  return Answer.first + (against as Matcher).numberOf((against as Matcher).scanItems(value)!);
}

/** Where a register's content came from: the field at this constant's path, what it held, and any measure of it. */
type Source = readonly [path: number, value: unknown, measure?: number];
type Asked = readonly [question: Question, value: unknown];

/**
 * What a run asked of its request, in order, and whether its decision depends on no more than the answers. The
 * questions stop short where the run did more with a field than test it, such as put it in a reason.
 */
export function questionsOf(machine: Machine, steps: readonly Step[]): [asked: Asked[], isAll: boolean] {
  const asked: Asked[] = [];
  const seen = new Set<string>();
  /** By register. One that has no source holds what any request with the same answers would put there. */
  const sources = new Map<string, Source | undefined>();

  function ask([path, value, measure]: Source, op: Op, operand: number): void {
    const key = `${[path, measure, op, operand]}`;
    if (seen.has(key)) return;
    seen.add(key);
    const field = machine.field(path);
    const against =
      op === Op.select
        ? machine.cases(operand)
        : OPERANDS[op][2] === 'automaton'
          ? machine.matcher(operand)
          : (machine.image.constants[operand] as Json);
    const last = asked.at(-1)?.[0];
    if (last?.op === Op.load && last.field === field) asked.pop();
    asked.push([{ field, kind: kindOf(value), op, against, measureOf: MEASURES[measure!]?.of }, value]);
  }

  for (const [{ op, a, b, c }, loaded] of steps) {
    const [typeOfA, typeOfB, typeOfC] = OPERANDS[op];
    const source = sources.get(typeOfA + a) ?? sources.get(typeOfB + b) ?? sources.get(typeOfC + c);
    let result: Source | undefined;
    if (op === Op.load) {
      ask([b, loaded], op, b);
      // Of a value that is missing or null, the kind tells all.
      if (kindOf(loaded) > Kind.null) result = [b, loaded];
    } else if (source) {
      const kinds = kindsTestedBy(op);
      if (op === Op.measure) result = [source[0], source[1], c];
      else if (kinds === undefined) return [asked, false];
      else if (kinds & kindOf(source[1])) ask(source, op, op === Op.select ? b : c);
    }
    if (typeOfA[0] === '=') sources.set(typeOfA[1]! + a, result);
  }
  return [asked, true];
}

/** For an instruction that tests a field: the kinds of value whose kind alone does not give the result. */
function kindsTestedBy(op: Op): number | undefined {
  if (op === Op.select || op === Op.scan) return Kind.string;
  if (op === Op.scan_items) return Kind.list;
  if (op === Op.kind) return 0;
  return OPERANDS[op][0] === '=t' ? ANY_KIND : undefined;
}
