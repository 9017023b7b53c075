/** The conditions that a valid program meets, under the numbers that the specification gives them. */
export const CONDITIONS = {
  size: 1,
  header: 2,
  truncated: 3,
  integer: 4,
  text: 5,
  constant: 6,
  trailing_bytes: 7,
  info: 8,
  class: 9,
  automaton: 10,
  opcode: 11,
  operand: 12,
  constant_type: 13,
  unwritten_register: 14,
  jump: 15,
  jump_table: 16,
  unreachable: 17,
  no_decision: 18,
  cost: 19,
} as const;

export type Condition = keyof typeof CONDITIONS;

export class InvalidProgram extends Error {
  override readonly name = 'InvalidProgram';
  declare readonly condition: Condition;

  constructor(condition: Condition, detail: string) {
    super(`invalid program: ${detail} (V${CONDITIONS[condition]}, ${condition})`);
    this.condition = condition;
  }
}

/** Ends a run with a denial. It is not built as an `Error`, since capturing a stack costs more than a run. */
export class Unreadable {
  declare readonly message: string;

  constructor(message: string) {
    this.message = message;
  }
}

// The compiler puts patterns through the same primitives, and its callers expect an `Error`.
Object.setPrototypeOf(Unreadable.prototype, Error.prototype);
