import { expect, it } from 'vitest';
import { Content } from './content.js';
import { Prover } from './prover.js';

it('adds up more updates than the stack has room for', () => {
  const { diagrams } = new Prover();
  const addOne = diagrams.leaf(({ constant }) => sums[constant + 1]);
  const sums = Array.from({ length: 20_001 }, (_, constant) => ({ constant }));
  let score = new Content(diagrams, diagrams.leaf(sums[0]));
  for (let rule = 0; rule < 20_000; rule++) score = score.updated(addOne, true);
  expect(score.upTo(5).value).toEqual({ constant: 6 });
  expect(score.diagram.value).toEqual({ constant: 20_000 });
});
