/*
 * An instruction is eight bytes: the opcode, then up to three little-endian operands.
 *
 *   | op: 8 | a: 8 | b: 24 | c: 24 |
 */
export const INSTRUCTION_BYTES = 8;

export enum Op {
  load,
  constant,
  clip,
  measure,
  clock,
  number,
  add,
  min,
  divide,
  scan,
  scan_items,
  hit,
  kind,
  equals,
  has,
  lt,
  le,
  gt,
  ge,
  truth,
  not,
  and,
  or,
  is,
  jump,
  branch,
  select,
  bind,
  bind_number,
  bind_unanswered,
  unanswered,
  put,
  push,
  trace,
  rule,
  decide,
}

/** Ordered so that `and` is the minimum and `or` the maximum. */
export enum Truth {
  false,
  unknown,
  true,
}

/** Values, numbers (NaN is unknown), matched labels, truths. */
export const REGISTER_FILES = ['v', 'n', 'm', 't'] as const;
export type RegisterFile = (typeof REGISTER_FILES)[number];

/** What an operand needs of the constant that it indexes. */
const CONSTANT_TYPES = [
  'data',
  'scalar',
  'number',
  'string',
  'strings',
  'member',
  'template',
  'entry',
  'outcome',
] as const;
export type ConstantType = (typeof CONSTANT_TYPES)[number];

/** `=v` is a register that is written, `v` one that is read. `_` is unused, and zero. */
export type Operand =
  | '_'
  | `=${RegisterFile}`
  | RegisterFile
  | ConstantType
  | 'automaton'
  | 'label'
  | 'kinds'
  | 'measure'
  | 'truth'
  | 'truths'
  | 'target';

export const isRegisterFile = (operand: Operand): operand is RegisterFile =>
  REGISTER_FILES.includes(operand as RegisterFile);
export const isConstantType = (operand: Operand): operand is ConstantType =>
  CONSTANT_TYPES.includes(operand as ConstantType);

const SIGNATURES: Record<Op, `${Operand} ${Operand} ${Operand}`> = {
  [Op.load]: '=v strings kinds', //    a = the request at path b; deny unless its kind is in c
  [Op.constant]: '=v scalar _', //     a = b
  [Op.clip]: '=v v number', //         a = b, a string cut to c bytes of UTF-8
  [Op.measure]: '=n v measure', //     a = measure c of b
  [Op.clock]: '=n v string', //        a = the minute of the week at time b in zone c
  [Op.number]: '=n number _', //       a = b
  [Op.add]: '=n n number', //          a = b + c
  [Op.min]: '=n n number', //          a = min(b, c)
  [Op.divide]: '=n n n', //            a = b / c
  [Op.scan]: '=m v automaton', //      a = the labels that c finds in the string b
  [Op.scan_items]: '=m v automaton', // a = the labels that c finds in the strings of the list b
  [Op.hit]: '=t m label', //           a = b holds c; unknown if b scanned the wrong kind
  [Op.kind]: '=t v kinds', //          a = the kind of b is in c
  [Op.equals]: '=t v data', //         a = b equals c; unknown if their kinds differ
  [Op.has]: '=t v data', //            a = an item of b equals c; unknown unless b is a list
  [Op.lt]: '=t n number', //           a = b < c
  [Op.le]: '=t n number', //           a = b <= c
  [Op.gt]: '=t n number', //           a = b > c
  [Op.ge]: '=t n number', //           a = b >= c
  [Op.truth]: '=t truth _', //         a = b
  [Op.not]: '=t t _', //               a = not b
  [Op.and]: '=t t t', //               a = b and c
  [Op.or]: '=t t t', //                a = b or c
  [Op.is]: '=t t truths', //           a = b is one of c
  [Op.jump]: '_ _ target', //          go to c
  [Op.branch]: 't truths target', //   go to c if a is one of b
  [Op.select]: 'v strings _', //       a jump follows for each of b: take the one for a, or none
  [Op.bind]: 'v _ _', //               holes stand for a, if it is a scalar
  [Op.bind_number]: 'n _ _', //        holes stand for a
  [Op.bind_unanswered]: '_ _ _', //    holes stand for the sorted list of unanswered names
  [Op.unanswered]: '_ string _', //    b is an unanswered name
  [Op.put]: '_ member template', //    decision[b] = c
  [Op.push]: '_ member template', //   append c to decision[b]
  [Op.trace]: '_ entry _', //          append b to the trace
  [Op.rule]: '_ outcome _', //         b is the outcome, if it outranks the one so far
  [Op.decide]: '_ outcome _', //       as `rule`, then stop
};

/** The types of `a`, `b` and `c`, by opcode. */
export const OPERANDS = Object.values(SIGNATURES).map((types) => types.split(' ')) as unknown as Record<
  Op,
  readonly [a: Operand, b: Operand, c: Operand]
>;
