import { hasHoles } from '../../vm/constants.js';
import type { Image, Instruction } from '../../vm/image.js';
import { Op, Truth } from '../../vm/opcodes.js';
import { Content } from './content.js';
import { BOUND, type Exit, Flow, liveRegisters, outputAt, readBy, targetsOf, writtenBy } from './flow.js';
import type { Diagram } from './logic/diagrams.js';
import { memo } from './memo.js';
import { MAY_REFUSE, Operations, type Term, type Verity } from './operations.js';
import type { Prover } from './prover.js';
import type { Value } from './terms.js';

type Registers = Map<string, Content>;
/** The registers on each way into an instruction, by where it comes from. */
type Ways = Map<number, Registers>;

/** One run of a verified program on terms instead of values, which takes every path at once. */
export class Execution {
  readonly flow: Flow;
  /** When each instruction that can deny the request as unreadable does so. */
  readonly refusals = new Map<number, Diagram<boolean>>();
  private readonly image: Image;
  private readonly prover: Prover;
  private readonly operations: Operations;
  private readonly nothing: Diagram<Term>;
  private readonly bindings = new Map<number, Content | undefined>();

  constructor(image: Image, prover: Prover) {
    const { diagrams, atoms, budget } = prover;
    this.image = image;
    this.prover = prover;
    this.operations = new Operations(image, prover);
    this.flow = new Flow(prover);
    this.nothing = diagrams.leaf(atoms.terms.intern({ constant: null }));

    const live = liveRegisters(image, (pc) => hasHoles(outputAt(image, pc) ?? null), budget);
    let registers: Registers = new Map([[BOUND, new Content(diagrams, this.nothing)]]);
    const ahead = new Map<number, Ways>();
    for (let pc = 0; pc < image.code.length; pc++) {
      if (pc > 0 && !ahead.has(pc)) continue;
      if (live.has(pc)) registers = this.arriving(pc, ahead.get(pc)!, live.get(pc)!);
      ahead.delete(pc);
      this.step(pc, registers);
      for (const { to } of this.flow.exits.get(pc)!) memo(ahead, to, () => new Map()).set(pc, registers);
    }
  }

  /** What the holes in an instruction's output stand for. */
  bound(pc: number): Diagram<Term> {
    return this.bindings.get(pc)!.diagram;
  }

  private step(pc: number, registers: Registers): void {
    const { diagrams } = this.prover;
    const instruction = this.image.code[pc]!;
    const operands = readBy(instruction).map((name) => registers.get(name)!);
    this.flow.add(pc, this.exitsOf(pc, operands[0]));
    if (MAY_REFUSE.includes(instruction.op)) {
      const refusal = (term: Term) => diagrams.test(this.operations.refusal(instruction, term), pc);
      this.refusals.set(pc, diagrams.flatMap(operands[0]?.diagram ?? this.nothing, refusal));
    }
    const written = writtenBy(instruction);
    if (written) registers.set(written, this.result(instruction, operands));
    this.bindings.set(pc, registers.get(BOUND));
  }

  private result(instruction: Instruction, [left, right]: Content[]): Content {
    const { diagrams, atoms } = this.prover;
    const apply = (first: Term, second?: Term): Term => this.operations.apply(instruction, first, second);
    const number = this.image.constants[instruction.c] as number;
    switch (instruction.op) {
      case Op.bind:
      case Op.bind_number:
        return left!;
      case Op.bind_unanswered:
        // No branch can read the unanswered names, so they are not followed.
        return new Content(diagrams, diagrams.leaf(atoms.terms.fresh() as Term));
      case Op.add:
      case Op.min:
        return left!.updated(diagrams.leaf(apply), instruction.op === Op.add && number >= 0);
      case Op.lt:
      case Op.le:
      case Op.gt:
      case Op.ge:
        return new Content(
          diagrams,
          diagrams.map(left!.upTo(number), (term) => apply(term)),
        );
      default:
        return new Content(
          diagrams,
          diagrams.zip(left?.diagram ?? this.nothing, right?.diagram ?? this.nothing, apply),
        );
    }
  }

  private arriving(pc: number, ways: Ways, names: Set<string>): Registers {
    const [first, ...others] = ways.values();
    const registers: Registers = new Map();
    for (const name of names) {
      const content = first!.get(name)!;
      const isShared = others.every((other) => other.get(name) === content);
      registers.set(name, isShared ? content : this.merged(pc, ways, name));
    }
    return registers;
  }

  private merged(pc: number, ways: Ways, name: string): Content {
    const { flow } = this;
    const { diagrams, atoms } = this.prover;
    const from = (before: number): Content => ways.get(before)!.get(name)!;
    const contents = [...ways.keys()].map(from);
    const base = Content.commonTo(contents);
    if (base) {
      const neverLower = contents.every((content) => content === base || content.neverLowers);
      return base.updated(
        flow.merge(pc, (before) => from(before).since(base)!),
        neverLower,
      );
    }
    if (name[0] !== 't')
      return new Content(
        diagrams,
        flow.merge(pc, (before) => from(before).diagram),
      );
    // As one term, a truth that many branches update has neither a leaf nor a condition for each of them.
    const when = (truth: Truth) =>
      diagrams.formula(flow.merge(pc, (before) => this.isOneOf(from(before), 1 << truth, pc)));
    return new Content(
      diagrams,
      diagrams.leaf(atoms.terms.intern({ yes: when(Truth.true), no: when(Truth.false) })),
    );
  }

  private isOneOf({ diagram }: Content, truths: number, pc: number): Diagram<boolean> {
    const { diagrams } = this.prover;
    return diagrams.flatMap(diagram, (term) =>
      diagrams.test(this.operations.isOneOf(term as Verity, truths), pc),
    );
  }

  private exitsOf(pc: number, operand: Content | undefined): Exit[] {
    const { diagrams, atoms } = this.prover;
    const { op, b } = this.image.code[pc]!;
    const isCase = (text: string): Diagram<boolean> =>
      diagrams.flatMap(operand!.diagram, (value) => diagrams.test(atoms.equals(value as Value, text), pc));
    const cases = op === Op.select ? (this.image.constants[b] as string[]) : [];
    const tests = op === Op.branch ? [this.isOneOf(operand!, b, pc)] : cases.map(isCase);
    return targetsOf(this.image, pc).map((to, at) => ({ to, test: tests[at] ?? diagrams.leaf(true) }));
  }
}
