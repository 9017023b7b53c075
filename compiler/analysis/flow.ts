import type { Constant } from '../../vm/constants.js';
import type { Image, Instruction } from '../../vm/image.js';
import { isRegisterFile, OPERANDS, Op } from '../../vm/opcodes.js';
import type { Budget } from './budget.js';
import { Choices, type Draft } from './choices.js';
import type { Diagram } from './logic/diagrams.js';
import { memo } from './memo.js';
import type { Prover } from './prover.js';

/** A way out of an instruction. The first whose test holds is taken, and the last always holds. */
export interface Exit {
  readonly to: number;
  readonly test: Diagram<boolean>;
}

/** The register that holes stand for. */
export const BOUND = 'bound';

export function targetsOf({ code, constants }: Image, pc: number): number[] {
  const { op, b, c } = code[pc]!;
  if (op === Op.decide) return [];
  if (op === Op.jump) return [c];
  if (op === Op.branch) return [c, pc + 1];
  const cases = op === Op.select ? (constants[b] as string[]).length : 0;
  return Array.from({ length: cases + 1 }, (_, index) => pc + 1 + index);
}

/** The constant that an instruction would add to the decision. */
export function outputAt({ code, constants }: Image, pc: number): Constant | undefined {
  const { op, b, c } = code[pc]!;
  if (op === Op.rule || op === Op.decide) return constants[b];
  return op === Op.put || op === Op.push ? constants[c] : undefined;
}

export function readBy({ op, a, b, c }: Instruction): string[] {
  return OPERANDS[op].flatMap((operand, at) => (isRegisterFile(operand) ? [operand + [a, b, c][at]] : []));
}

export function writtenBy({ op, a }: Instruction): string | undefined {
  if (op === Op.bind || op === Op.bind_number || op === Op.bind_unanswered) return BOUND;
  return OPERANDS[op][0][0] === '=' ? OPERANDS[op][0][1]! + a : undefined;
}

/** For each instruction that starts a straight run of code, the registers whose present values may still be read. */
export function liveRegisters(
  image: Image,
  readsBound: (pc: number) => boolean,
  budget: Budget,
): Map<number, Set<string>> {
  const { code } = image;
  const isStraight = ({ op }: Instruction): boolean =>
    ![Op.jump, Op.branch, Op.select, Op.decide].includes(op);
  const starts = new Set(
    code.flatMap((instruction, pc) => (isStraight(instruction) ? [] : targetsOf(image, pc))),
  );
  const live = new Map<number, Set<string>>();
  let registers = new Set<string>();
  for (let pc = code.length - 1; pc >= 0; pc--) {
    if (!isStraight(code[pc]!) || starts.has(pc + 1)) {
      registers = new Set();
      for (const target of targetsOf(image, pc)) for (const name of live.get(target)!) registers.add(name);
      budget.spend(4 * registers.size);
    }
    budget.spend(32);
    registers.delete(writtenBy(code[pc]!)!);
    for (const name of readBy(code[pc]!)) registers.add(name);
    if (readsBound(pc)) registers.add(BOUND);
    if (starts.has(pc)) live.set(pc, registers);
  }
  return live;
}

/** The paths through a program, as far as they have been followed. Instructions that none reaches are absent. */
export class Flow {
  readonly exits = new Map<number, readonly Exit[]>();
  private readonly entrances = new Map<number, number[]>();
  private readonly prover: Prover;
  private readonly choices: Choices;

  constructor(prover: Prover) {
    this.prover = prover;
    this.choices = new Choices(prover.diagrams, prover.atoms.formulas);
  }

  add(pc: number, exits: readonly Exit[]): void {
    const certain = exits.findIndex(({ test }) => test.value === true);
    const open = exits.slice(0, certain + 1).filter(({ test }) => test.value !== false);
    this.exits.set(pc, open);
    for (const { to } of open) memo(this.entrances, to, () => []).push(pc);
  }

  /** What a register holds at a join, given what it holds on each way in. Only the branches that choose count. */
  merge<Value>(join: number, valueFrom: (pc: number) => Diagram<Value>): Diagram<Value> {
    const pending = new Set(this.entrances.get(join));
    const values = new Map<number, Draft<Value>>();
    for (let pc = join - 1; ; pc--) {
      if (!pending.delete(pc)) continue;
      const value = this.among(pc, (to) => (to === join ? valueFrom(pc) : values.get(to)))!;
      if (pending.size === 0) return this.choices.build(value);
      values.set(pc, value);
      for (const before of this.entrances.get(pc)!) pending.add(before);
    }
  }

  /** Works back from the end of every path. `step` may change what the rest of a run yields, which it can ask for. */
  fold<Value>(
    end: Value,
    step: (pc: number, rest: () => Diagram<Value>) => Diagram<Value> | undefined,
  ): Diagram<Value> {
    const values = new Map<number, Draft<Value>>();
    for (const pc of [...this.exits.keys()].reverse()) {
      const rest = this.among(pc, (to) => values.get(to)) ?? this.prover.diagrams.leaf(end);
      values.set(pc, step(pc, () => this.choices.build(rest)) ?? rest);
    }
    return this.choices.build(values.get(0)!);
  }

  /** The value at whichever exit is taken. Exits that have none are taken not to be. */
  private among<Value>(
    pc: number,
    valueAt: (to: number) => Draft<Value> | undefined,
  ): Draft<Value> | undefined {
    this.prover.budget.spend(2);
    return this.exits.get(pc)!.reduceRight<Draft<Value> | undefined>((later, { to, test }) => {
      const value = valueAt(to);
      return value && later ? this.choices.choose(pc, test, value, later) : (value ?? later);
    }, undefined);
  }
}
