import type { JsonObject } from '../../vm/json.js';
import { YAML_1_2 } from '../documents/dialects.js';
import type { Document, Path } from '../documents/document.js';
import { pruned } from '../documents/pruning.js';
import { check } from '../documents/schema.js';
import { followExtends } from '../extends.js';
import type { Format } from '../format.js';
import { settingsOf as extensionSettings } from '../hushspec/settings.js';
import { checkStateNames } from '../posture-states.js';
import { resolvedPolicy } from '../resolved.js';
import { originsOf, postureOf } from './extensions.js';
import { lower } from './lower.js';
import { merge } from './merge.js';
import { type Clawdstrike, clawdstrikeSchema, type Written } from './schema.js';

export const clawdstrike: Format<Clawdstrike> = {
  name: 'clawdstrike',
  dialect: YAML_1_2,
  keys: Object.keys(clawdstrikeSchema.entries),

  read(leaf, options) {
    const written = new Map<Document, Written>();
    const baseOf = (document: Document): string | undefined =>
      written.set(document, validate(document)).get(document)!.extends;
    const documents = followExtends(
      leaf,
      { dialect: YAML_1_2, key: 'extends', baseOf, builtinName },
      options,
    );
    const policy = resolvedPolicy(documents, (chain) =>
      merge(chain.map((document) => written.get(document)!)),
    );
    const { resolved } = policy;
    checkStates(leaf, resolved);
    return {
      ...policy,
      info: { name: resolved.name, spec_version: resolved.version, settings: settingsOf(resolved) },
    };
  },

  lower: ([{ resolved }]) => lower(resolved),
};

const RULESETS =
  /^(default|strict|permissive|cicd|ai-agent(-posture)?|remote-desktop(-strict|-permissive)?|spider-sense|origin-enclaves-example)$/;

function builtinName(reference: string): string | undefined {
  const name = RULESETS.test(reference)
    ? reference
    : /^(?:clawdstrike:|builtin:clawdstrike\/)(.*)/s.exec(reference)?.[1];
  if (name === 'spider-sense') throw new Error('its embedding search cannot be enforced here');
  if (name === 'origin-enclaves-example')
    throw new Error('that example is not built in: save a copy and name its path');
  return name === undefined ? undefined : `clawdstrike/${name}`;
}

function validate(document: Document): Written {
  const written = check(
    document,
    clawdstrikeSchema,
    pruned(document.value, (_, member) => member === null),
  );
  const since: [Path, unknown, string][] = [
    [['guards', 'path_allowlist'], written?.guards.path_allowlist, '1.2.0'],
    [['posture'], written?.posture, '1.2.0'],
    [['origins'], written?.origins, '1.4.0'],
  ];
  for (const [path, used, version] of since) {
    if (used && written!.version < version)
      document.report(path, `\`${path.at(-1)}\` needs version ${version} or later`);
  }
  document.assertValid();
  return written!;
}

function checkStates(leaf: Document, policy: Clawdstrike): void {
  if (policy.posture && policy.posture.initial === undefined)
    leaf.report(['posture'], '`posture.initial` is required');
  checkStateNames(leaf, [], policy);
  leaf.assertValid();
}

function settingsOf(policy: Clawdstrike): JsonObject {
  const { posture, origin_budgets } = extensionSettings({
    extensions: { posture: postureOf(policy), origins: originsOf(policy) },
  });
  return {
    ...(posture && { posture, critical_rules: criticalRules(policy) }),
    ...(origin_budgets && { origin_budgets }),
  } as JsonObject;
}

/** The denials that Clawdstrike counts as a `critical_violation`. */
function criticalRules({ guards }: Clawdstrike): string[] {
  return [
    'guards.forbidden_path.patterns',
    'guards.shell_command.enforce_forbidden_paths',
    ...(['shell_command', 'patch_integrity'] as const).flatMap((name) =>
      guards[name].forbidden_patterns.map((_, at) => `guards.${name}.forbidden_patterns[${at}]`),
    ),
    ...guards.secret_leak.patterns
      .filter(({ severity }) => severity === 'critical')
      .map(({ name }) => `guards.secret_leak.patterns.${name}`),
  ];
}
