import type { Cache } from './automata/cache.js';
import { type Labels, Matcher } from './automata/matcher.js';
import { contains } from './automata/ranges.js';
import { compareNumber, compareValue, known } from './comparisons.js';
import { fill, hasHoles, rankOf, type Template } from './constants.js';
import type { Image, Instruction } from './image.js';
import { byCodePoint, isList, type Json, type JsonObject } from './json.js';
import { REGISTERS_PER_FILE } from './limits.js';
import { Names } from './names.js';
import { Op, Truth } from './opcodes.js';
import { weekClock } from './primitives/clock.js';
import { MEASURES, type Measure } from './primitives/measures.js';
import { clip } from './primitives/text.js';
import type { Decision } from './program.js';
import { Field, kindOf, type Request } from './request.js';

// Runs share these registers, since a run reads only what it has written and plain JSON cannot interrupt one.
const NUMBERS = new Float64Array(REGISTERS_PER_FILE);
const MATCHES = new Array<Labels | undefined>(REGISTERS_PER_FILE).fill(undefined);
const TRUTHS = new Uint8Array(REGISTERS_PER_FILE);

type Members = Record<string, Json>;

/** An instruction that ran and, if it is a `load`, what it found. */
export type Step = readonly [instruction: Instruction, value: unknown];

/** Runs a verified image, an instruction at a time. This is what a program means. */
export class Machine {
  readonly image: Image;
  readonly #cache: Cache;
  // What operands stand for, by their index. Each is worked out when a run first needs it.
  readonly #fields: Field[] = [];
  readonly #matchers: Matcher[] = [];
  readonly #cases: Names<number>[] = [];
  readonly #clocks: Measure['of'][] = [];
  readonly #ranks: number[] = [];
  readonly #holes: boolean[] = [];

  constructor(image: Image, cache: Cache) {
    this.image = image;
    this.#cache = cache;
  }

  /** `steps` gathers the instructions that run. The casts hold because the verifier checked each operand's type. */
  run(request: Request, trace?: JsonObject[], steps?: Step[]): Decision {
    const { code, constants } = this.image;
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
          values[a] = this.field(b).read(request, c);
          break;
        case Op.constant:
          values[a] = constants[b];
          break;
        case Op.clip:
          values[a] = typeof values[b] === 'string' ? clip(values[b], constants[c] as number) : values[b];
          break;
        case Op.measure:
          NUMBERS[a] = MEASURES[c]!.of(values[b]);
          break;
        case Op.clock:
          this.#clocks[c] ??= weekClock(constants[c] as string);
          NUMBERS[a] = this.#clocks[c](values[b]);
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
          MATCHES[a] = this.matcher(c).scan(values[b]);
          break;
        case Op.scan_items:
          MATCHES[a] = this.matcher(c).scanItems(values[b]);
          break;

        case Op.hit: {
          const labels = MATCHES[b];
          TRUTHS[a] = labels === undefined ? Truth.unknown : known(contains(labels, c));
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
          TRUTHS[a] = compareNumber(op, NUMBERS[b]!, constants[c] as number);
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
          const number = typeof values[a] === 'string' ? this.cases(b).get(values[a]) : undefined;
          pc += number ? number - 1 : (constants[b] as string[]).length;
          break;
        }

        case Op.bind:
          bound = scalar(values[a]);
          break;
        case Op.bind_number:
          bound = scalar(NUMBERS[a]);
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
          members[constants[b] as string] = this.#filled(c, bound);
          break;
        case Op.push:
          members ??= { decision: null };
          append(members, constants[b] as string, this.#filled(c, bound));
          break;
        case Op.trace:
          trace?.push(this.#filled(b, bound) as JsonObject);
          break;
        case Op.rule:
        case Op.decide:
          this.#ranks[b] ??= rankOf(constants[b] as Template);
          if (this.#ranks[b] > rank) {
            rank = this.#ranks[b];
            outcome = this.#filled(b, bound);
          }
          if (op === Op.decide) return (members ? Object.assign(members, outcome) : outcome) as Decision;
      }
      steps?.push([instruction, values[a]]);
    }
  }

  field(index: number): Field {
    this.#fields[index] ??= new Field(this.image.constants[index] as string[]);
    return this.#fields[index];
  }

  matcher(index: number): Matcher {
    this.#matchers[index] ??= new Matcher(this.image.automata[index]!, this.image.classes, this.#cache);
    return this.#matchers[index];
  }

  cases(index: number): Names<number> {
    this.#cases[index] ??= numbersOf(this.image.constants[index] as string[]);
    return this.#cases[index];
  }

  #filled(index: number, bound: Json): Json {
    const constant = this.image.constants[index]!;
    this.#holes[index] ??= hasHoles(constant);
    return this.#holes[index] ? fill(constant, bound) : (constant as Json);
  }
}

const NONE: Json = Object.freeze([]);

/** Cases are numbered from 1. */
function numbersOf(cases: readonly string[]): Names<number> {
  const numbers = new Names<number>();
  // Backwards, so that the first of two equal cases is the one that is found.
  for (let at = cases.length - 1; at >= 0; at--) numbers.set(cases[at]!, at + 1);
  return numbers;
}

/** Only finite scalars pass from a request into a decision, so a decision is always plain JSON. */
function scalar(value: unknown): Json {
  return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value)
    ? (value as Json)
    : null;
}

function append(members: Members, name: string, item: Json): void {
  const list = members[name];
  if (!isList(list) || list.length === 0) members[name] = [item];
  else if (Object.isFrozen(list)) members[name] = [...list, item];
  else list.push(item);
}
