import { SYMBOLS } from './automata/ranges.js';
import { type Constant, Hole, hasHoles, isMap, rankOf } from './constants.js';
import { weightOfAutomaton, weightOfConstant } from './cost.js';
import { type Condition, InvalidProgram } from './errors.js';
import { type Image, type State, StateKind } from './image.js';
import { isList, isObject, isString } from './json.js';
import { MAX_WEIGHT, REGISTERS_PER_FILE } from './limits.js';
import {
  type ConstantType,
  OPERANDS,
  Op,
  type Operand,
  REGISTER_FILES,
  type RegisterFile,
} from './opcodes.js';
import { FORMS } from './primitives/forms.js';
import { MEASURES } from './primitives/measures.js';
import { ANY_KIND } from './request.js';

/** Proves that an image is safe to run, or throws `InvalidProgram` naming the first condition that fails. */
export function verify(image: Image): void {
  const { constants, classes, automata } = image;
  verifyInfo(constants[0]);
  classes.forEach((bounds, index) => {
    const ascending = bounds.every((bound, at) => at === 0 || bound > bounds[at - 1]!);
    if (!ascending || bounds.length % 2 === 1 || bounds.at(-1)! > SYMBOLS) {
      throw new InvalidProgram('class', `class ${index} is not a list of ascending ranges`);
    }
  });
  automata.forEach(({ form, states }, index) => {
    const wellFormed = states.every((state) => isWellFormed(state, states.length, classes.length));
    if (form >= FORMS.length || states.length === 0 || !wellFormed) {
      throw new InvalidProgram('automaton', `automaton ${index} is malformed`);
    }
  });
  verifyCode(image);
}

function verifyInfo(info: Constant | undefined): void {
  const describesPolicy = (policy: unknown): boolean =>
    isObject(policy) && isString(policy.format) && isString(policy.hash);
  const valid =
    isMap(info) &&
    !hasHoles(info) &&
    isString(info.policy_hash) &&
    isList(info.policies) &&
    info.policies.every(describesPolicy);
  if (!valid) throw new InvalidProgram('info', 'the first constant does not describe the policy');
}

const isWellFormed = ({ kind, a, b }: State, states: number, classes: number): boolean =>
  kind === StateKind.fork
    ? a < states && b < states
    : kind <= StateKind.accept && a < classes && b < (kind === StateKind.accept ? 1 : states);

const isText = (member: unknown): boolean =>
  member === undefined || isString(member) || (member instanceof Hole && member.text !== undefined);

const HAS_TYPE: Record<ConstantType, (constant: Constant) => boolean> = {
  data: (constant) => !hasHoles(constant),
  scalar: (constant) => typeof constant !== 'object' || constant === null,
  number: (constant) => typeof constant === 'number',
  string: isString,
  strings: (constant) => isList(constant) && constant.every(isString),
  member: (constant) => isString(constant) && !RESERVED_MEMBERS.includes(constant),
  template: () => true,
  entry: isMap,
  outcome: (constant) =>
    isMap(constant) &&
    rankOf(constant) >= 0 &&
    isText(constant.matched_rule) &&
    isText(constant.reason) &&
    !Object.hasOwn(constant, 'trace') &&
    !Object.hasOwn(constant, '__proto__'),
};

const RESERVED_MEMBERS = ['decision', 'matched_rule', 'reason', 'trace', '__proto__'];

/** One bit for each register of each file. */
type Registers = bigint;

/** What an operand stands for: a register, or something that has a weight. */
interface Meaning {
  readonly register?: Registers;
  readonly weight?: number;
  readonly isFilled?: boolean;
}

/** Jumps only go forward, so every way into an instruction is known by the time the walk reaches it. */
function verifyCode({ code, constants, classes, automata }: Image): void {
  const bounds: Partial<Record<Operand, number>> = {
    _: 1,
    automaton: automata.length,
    label: SYMBOLS,
    kinds: ANY_KIND + 1,
    measure: MEASURES.length,
    truth: 3,
    truths: 8,
  };
  /** An operand is examined once, however often it is used. */
  const meanings: Partial<Record<Operand, Meaning[]>> = {};
  /** The registers that are written on every path to this instruction, and on every jump so far to a later one. */
  let written: Registers | undefined = 0n;
  const writtenAt = new Map<number, Registers>();
  let weight = 0;
  let names = 0;
  let pc = 0;

  function reject(condition: Condition, detail: string): never {
    throw new InvalidProgram(condition, `instruction ${pc} ${detail}`);
  }

  function examine(type: Operand, value: number): Meaning {
    const file = REGISTER_FILES.indexOf(type.replace('=', '') as RegisterFile);
    if (value >= (bounds[type] ?? (file < 0 ? constants.length : REGISTERS_PER_FILE)))
      reject('operand', `has ${value} for an operand of type ${type}`);
    if (file >= 0) return { register: 1n << BigInt(REGISTER_FILES.length * value + file) };
    if (type === 'automaton') return { weight: weightOfAutomaton(automata[value]!, classes) };
    if (type in bounds) return {};
    const constant = constants[value]!;
    if (!HAS_TYPE[type as ConstantType](constant))
      reject('constant_type', `needs a constant of type ${type}`);
    return { weight: weightOfConstant(constant), isFilled: hasHoles(constant) };
  }

  /** Returns the register that the operand writes, if any. */
  function verifyOperand(type: Operand, value: number): Registers | undefined {
    if (type === 'target') return;
    const known = meanings[type] ?? [];
    const meaning = known[value] ?? examine(type, value);
    meanings[type] = known;
    known[value] = meaning;
    if (type[0] === '=') return meaning.register;
    if (meaning.weight) weight += meaning.weight + (meaning.isFilled ? names : 0);
    if (meaning.register && !(written! & meaning.register))
      reject('unwritten_register', `reads ${type}${value} too early`);
  }

  function reach(target: number): void {
    writtenAt.set(target, (writtenAt.get(target) ?? written!) & written!);
  }

  for (; pc < code.length; pc++) {
    const { op, a, b, c } = code[pc]!;
    if (writtenAt.has(pc)) {
      written = writtenAt.get(pc)! & (written ?? -1n);
      writtenAt.delete(pc);
    }
    if (written === undefined) reject('unreachable', 'cannot be reached');
    const types = OPERANDS[op] ?? reject('opcode', `has the unknown opcode ${op}`);
    const result = verifyOperand(types[0], a);
    verifyOperand(types[1], b);
    verifyOperand(types[2], c);
    if (result) written |= result;

    if (op === Op.unanswered) names++;
    weight += op === Op.bind_unanswered ? 1 + names : 1;
    if (weight > MAX_WEIGHT) reject('cost', 'makes the program too costly');

    if (op === Op.jump || op === Op.branch) {
      if (c <= pc || c >= code.length) reject('jump', `jumps to ${c}, which is not a later instruction`);
      reach(c);
    } else if (op === Op.select) {
      for (let entry = pc + 1; entry <= pc + (constants[b] as string[]).length; entry++) {
        if (code[entry]?.op !== Op.jump) reject('jump_table', 'lacks a jump for a case');
        reach(entry + 1);
      }
    }
    if (op === Op.jump || op === Op.decide) written = undefined;
  }
  if (written !== undefined || writtenAt.size > 0)
    throw new InvalidProgram('no_decision', 'the code can end without a decision');
}
