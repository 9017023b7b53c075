import { isObject } from '../../vm/json.js';
import type { Document, Path } from '../documents/document.js';
import type { Place } from '../documents/problems.js';

/** Where a rule path is written, in the nearest document that has the block, state or profile that it lies in. */
export function locate(documents: readonly Document[], matchedRule: string): Place | undefined {
  const rule = matchedRule === 'detection' ? 'extensions.detection' : matchedRule;
  const unitDepth = /^extensions\.\w+\.(profiles|states)\./.test(rule) ? 4 : 2;
  for (const document of documents) {
    const path = follow(document.value, `.${rule}`);
    if (path.length >= unitDepth) return document.placeOf(path);
  }
  return undefined;
}

/** As much of a rule path as `value` has. Names may hold dots, so the value says where each step ends. */
function follow(value: unknown, rest: string): Path {
  const steps: [spelling: string, key: string | number, inner: unknown][] = Array.isArray(value)
    ? value.map((item, index) => [isObject(item) ? `.${item.name ?? item.id}` : `[${index}]`, index, item])
    : Object.entries(isObject(value) ? value : {}).map(([key, inner]) => [`.${key}`, key, inner]);
  const [step] = steps
    .filter(([spelling]) => rest.startsWith(spelling) && /^[.[]?$/.test(rest.charAt(spelling.length)))
    .sort(([left], [right]) => right.length - left.length);
  return step ? [step[1], ...follow(step[2], rest.slice(step[0].length))] : [];
}
