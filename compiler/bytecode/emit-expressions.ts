import type { Constant } from '../../vm/constants.js';
import type { Image } from '../../vm/image.js';
import { MAX_PROGRAM_BYTES } from '../../vm/limits.js';
import {
  INSTRUCTION_BYTES,
  isConstantType,
  isRegisterFile,
  OPERANDS,
  Op,
  type RegisterFile,
} from '../../vm/opcodes.js';
import { FORMS } from '../../vm/primitives/forms.js';
import type { Condition, Expression, Match, Operation, Variable } from '../ir/expressions.js';
import { oncePer } from '../once-per.js';
import { buildAutomaton } from '../patterns/automaton.js';
import { patternKey } from '../patterns/keys.js';
import type { Pattern } from '../patterns/pattern.js';
import { FIRST_VARIABLE, Registers } from './registers.js';
import { Table, type Tables } from './tables.js';

/** An instruction whose target or automaton may be filled in later. */
export interface Draft {
  op: Op;
  a: number;
  b: number;
  c: number;
}

/** A scan gathers the patterns of every test that reads its result. Each list of patterns is one label. */
interface Scan {
  readonly form: number;
  readonly labels: Table<readonly Pattern[]>;
}

const listKey = oncePer((patterns: readonly Pattern[]): string => `[${patterns.map(patternKey)}]`);

/** Emits expressions, reusing each value, number and scan for as long as a register is sure to hold it. */
export class ExpressionEmitter {
  protected readonly code: Draft[] = [];
  private readonly tables: Tables;
  private readonly files = {
    v: new Registers(),
    n: new Registers(),
    m: new Registers<Scan>(),
    t: new Registers(),
  };
  private readonly scans = new Map<Draft, Scan>();
  private scope = 0;

  constructor(tables: Tables) {
    this.tables = tables;
  }

  /** Appends an instruction. Where the opcode takes a constant, the operand is the constant itself. */
  add(op: Op, a = 0, b: Constant = 0, c: Constant = 0): Draft {
    this.assertRoom();
    const operand = (value: Constant, at: 1 | 2): number =>
      isConstantType(OPERANDS[op][at]) ? this.tables.constant(value) : (value as number);
    const draft = { op, a, b: operand(b, 1), c: operand(c, 2) };
    this.code.push(draft);
    return draft;
  }

  finish(): Image {
    // Branches often scan for the same patterns, and building an automaton is the slow part of compiling.
    const built = new Map<string, number>();
    for (const [draft, { form, labels }] of this.scans) {
      const key = `${form} ${labels.keys()}`;
      draft.c = built.get(key) ?? this.tables.automaton(form, buildAutomaton(labels.items));
      built.set(key, draft.c);
      this.assertRoom();
    }
    return this.tables.image(this.code);
  }

  /** Memory would run out long before the finished program could be measured. */
  private assertRoom(): void {
    if (this.code.length * INSTRUCTION_BYTES + this.tables.stateBytes > MAX_PROGRAM_BYTES)
      throw new Error('the program would be larger than the limit of 16 MiB');
  }

  /** Runs `body` for code that not every path executes. */
  protected scoped(body: () => void): void {
    this.scope++;
    body();
    for (const file of Object.values(this.files)) file.leave(this.scope);
    this.scope--;
  }

  /** Returns the register that holds the result. Truths use the registers from `depth` up as a stack. */
  protected evaluate(expression: Expression, depth = 0): number {
    if ('variable' in expression) return this.files[expression.file].variable(expression.variable);
    if (expression.file === 't') return this.test(expression, depth, depth);
    const file = this.files[expression.file];
    const key = JSON.stringify(expression);
    const held = !readsVariable(expression) && file.find(key);
    return held ? held.register : this.operation(expression, () => file.claim(key, this.scope, undefined), 0);
  }

  protected assign(variable: Variable<RegisterFile>, value: Expression): void {
    const register = this.files[variable.file].variable(variable.variable);
    if ('variable' in value) throw new Error('a variable cannot be assigned from another');
    if (value.file === 't') this.test(value, register, 0);
    else this.operation(value, () => register, 0);
  }

  private test(condition: Exclude<Condition, Variable<'t'>>, register: number, depth: number): number {
    if (depth >= FIRST_VARIABLE) throw new Error('a condition is too large for the registers');
    if ('op' in condition) return this.operation(condition, () => register, depth);
    const { register: result, note: scan } = this.scan(condition);
    const label = scan.labels.indexOf(condition.patterns, listKey(condition.patterns));
    return this.add(Op.hit, register, result, label).a;
  }

  private operation({ op, b, c }: Operation<RegisterFile>, register: () => number, depth: number): number {
    const [, typeOfB, typeOfC] = OPERANDS[op];
    const left = isRegisterFile(typeOfB) ? this.evaluate(b as Expression, depth) : (b as Constant);
    const right = isRegisterFile(typeOfC) ? this.evaluate(c as Expression, depth + 1) : (c as Constant);
    return this.add(op, register(), left, right).a;
  }

  private scan({ scan: op, subject, form }: Match): { register: number; note: Scan } {
    const key = JSON.stringify([op, form, subject]);
    const held = !readsVariable(subject) && this.files.m.find(key);
    if (held) return held;
    const note = {
      form: FORMS.findIndex(({ name }) => name === form),
      labels: new Table<readonly Pattern[]>(),
    };
    const text = this.evaluate(subject);
    const register = this.files.m.claim(key, this.scope, note);
    this.scans.set(this.add(op, register, text), note);
    return { register, note };
  }
}

/** Such a result may be out of date, so it is never reused. */
function readsVariable(expression: Expression): boolean {
  if (!('op' in expression)) return 'variable' in expression;
  const [, typeOfB, typeOfC] = OPERANDS[expression.op];
  return (
    (isRegisterFile(typeOfB) && readsVariable(expression.b as Expression)) ||
    (isRegisterFile(typeOfC) && readsVariable(expression.c as Expression))
  );
}
