import { expect, it } from 'vitest';
import { batched } from './batch.js';

it('does the first item alone and the rest of its turn together, each with its own result', async () => {
  const batches = [];
  const double = batched((items) => batches.push(items) && items.map((item) => 2 * item));
  await double(0);
  expect(await Promise.all([1, 2, 3, 4].map(double))).toEqual([2, 4, 6, 8]);
  expect(await double(5)).toBe(10);
  expect(batches).toEqual([[0], [1], [2, 3, 4], [5]]);
});

it('fails a whole batch, and goes on', async () => {
  const check = batched((items) => items.map((item) => item.length));
  await check('');
  const outcomes = await Promise.allSettled(['a', 'b', null].map(check));
  expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'rejected']);
  expect(await check('abc')).toBe(3);
});
