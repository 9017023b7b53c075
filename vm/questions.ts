import type { Matcher } from './automata/matcher.js';
import { compareValue, orderOf } from './comparisons.js';
import { isString, type Json } from './json.js';
import type { Machine, Step } from './machine.js';
import type { Names } from './names.js';
import { OPERANDS, Op, type Operand } from './opcodes.js';
import { MEASURES, type Measure } from './primitives/measures.js';
import { ANY_KIND, type Field, Kind, kindOf } from './request.js';
import { MAX_LEARNT_TEXT } from './tuning.js';

/** What one instruction asks about one field. Every question asks for its kind first, which is all that `load` does. */
export interface Question {
  readonly field: Field;
  readonly kind: Kind | 0;
  /** The instruction's, or `number` where it compares a number as it stands. */
  readonly op: Op;
  /** The matcher or constant that the instruction names. */
  readonly against: Matcher | Json;
  /** The cases of a `select`, or the names that the matcher has met. */
  readonly names: Names | undefined;
  /** What takes a number from the field, for `lt` and its like. */
  readonly measureOf: Measure['of'] | undefined;
  /** Every answer is below this. */
  readonly width: number;
  /** Longer text is left to the machine, so this may be lowered at any time. */
  longest: number;
}

/** Answers are offsets into a row of the decision tree, from its question. The usual ones lie next to it in memory. */
export enum Answer {
  otherKind = -2,
  /** Long text, or labels that got no number: the request is left to the machine. */
  tooVaried,
  /** All that `load` asks, except of `true`, which is `first`. For `select`, no case. */
  sameKind = 1,
  /** The rest count from here: the number of a case, a set of labels, an order or a truth. */
  first,
}

/** The quick answers are apart from the rest, so that V8 makes them part of the loop that asks. */
export function answerTo(question: Question, value: unknown): number {
  const { kind, op, against, names } = question;
  if (typeof value === 'string') {
    const number = kind === Kind.string && names !== undefined ? names.numberOf(value) : -1;
    if (number >= 0) return Answer.first + number;
  } else if (value === undefined) {
    if (kind === Kind.missing) return Answer.sameKind;
  } else if (typeof value === 'boolean') {
    if (kind === Kind.boolean) return value ? Answer.first : Answer.sameKind;
  } else if (typeof value === 'number' && op === Op.number)
    return Answer.first + orderOf(value, against as number);
  return workOut(question, value);
}

function workOut({ kind, op, against, measureOf, longest }: Question, value: unknown): number {
  if (kindOf(value) !== kind) return Answer.otherKind;
  if (isString(value) && value.length > longest) return Answer.tooVaried;
  if (op === Op.load || op === Op.select) return Answer.sameKind;
  if (measureOf) return Answer.first + orderOf(measureOf(value), against as number);
  if (op === Op.equals || op === Op.has) return Answer.first + compareValue(op, value, against as Json);
  const matcher = against as Matcher;
  const number = matcher.numberOf(op === Op.scan ? matcher.scan(value)! : matcher.scanItems(value)!);
  return number < 0 ? Answer.tooVaried : Answer.first + number;
}

/** A field as one run found it, and the tests that the run has made of it. */
interface Found {
  readonly path: number;
  readonly loaded: unknown;
  tests?: Set<number>;
}

/** Where a register's content came from: a field, and any measure taken since. */
interface Source {
  readonly found: Found;
  readonly measured?: number;
}

export interface Asked {
  readonly source: Source;
  readonly op: Op;
  readonly argument: number;
}

/**
 * Adds to `asked` what a run asked of its request, in order. Returns whether its decision depends on no more than the
 * answers: it stops short where the run did more with a field than test it, such as put it in a reason.
 */
export function gatherQuestions(steps: readonly Step[], asked: Asked[]): boolean {
  const fields = new Map<number, Found>();
  /** By register. One that has no source holds what any request with the same answers would put there. */
  const values: (Source | undefined)[] = [];
  const numbers: typeof values = [];
  const fileOf = (type: Operand) => (type === 'v' ? values : type === 'n' ? numbers : undefined);

  function ask(source: Source, op: Op, argument: number): void {
    const { found, measured = 0 } = source;
    const test = (argument * MEASURES.length + measured) * Op.decide + op;
    found.tests ??= new Set();
    if (found.tests.has(test)) return;
    found.tests.add(test);
    const last = asked.at(-1);
    if (last?.op === Op.load && last.source.found === found) asked.pop();
    asked.push({ source, op, argument });
  }

  for (const { instruction, loaded } of steps) {
    const { op, a, b, c } = instruction;
    const types = OPERANDS[op];
    const source = fileOf(types[0])?.[a] ?? fileOf(types[1])?.[b] ?? fileOf(types[2])?.[c];
    let result: Source | undefined;
    if (op === Op.load) {
      let found = fields.get(b);
      if (!found) {
        found = { path: b, loaded };
        fields.set(b, found);
        asked.push({ source: { found }, op, argument: b });
      }
      // A getter that changes its answer takes a path that no JSON does.
      if (found.loaded !== loaded) return false;
      // Of a value that is missing, null or a boolean, that first answer tells all.
      if (kindOf(loaded) > Kind.boolean) result = { found };
    } else if (source) {
      const kinds = kindsTestedBy(op);
      if (op === Op.measure && (MEASURES[c] as Measure).isPlain)
        result = { found: source.found, measured: c };
      else if (kinds === undefined) return false;
      else if (kinds & kindOf(source.found.loaded)) ask(source, op, op === Op.select ? b : c);
    }
    if (types[0] === '=v') values[a] = result;
    if (types[0] === '=n') numbers[a] = result;
  }
  return true;
}

/** Runs share the questions that have one key. */
export const keyOf = ({ source: { found, measured }, op, argument }: Asked): string =>
  `${found.path} ${kindOf(found.loaded)} ${measured} ${op} ${argument}`;

export function questionOf(machine: Machine, { source: { found, measured }, op, argument }: Asked): Question {
  const constant = machine.constants[argument] as Json[];
  const matcher = op === Op.scan || op === Op.scan_items ? machine.matcherAt(argument) : undefined;
  return {
    field: machine.fieldAt(found.path),
    kind: kindOf(found.loaded),
    // The first measure gives a number as it stands.
    op: measured === 0 && typeof found.loaded === 'number' ? Op.number : op,
    against: matcher ?? constant,
    names: op === Op.select ? machine.casesAt(argument) : matcher?.names,
    measureOf: MEASURES[measured!]?.of,
    width:
      Answer.first +
      (op === Op.select ? constant.length : matcher ? matcher.mostSets() : op === Op.load ? 1 : 4),
    longest: MAX_LEARNT_TEXT,
  };
}

/** For an instruction that tests a field: the kinds of value whose kind alone does not give the result. */
function kindsTestedBy(op: Op): number | undefined {
  if (op === Op.select || op === Op.scan) return Kind.string;
  if (op === Op.scan_items) return Kind.list;
  if (op === Op.kind) return 0;
  return OPERANDS[op][0] === '=t' ? ANY_KIND : undefined;
}
