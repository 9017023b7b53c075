import type { Document } from '../documents/document.js';
import type { Place } from '../documents/problems.js';
import { writtenPart } from '../rule-path.js';

/** Where a rule path is written, in the nearest document that has the block, state or profile that it lies in. */
export function locate(documents: readonly Document[], matchedRule: string): Place | undefined {
  const rule = matchedRule === 'detection' ? 'extensions.detection' : matchedRule;
  const unitDepth = /^extensions\.\w+\.(profiles|states)\./.test(rule) ? 4 : 2;
  for (const document of documents) {
    const path = writtenPart(document.value, rule);
    if (path.length >= unitDepth) return document.placeOf(path);
  }
  return undefined;
}
