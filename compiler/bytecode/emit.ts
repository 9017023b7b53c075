import type { Constant, Template } from '../../vm/constants.js';
import type { Image } from '../../vm/image.js';
import { OPERANDS, Op, Truth } from '../../vm/opcodes.js';
import type { ProgramInfo } from '../../vm/program.js';
import type { Condition } from '../ir/expressions.js';
import type { Code, Statement } from '../ir/statements.js';
import { type Draft, ExpressionEmitter } from './emit-expressions.js';
import { Tables } from './tables.js';

const NOT_TRUE = (1 << Truth.false) | (1 << Truth.unknown);

/** Turns IR into a program. The same IR always gives the same program. */
export function emit(code: Code, info: ProgramInfo): Image {
  const emitter = new Emitter(new Tables(info as unknown as Constant));
  emitter.run(code);
  emitter.add(Op.decide, 0, { decision: 'allow' });
  return emitter.finish();
}

const isEmpty = (code: Code): boolean => Array.isArray(code) && code.every(isEmpty);

class Emitter extends ExpressionEmitter {
  private source: string | undefined;

  run(code: Code): void {
    if (!('kind' in code)) for (const part of code) this.run(part);
    else if (code.kind === 'first') this.first(code);
    else if (code.kind === 'select') this.select(code);
    else if (code.kind === 'assign') this.assign(code.variable, code.value);
    else if (code.kind === 'output') this.output(code);
    else {
      this.source = code.name;
      this.run(code.code);
      this.source = undefined;
    }
  }

  private output({ op, a, b, c }: Statement & { kind: 'output' }): void {
    const named =
      OPERANDS[op][1] === 'outcome' && this.source !== undefined && 'matched_rule' in (b as Template);
    this.add(op, a ? this.evaluate(a) : 0, named ? { ...(b as Template), source: this.source! } : b, c);
  }

  private first({ arms, otherwise }: Statement & { kind: 'first' }): void {
    const exits: Draft[] = [];
    const arm = ([condition, then]: (typeof arms)[number], at: number): void => {
      if (isEmpty(then)) return void exits.push(this.branch(condition, 1 << Truth.true));
      const skip = this.branch(condition, NOT_TRUE);
      this.scoped(() => this.run(then));
      if (at < arms.length - 1 || !isEmpty(otherwise)) exits.push(this.add(Op.jump));
      this.land([skip]);
    };
    // The first condition is evaluated on every path, so what it computes outlives the statement.
    arm(arms[0]!, 0);
    this.scoped(() => {
      for (let at = 1; at < arms.length; at++) arm(arms[at]!, at);
      this.run(otherwise);
    });
    this.land(exits);
  }

  /** A branch tests for any set of truths, so it does the work of `is` and `not` itself. */
  private branch(condition: Condition, truths: number): Draft {
    if (!('op' in condition) || (condition.op !== Op.is && condition.op !== Op.not)) {
      return this.add(Op.branch, this.evaluate(condition), truths);
    }
    const { op, b: inner, c: wanted } = condition;
    const result = (truth: Truth): Truth =>
      op === Op.not ? Truth.true - truth : (wanted as number) & (1 << truth) ? Truth.true : Truth.false;
    const taken = [Truth.false, Truth.unknown, Truth.true].filter((truth) => truths & (1 << result(truth)));
    return this.branch(
      inner as Condition,
      taken.reduce((set, truth) => set | (1 << truth), 0),
    );
  }

  private select({ value, cases, otherwise }: Statement & { kind: 'select' }): void {
    const reachable = cases.filter(([texts]) => texts.length > 0);
    this.add(
      Op.select,
      this.evaluate(value),
      reachable.flatMap(([texts]) => texts),
    );
    const entries = reachable.map(([texts]) => texts.map(() => this.add(Op.jump)));
    this.scoped(() => this.run(otherwise));
    const exits = reachable.map(([, then], at) => {
      const exit = this.add(Op.jump);
      this.land(entries[at]!);
      this.scoped(() => this.run(then));
      return exit;
    });
    this.land(exits);
  }

  /** Points jumps at the next instruction. */
  private land(jumps: Draft[]): void {
    for (const jump of jumps) jump.c = this.code.length;
  }
}
