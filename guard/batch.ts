import { setImmediate } from 'node:timers';

/**
 * Gives `work` the first item of a turn of the event loop at once, and the others together at its end. A lone call
 * then waits for nothing, and a crowd shares what `work` pays for a lock or a flush. If it throws, they all fail.
 */
export function batched<Item, Result>(work: (items: Item[]) => Result[]): (item: Item) => Promise<Result> {
  let others: Item[] | undefined;
  let count = 0;
  let results: Promise<Result[]>;

  function endTurn(): Result[] {
    const items = others!;
    others = undefined;
    return items.length > 0 ? work(items) : [];
  }

  return async (item) => {
    if (others) {
      const at = others.push(item) - 1;
      return (await results)[at]!;
    }
    // A hook exits after one item, and its first timer would cost it half a millisecond.
    if (++count > 1) {
      others = [];
      results = new Promise(setImmediate).then(endTurn);
    }
    return work([item])[0]!;
  };
}
