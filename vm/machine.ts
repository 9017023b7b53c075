import type { Cache } from './automata/cache.js';
import { type Labels, Matcher } from './automata/matcher.js';
import { contains } from './automata/ranges.js';
import { compareNumber, compareValue, known, orderOf } from './comparisons.js';
import { fill, hasHoles, rankOf, type Template } from './constants.js';
import { Unreadable } from './errors.js';
import type { Image, Instruction } from './image.js';
import { byCodePoint, isList, isString, type Json, type JsonObject } from './json.js';
import { REGISTERS_PER_FILE } from './limits.js';
import { Names } from './names.js';
import { Op, Truth } from './opcodes.js';
import { weekClock } from './primitives/clock.js';
import { MEASURES } from './primitives/measures.js';
import { clip } from './primitives/text.js';
import type { Decision } from './program.js';
import { Field, kindOf, type Request } from './request.js';

// Runs share these registers, since a run reads only what it has written and plain JSON cannot interrupt one.
const NUMBERS = new Float64Array(REGISTERS_PER_FILE);
const MATCHES = new Array<Labels | undefined>(REGISTERS_PER_FILE).fill(undefined);
const TRUTHS = new Uint8Array(REGISTERS_PER_FILE);
let runsStarted = 0;

const NONE: Json = Object.freeze([]);

/** A field is held as a value or a number. The opcodes that touch neither come after the tests, and after the binds. */
const mayTouchField = (op: Op): boolean => op <= Op.ge || (op >= Op.select && op <= Op.bind_number);

type Members = Record<string, Json>;

/** An instruction that ran and, if it is a `load`, what it found. */
export interface Step {
  readonly instruction: Instruction;
  readonly loaded: unknown;
}

/** What the decision tree learns from a run. */
export interface Notes {
  /** The instructions that could touch a field. */
  readonly steps: Step[];
  /** Where it made each output, and what it bound. Runs that agree on these decide alike. */
  readonly outputs: Json[];
}

/** Runs a verified image, an instruction at a time. This is what a program means. */
export interface Machine {
  readonly constants: Image['constants'];
  run(request: Request, trace?: JsonObject[], notes?: Notes): Decision;
  // What an operand stands for.
  fieldAt(constant: number): Field;
  casesAt(constant: number): Names;
  matcherAt(automaton: number): Matcher;
}

/** A hook runs little of its program, so what an operand stands for is worked out when it is first needed. */
function lazily<Item>(make: (index: number) => Item): (index: number) => Item {
  const made: Item[] = [];
  return (index) => {
    made[index] ??= make(index);
    return made[index];
  };
}

/** The casts hold because the verifier checked each operand's type. */
export function machineFor({ code, constants, classes, automata }: Image, cache: Cache): Machine {
  const fieldAt = lazily((index) => new Field(constants[index] as string[]));
  const casesAt = lazily((index) => numbersOf(constants[index] as string[]));
  const matcherAt = lazily((index) => new Matcher(automata[index]!, classes, cache));
  const clockAt = lazily((index) => weekClock(constants[index] as string));
  const rankAt = lazily((index) => rankOf(constants[index] as Template));
  const hasHolesAt = lazily((index) => hasHoles(constants[index]!));

  const filled = (index: number, bound: Json): Json =>
    hasHolesAt(index) ? fill(constants[index]!, bound) : (constants[index] as Json);

  function run(request: Request, trace?: JsonObject[], notes?: Notes): Decision {
    const thisRun = ++runsStarted;
    // Values point into the request, so they must not outlive the run.
    const values = new Array<unknown>(16);
    let outcome: Json = null;
    let rank = -1;
    let members: Members | undefined;
    let unanswered: Set<string> | undefined;
    let bound: Json = null;

    for (let pc = 0; ; ) {
      const instruction = code[pc++]!;
      const { op, a, b, c } = instruction;
      switch (op) {
        case Op.load:
          values[a] = fieldAt(b).readIn(request, c);
          break;
        case Op.constant:
          values[a] = constants[b];
          break;
        case Op.clip:
          values[a] = isString(values[b]) ? clip(values[b], constants[c] as number) : values[b];
          break;
        case Op.measure:
          NUMBERS[a] = MEASURES[c]!.of(values[b]);
          break;
        case Op.clock:
          NUMBERS[a] = clockAt(c)(values[b]);
          break;
        case Op.number:
          NUMBERS[a] = constants[b] as number;
          break;
        case Op.add:
          NUMBERS[a] = NUMBERS[b]! + (constants[c] as number);
          break;
        case Op.min:
          NUMBERS[a] = Math.min(NUMBERS[b]!, constants[c] as number);
          break;
        case Op.divide:
          NUMBERS[a] = NUMBERS[b]! / NUMBERS[c]!;
          break;
        case Op.scan:
          MATCHES[a] = matcherAt(c).scan(values[b]);
          break;
        case Op.scan_items:
          MATCHES[a] = matcherAt(c).scanItems(values[b]);
          break;

        case Op.hit: {
          const labels = MATCHES[b];
          TRUTHS[a] = labels ? known(contains(labels, c)) : Truth.unknown;
          break;
        }
        case Op.kind:
          TRUTHS[a] = known((kindOf(values[b]) & c) !== 0);
          break;
        case Op.equals:
        case Op.has:
          TRUTHS[a] = compareValue(op, values[b], constants[c] as Json);
          break;
        case Op.lt:
        case Op.le:
        case Op.gt:
        case Op.ge:
          TRUTHS[a] = compareNumber(op, orderOf(NUMBERS[b]!, constants[c] as number));
          break;
        case Op.truth:
          TRUTHS[a] = b;
          break;
        case Op.not:
          TRUTHS[a] = Truth.true - TRUTHS[b]!;
          break;
        case Op.and:
          TRUTHS[a] = Math.min(TRUTHS[b]!, TRUTHS[c]!);
          break;
        case Op.or:
          TRUTHS[a] = Math.max(TRUTHS[b]!, TRUTHS[c]!);
          break;
        case Op.is:
          TRUTHS[a] = known((c & (1 << TRUTHS[b]!)) !== 0);
          break;

        case Op.jump:
          pc = c;
          break;
        case Op.branch:
          if (b & (1 << TRUTHS[a]!)) pc = c;
          break;
        case Op.select: {
          const found = isString(values[a]) ? casesAt(b).numberOf(values[a]) : -1;
          pc += found < 0 ? (constants[b] as string[]).length : found;
          break;
        }

        case Op.bind:
          bound = scalar(values[a]);
          // It may be long text, so a number that no other run has stands in for it.
          notes?.outputs.push(thisRun);
          break;
        case Op.bind_number:
          bound = scalar(NUMBERS[a]);
          notes?.outputs.push(bound);
          break;
        case Op.bind_unanswered:
          bound = unanswered ? Object.freeze([...unanswered].sort(byCodePoint)) : NONE;
          break;
        case Op.unanswered:
          unanswered ??= new Set();
          unanswered.add(constants[b] as string);
          break;
        case Op.put:
          members ??= { decision: null };
          members[constants[b] as string] = filled(c, bound);
          break;
        case Op.push:
          members ??= { decision: null };
          append(members, constants[b] as string, filled(c, bound));
          break;
        case Op.trace:
          trace?.push(filled(b, bound) as JsonObject);
          break;
        case Op.rule:
        case Op.decide:
          if (rankAt(b) > rank) {
            rank = rankAt(b);
            outcome = filled(b, bound);
          }
          if (op === Op.rule) break;
          notes?.outputs.push(pc);
          if (runsStarted !== thisRun) throw new Unreadable('a getter ran a program');
          return (members ? Object.assign(members, outcome) : outcome) as Decision;
      }
      if (!notes) continue;
      if (mayTouchField(op)) notes.steps.push({ instruction, loaded: op === Op.load && values[a] });
      if (op >= Op.bind) notes.outputs.push(pc);
    }
  }

  return { constants, run, fieldAt, casesAt, matcherAt };
}

function numbersOf(cases: readonly string[]): Names {
  const numbers = new Names();
  // Backwards, so that the first of equal cases is found.
  for (let at = cases.length; at--; ) numbers.remember(cases[at]!, at);
  return numbers;
}

/** Only finite scalars pass from a request into a decision, so a decision is always plain JSON. */
const scalar = (value: unknown): Json =>
  isString(value) || typeof value === 'boolean' || Number.isFinite(value) ? (value as Json) : null;

function append(members: Members, name: string, item: Json): void {
  const list = members[name];
  if (!isList(list) || list.length === 0) members[name] = [item];
  else if (Object.isFrozen(list)) members[name] = [...list, item];
  else list.push(item);
}
