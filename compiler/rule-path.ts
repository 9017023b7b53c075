import { isObject } from '../vm/json.js';
import type { Path } from './documents/document.js';

/** As much of a rule's path as `value` has. */
export const writtenPart = (value: unknown, rule: string): Path => follow(value, `.${rule}`);

/** Names may hold dots, so the value says where each step ends. */
function follow(value: unknown, rest: string): Path {
  const steps: [spelling: string, key: string | number, inner: unknown][] = Array.isArray(value)
    ? value.map((item, index) => [isObject(item) ? `.${item.name ?? item.id}` : `[${index}]`, index, item])
    : Object.entries(isObject(value) ? value : {}).map(([key, inner]) => [`.${key}`, key, inner]);
  const [step] = steps
    .filter(([spelling]) => rest.startsWith(spelling) && /^[.[]?$/.test(rest.charAt(spelling.length)))
    .sort(([left], [right]) => right.length - left.length);
  return step ? [step[1], ...follow(step[2], rest.slice(step[0].length))] : [];
}
