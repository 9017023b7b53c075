import type { Matcher } from './automata/matcher.js';
import { compareValue, orderOf } from './comparisons.js';
import { isString, type Json } from './json.js';
import type { Machine, Step } from './machine.js';
import type { Names } from './names.js';
import { OPERANDS, Op, type Operand } from './opcodes.js';
import { MEASURES, type Measure } from './primitives/measures.js';
import { ANY_KIND, type Field, Kind, kindOf, type Request } from './request.js';
import { MAX_LEARNT_TEXT } from './tuning.js';

/** What one instruction asks about one field. Every question asks for its kind first, which is all that `load` does. */
export interface Question {
  readonly field: Field;
  /** The field's place in `COMMON`, or -1. */
  readonly common: number;
  readonly kind: Kind | 0;
  /** The instruction's, or `number` where it compares a number as it stands. */
  readonly op: Op;
  /** The matcher or constant that the instruction names. */
  readonly against: Matcher | Json;
  /** The cases of a `select`, or the names that a `scan`'s matcher has met. */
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

export function answerTo({ kind, op, against, names, measureOf, longest }: Question, value: unknown): number {
  if (kindOf(value) !== kind) return Answer.otherKind;
  if (isString(value) && value.length > longest) return Answer.tooVaried;
  if (op === Op.scan || op === Op.scan_items) {
    const matcher = against as Matcher;
    const number = matcher.numberOf(op === Op.scan ? matcher.scan(value)! : matcher.scanItems(value)!);
    return number < 0 ? Answer.tooVaried : Answer.first + number;
  }
  if (op === Op.load) return value === true ? Answer.first : Answer.sameKind;
  if (op === Op.select) return Answer.first + names!.numberOf(value as string);
  if (measureOf) return Answer.first + orderOf(measureOf(value), against as number);
  return Answer.first + compareValue(op, value, against as Json);
}

/** Most decisions read only these members. No longer path is written like one of them. */
const COMMON = ['type', 'target', 'content', 'args_size'];

/**
 * `answerTo`, with short cuts that V8 makes part of the loop that asks. A member that is named in the code is read
 * several times faster, and the processor learns what each usually holds.
 */
export function answerIn(request: Request, question: Question): number {
  const { common } = question;
  if (common === 0) return ifName(question, request.type);
  if (common === 1) return ifName(question, request.target);
  if (common === 2) return ifMissing(question, request.content);
  if (common === 3) return ifNumber(question, request.args_size);
  const value = question.field.findIn(request);
  if (isString(value)) return ifName(question, value);
  if (typeof value === 'boolean' && question.kind === Kind.boolean)
    return value ? Answer.first : Answer.sameKind;
  return value === undefined ? ifMissing(question, value) : ifNumber(question, value);
}

function ifName(question: Question, value: unknown): number {
  const { names } = question;
  const number = isString(value) && names !== undefined ? names.numberOf(value) : -1;
  return number < 0 ? answerTo(question, value) : Answer.first + number;
}

const ifMissing = (question: Question, value: unknown): number =>
  value === undefined && question.kind === Kind.missing ? Answer.sameKind : answerTo(question, value);

const ifNumber = (question: Question, value: unknown): number =>
  typeof value === 'number' && question.op === Op.number
    ? Answer.first + orderOf(value, question.against as number)
    : answerTo(question, value);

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
    common: COMMON.indexOf(`${machine.constants[found.path]}`),
    kind: kindOf(found.loaded),
    // The first measure gives a number as it stands.
    op: measured === 0 && typeof found.loaded === 'number' ? Op.number : op,
    against: matcher ?? constant,
    names: op === Op.select ? machine.casesAt(argument) : op === Op.scan ? matcher!.names : undefined,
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
