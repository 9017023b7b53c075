import { show } from './holes.js';
import { LIMITS, LimitError } from './limits.js';
import type { Effect, Surface, Verb } from './types.js';

const MAX_EXAMPLES = 20;
/** Up to this many, looking through them all is quicker than keeping an index. */
const FEW = 24;

/** An effect with nothing special about it. All have these fields in this order, which makes them several times faster to read. */
export function plainEffect(verb: Verb, object: string, surface: Surface, tags: string[] = []): Effect {
  return {
    verb,
    object,
    surface,
    sensitivity: 0,
    reversible: true,
    in_workspace: null,
    blast: 1,
    external: false,
    resolved: true,
    tags,
    spelled: undefined,
    content: undefined,
    patch: undefined,
    url: undefined,
    port: undefined,
    argv: undefined,
  };
}

const sameTags = (left: string[], right: string[]): boolean =>
  left.length === right.length && left.every((tag, at) => tag === right[at]);

const hasText = ({ content, patch }: Effect): boolean => (content ?? patch) !== undefined;
const keyOf = ({ spelled, url, object }: Effect): string => spelled ?? url ?? object;

const isRepeat = (effect: Effect, earlier: Effect): boolean =>
  effect.verb === earlier.verb &&
  effect.object === earlier.object &&
  keyOf(effect) === keyOf(earlier) &&
  !hasText(earlier) &&
  effect.reversible === earlier.reversible &&
  effect.sensitivity === earlier.sensitivity &&
  effect.blast === earlier.blast &&
  effect.port === earlier.port &&
  sameTags(effect.tags, earlier.tags);

/** The effects of one call, in order and without repeats. Objects are given with their holes. */
export class Effects {
  readonly all: Effect[] = [];
  readonly unresolved: Effect[] = [];
  /** Where those on each path, address or command stand. */
  #positions?: Map<string, number[]>;
  #indexed = 0;

  keep(effect: Effect): void {
    if (this.all.length > LIMITS.effects) throw new LimitError(`more than ${LIMITS.effects} effects`);
    effect.object = show(effect.object);
    const repeated = hasText(effect) ? -1 : this.#positionOf(effect);
    if (repeated >= 0) this.all[repeated] = effect;
    else this.all.push(effect);
  }

  keepUnresolved(what: string, tags: string[], surface: Surface): void {
    const object = show(what);
    // A person needs no more than a few examples of each kind.
    const isCovered =
      this.unresolved.length < MAX_EXAMPLES
        ? this.unresolved.some((earlier) => earlier.object === object)
        : this.unresolved.some((earlier, at) => at >= MAX_EXAMPLES && sameTags(earlier.tags, tags));
    if (isCovered) return;
    const effect = {
      object,
      surface,
      sensitivity: 0,
      in_workspace: null,
      blast: 1,
      external: false,
      resolved: false,
      tags,
    };
    this.unresolved.push(effect);
    this.all.push(effect);
  }

  #positionOf(effect: Effect): number {
    const { all } = this;
    if (all.length < FEW) return all.findIndex((earlier) => isRepeat(effect, earlier));
    this.#positions ??= new Map();
    for (; this.#indexed < all.length; this.#indexed++) {
      const key = keyOf(all[this.#indexed]!);
      const positions = this.#positions.get(key);
      if (positions) positions.push(this.#indexed);
      else this.#positions.set(key, [this.#indexed]);
    }
    return this.#positions.get(keyOf(effect))?.find((at) => isRepeat(effect, all[at]!)) ?? -1;
  }
}
