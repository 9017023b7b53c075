import { isObject } from '../vm/json.js';
import type { Path } from './documents/document.js';
import { oncePer } from './once-per.js';

/** As much of a rule's path as `value` has. */
export const writtenPart = (value: unknown, rule: string): Path => follow(value, `.${rule}`);

type Step = readonly [key: string | number, inner: unknown];

/** The ways into a list or mapping, by how a rule's path spells them. Of equal spellings, the first counts. */
const stepsInto = oncePer((value: object): Map<string, Step> => {
  const steps = Array.isArray(value)
    ? value.map((item, at): [string, Step] => [
        isObject(item) ? `.${item.name ?? item.id}` : `[${at}]`,
        [at, item],
      ])
    : Object.entries(value).map((step): [string, Step] => [`.${step[0]}`, step]);
  return new Map(steps.reverse());
});

/** Names may hold dots, so the value says where each step ends: as late as it can. */
function follow(value: unknown, rest: string): Path {
  if (typeof value !== 'object' || value === null) return [];
  for (const { index: end } of [...rest.matchAll(/[.[]|$/g)].reverse()) {
    const step = stepsInto(value).get(rest.slice(0, end));
    if (step) return [step[0], ...follow(step[1], rest.slice(end))];
  }
  return [];
}
