import * as v from 'valibot';
import { isObject } from '../../vm/json.js';
import { builtinName } from '../builtins.js';
import type { Dialect } from '../documents/dialects.js';
import type { Document } from '../documents/document.js';
import { check } from '../documents/schema.js';
import { followExtends } from '../extends.js';
import type { CompileOptions, Policy } from '../format.js';
import { hashOf } from '../hash.js';
import { checkStateNames } from '../posture-states.js';
import { canonicalForm } from './canonical.js';
import { merge } from './merge.js';
import { hushspecSchema, type Written } from './schema.js';
import { extensions } from './schema-extensions.js';

export const HUSHSPEC_DIALECT: Dialect = { aliases: false, numbers: 'safe' };

export interface Resolution {
  /** The merged document, with no defaults filled in. */
  readonly merged: Written;
  readonly canonical: string;
  readonly chain: NonNullable<Policy['chain']>;
  /** The documents whose content counts, from the leaf back. */
  readonly documents: readonly Document[];
}

const written = (document: Document): Written => document.value as unknown as Written;

export function resolve(leaf: Document, options: CompileOptions): Resolution {
  const documents = followExtends(
    leaf,
    { dialect: HUSHSPEC_DIALECT, key: 'extends', baseOf, builtinName },
    options,
  );
  let merged: Written | undefined;
  let canonical = '';
  const chain = documents.map((document, at) => {
    const { source } = document;
    const own = canonicalForm(written(document));
    const ownHash = hashOf(own);
    const child = documents[at + 1];
    const pin = child && splitReference(child).pin;
    if (pin && pin !== ownHash) {
      child.refuse(['extends'], `the pin does not match: ${source.name} has the hash ${ownHash}`, {
        code: 'digest_mismatch',
      });
    }
    merged = merge(merged, written(document));
    canonical = at === 0 ? own : canonicalForm(merged);
    const contentHash = at === 0 ? ownHash : hashOf(canonical);
    return {
      source,
      canonical: own,
      hop: { source: source.name, file: source.file, contentHash, ownHash, pinned: Boolean(pin) },
    };
  });
  if (documents.length > 1) checkStates(leaf, merged!.extensions);
  leaf.assertValid();
  const replaced = documents.findLastIndex((document) => written(document).merge_strategy === 'replace');
  return { merged: merged!, canonical, chain, documents: documents.slice(Math.max(replaced, 0)).reverse() };
}

function baseOf(document: Document): string | undefined {
  const { value } = document;
  check(document, hushspecSchema);
  // A document with no base is whole, so its state names can be checked along with everything else.
  if (isObject(value) && !('extends' in value) && v.is(extensions, value.extensions))
    checkStates(document, value.extensions);
  document.assertValid();
  return splitReference(document).base;
}

function splitReference(document: Document): { base?: string; pin?: string } {
  const reference = written(document).extends;
  if (!reference?.includes('#')) return { base: reference };
  const [, base, pin] = /^([^#]+)#(sha256:[0-9a-f]{64})$/.exec(reference) ?? [];
  if (!pin)
    document.refuse(['extends'], 'a pin is `#sha256:` and 64 lower-case hex digits', { code: 'invalid_pin' });
  return { base, pin };
}

/** Checks that a resolved posture is whole, and that every state that is named exists. */
function checkStates(document: Document, { posture, origins }: Written['extensions'] = {}): void {
  for (const key of posture ? (['initial', 'states', 'transitions'] as const) : []) {
    if (posture?.[key] === undefined)
      document.report(['extensions', 'posture'], `\`extensions.posture.${key}\` is required`);
  }
  checkStateNames(document, ['extensions'], { posture, origins });
}
