import type { Matcher } from './automata/matcher.js';
import { compareValue, orderOf } from './comparisons.js';
import { isString, type Json } from './json.js';
import type { Machine, Step } from './machine.js';
import type { Names } from './names.js';
import { OPERANDS, Op } from './opcodes.js';
import { MEASURES, type Measure } from './primitives/measures.js';
import { ANY_KIND, type Field, Kind, kindOf } from './request.js';
import { MAX_LEARNT_TEXT, MAX_NUMBERED } from './tuning.js';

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

/** Answers are offsets into a row of the decision tree, which starts with the question. */
export enum Answer {
  otherKind = 1,
  /** Long text, or labels that got no number: the request is left to the machine. */
  tooVaried,
  /** All that `load` asks; for `select`, no case. */
  sameKind,
  /** The rest count from here: the number of a case, a set of labels, an order or a truth. */
  first,
}

/** The quick answers are apart from the rest, so that V8 makes them part of the loop that asks. */
export function answerTo(question: Question, value: unknown): number {
  const { kind, op, against, names } = question;
  if (typeof value === 'string') {
    const number = kind === Kind.string && names !== undefined ? names.get(value) : -1;
    if (number >= 0) return Answer.first + number;
  } else if (value === undefined) {
    if (kind === Kind.missing) return Answer.sameKind;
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

/** Where a register's content came from: the `load` that ran, and any measure taken since. */
interface Source {
  readonly step: Step;
  readonly measured?: number;
}

export interface Asked {
  readonly question: Question;
  readonly loaded: unknown;
}

/**
 * Adds to `asked` what a run asked of its request, in order. Returns whether its decision depends on no more than the
 * answers: it stops short where the run did more with a field than test it, such as put it in a reason. Runs share the
 * questions in `known`.
 */
export function gatherQuestions(
  machine: Machine,
  steps: readonly Step[],
  known: Map<string, Question>,
  asked: Asked[],
): boolean {
  const seen = new Set<string>();
  const firstLoads: Step[] = [];
  /** By file and register. One that has no source holds what any request with the same answers would put there. */
  const sources: Record<string, (Source | undefined)[]> = { v: [], n: [] };

  function ask(source: Source, op: Op, operand: number): void {
    const { instruction, loaded } = source.step;
    const key = `${instruction.b} ${kindOf(loaded)} ${source.measured} ${op} ${operand}`;
    if (seen.has(key)) return;
    seen.add(key);
    const question = known.get(key) ?? questionOf(machine, source, op, operand);
    known.set(key, question);
    const last = asked.at(-1)?.question;
    if (last?.op === Op.load && last.field === question.field) asked.pop();
    asked.push({ question, loaded });
  }

  for (const step of steps) {
    const { op, a, b, c } = step.instruction;
    const types = OPERANDS[op];
    const source = sources[types[0]]?.[a] ?? sources[types[1]]?.[b] ?? sources[types[2]]?.[c];
    let result: Source | undefined;
    if (op === Op.load) {
      firstLoads[b] ??= step;
      // A getter that changes its answer takes a path that no JSON does.
      if (firstLoads[b].loaded !== step.loaded) return false;
      ask({ step }, op, b);
      // Of a value that is missing or null, the kind tells all.
      if (kindOf(step.loaded) > Kind.null) result = { step };
    } else if (source) {
      const kinds = kindsTestedBy(op);
      if (op === Op.measure && (MEASURES[c] as Measure).isPlain) result = { step: source.step, measured: c };
      else if (kinds === undefined) return false;
      else if (kinds & kindOf(source.step.loaded)) ask(source, op, op === Op.select ? b : c);
    }
    if (types[0] === '=v' || types[0] === '=n') sources[types[0][1]!]![a] = result;
  }
  return true;
}

function questionOf(machine: Machine, { step, measured }: Source, op: Op, operand: number): Question {
  const constant = machine.constants[operand] as Json[];
  const matcher = op === Op.scan || op === Op.scan_items ? machine.matcherAt(operand) : undefined;
  return {
    field: machine.fieldAt(step.instruction.b),
    kind: kindOf(step.loaded),
    // The first measure gives a number as it stands.
    op: measured === 0 && typeof step.loaded === 'number' ? Op.number : op,
    against: matcher ?? constant,
    names: op === Op.select ? machine.casesAt(operand) : matcher?.names,
    measureOf: MEASURES[measured!]?.of,
    width: Answer.first + (op === Op.select ? constant.length : matcher ? MAX_NUMBERED : 4),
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
