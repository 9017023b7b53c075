import type { Ranges } from '../../vm/automata/ranges.js';
import { type Constant, Hole } from '../../vm/constants.js';
import type { Automaton, Image, Instruction } from '../../vm/image.js';
import type { DraftState } from '../patterns/automaton.js';
import { setKey } from '../patterns/keys.js';

/** Numbers items in the order of their first use. Equal items share an index. */
export class Table<Item> {
  readonly items: Item[] = [];
  private readonly indices = new Map<string, number>();

  indexOf(item: Item, key = JSON.stringify(item)): number {
    return this.indices.get(key) ?? this.indices.set(key, this.items.push(item) - 1).get(key)!;
  }

  keys(): string[] {
    return [...this.indices.keys()];
  }
}

/** A lone surrogate is in no document, so no data can have the key of a hole. */
const markHoles = (_: string, value: unknown): unknown =>
  value instanceof Hole ? { '\ud800': value.text ?? 0 } : value;

/** The side tables of a program under construction. */
export class Tables {
  /** The least that the automata's states will take in the file. */
  stateBytes = 0;
  private readonly constants = new Table<Constant>();
  private readonly classes = new Table<Ranges>();
  private readonly automata = new Table<Automaton>();

  constructor(info: Constant) {
    this.constant(info);
  }

  constant(value: Constant): number {
    return this.constants.indexOf(value, JSON.stringify(value, markHoles));
  }

  automaton(form: number, drafts: readonly DraftState[]): number {
    const states = drafts.map(({ kind, a, b }) => ({
      kind,
      a: typeof a === 'number' ? a : this.classes.indexOf(a, setKey(a)),
      b,
    }));
    const known = this.automata.items.length;
    const index = this.automata.indexOf({ form, states });
    if (index === known) for (const { b } of states) this.stateBytes += b < 2 ** 7 ? 3 : b < 2 ** 14 ? 4 : 5;
    return index;
  }

  image(code: readonly Instruction[]): Image {
    return {
      constants: this.constants.items,
      classes: this.classes.items,
      automata: this.automata.items,
      code,
    };
  }
}
