import { canonicalJson } from '../vm/json.js';
import type { Document } from './documents/document.js';
import type { Place } from './documents/problems.js';
import type { Policy } from './format.js';
import { hashOf } from './hash.js';
import { writtenPart } from './rule-path.js';

/**
 * A policy whose hash is that of its resolved document. `resolve` is given a run of the chain, bases first.
 * What is lowered is read back from the canonical text, so that one hash gives one program.
 */
export function resolvedPolicy<Resolved>(
  documents: readonly Document[],
  resolve: (documents: readonly Document[]) => Resolved,
): Omit<Policy<Resolved>, 'info'> {
  const merged = documents.map((_, at) => canonicalJson(resolve(documents.slice(0, at + 1))));
  const chain = documents.map((document, at) => {
    const { source } = document;
    const canonical = at === 0 ? merged[0]! : canonicalJson(resolve([document]));
    const hashes = { contentHash: hashOf(merged[at]!), ownHash: hashOf(canonical) };
    return { source, canonical, hop: { source: source.name, file: source.file, ...hashes, pinned: false } };
  });
  const canonical = merged.at(-1)!;
  return { resolved: JSON.parse(canonical), canonical, chain, locate: (rule) => locate(documents, rule) };
}

/** The place in the document that has the most of a rule's path; of equals, the nearest to the leaf. */
function locate(documents: readonly Document[], matchedRule: string): Place | undefined {
  const rule = matchedRule.replace(/^extensions\./, '');
  const { document, path } = documents
    .map((each) => ({ document: each, path: writtenPart(each.value, rule) }))
    .reduce((best, next) => (next.path.length >= best.path.length ? next : best));
  return path.length > 0 ? document.placeOf(path) : undefined;
}
