import { setImmediate } from 'node:timers';

/**
 * Gives `work` all the items that come in one turn of the event loop, so that they share what it pays for a lock
 * or a flush. If it throws, they all fail.
 */
export function batched<Item, Result>(work: (items: Item[]) => Result[]): (item: Item) => Promise<Result> {
  const waiting: Item[] = [];
  let results: Promise<Result[]>;
  return async (item) => {
    const at = waiting.push(item) - 1;
    if (at === 0) results = new Promise(setImmediate).then(() => work(waiting.splice(0)));
    return (await results)[at]!;
  };
}
