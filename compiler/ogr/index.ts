import { isObject } from '../../vm/json.js';
import { YAML_1_2 } from '../documents/dialects.js';
import type { Document } from '../documents/document.js';
import { pruned } from '../documents/pruning.js';
import { check } from '../documents/schema.js';
import { followExtends } from '../extends.js';
import type { Format } from '../format.js';
import { oncePer } from '../once-per.js';
import { resolvedPolicy } from '../resolved.js';
import { governingKey } from './composition.js';
import { findingsOf } from './findings.js';
import { lower } from './lower.js';
import { type Ogr, ogrSchema } from './schema.js';

/** The guard is shown a text event as a call to a tool of that name, which does nothing. */
const TEXT_EVENTS = { user_input: { verb: 'none' }, model_output: { verb: 'none' } };

export const ogr: Format<Ogr> = {
  name: 'ogr',
  dialect: YAML_1_2,
  keys: Object.keys(ogrSchema.entries),

  read(leaf, options) {
    const builtinName = (reference: string): string | undefined =>
      reference.startsWith('openguardrails:') ? reference.replace('openguardrails:', 'ogr/') : undefined;
    const documents = followExtends(
      leaf,
      { dialect: YAML_1_2, key: '$extends', baseOf, builtinName },
      options,
    );
    const policy = resolvedPolicy(documents, resolve);
    checkQuorums(leaf, policy.resolved);
    const { version, sandbox, config_rules } = policy.resolved;
    const settings = {
      tools: TEXT_EVENTS,
      ...(sandbox && {
        sandbox: { ...sandbox, fallback_allowlist: config_rules.egress_allowlist },
      }),
    };
    return { ...policy, info: { spec_version: version, settings } };
  },

  lower: ([{ resolved }]) => lower(resolved),
};

/** JSON has no comments, so OGR's files use keys such as `_comment` and `$source`. */
function written({ value }: Document): unknown {
  return pruned(value, (key) => /^(_|\$(comment|id|schema|source)$|conflict_default$)/.test(key));
}

const alone = oncePer((document: Document) => {
  const own = check(document, ogrSchema, written(document));
  document.assertValid();
  return own!;
});

const baseOf = (document: Document): string | undefined => alone(document).$extends;

function resolve([base, ...children]: readonly Document[]): Ogr {
  const { $extends: _base, ...policy } = children.reduce(
    (merged, child) => merge(merged, written(child), alone(child)),
    alone(base!),
  );
  return policy;
}

/** Mappings merge, and anything else is replaced. Of the child, `filled` has defaults, which replace nothing. */
function merge<Value>(base: Value, child: unknown, filled: Value): Value {
  if (!isObject(base) || !isObject(child) || !isObject(filled)) return filled;
  const merged = Object.entries(child).map(([key, member]) => [
    key,
    merge(Object.hasOwn(base, key) ? base[key] : undefined, member, filled[key]),
  ]);
  return { ...base, ...Object.fromEntries(merged) };
}

/** A rule under a quorum that can never be reached would be switched off in silence. */
function checkQuorums(leaf: Document, policy: Ogr): void {
  // Making the findings parses every built-in pattern, so it waits until a quorum is in doubt.
  const keysInUse = oncePer(
    (each: Ogr) =>
      new Set(
        Object.values(findingsOf(each))
          .flat()
          .map(({ category }) => governingKey(each, category)),
      ),
  );
  for (const [key, rule] of Object.entries(policy.composition)) {
    if (rule?.strategy === 'quorum' && rule.quorum.count > 2 && keysInUse(policy).has(key)) {
      const message = `the quorum of ${rule.quorum.count} for \`${key}\` cannot be enforced: there are two detectors`;
      leaf.report(['composition', key, 'quorum', 'count'], message);
    }
  }
  leaf.assertValid();
}
