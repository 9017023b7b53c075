import { isObject, type JsonObject } from '../../vm/json.js';
import { PYYAML } from '../documents/dialects.js';
import type { Document } from '../documents/document.js';
import { pruned } from '../documents/pruning.js';
import { check } from '../documents/schema.js';
import type { Format } from '../format.js';
import { resolvedPolicy } from '../resolved.js';
import { lower } from './lower.js';
import { ALIASES, type TealTiger, tealTigerSchema } from './schema.js';
import { coded } from './verdicts.js';

/** What TealTiger charges for each call, since OpenHands reports no cost. */
const COST_PER_CALL_USD = 0.002;

export const tealTiger: Format<TealTiger> = {
  name: 'tealtiger',
  dialect: PYYAML,
  keys: Object.keys(tealTigerSchema.entries).filter((key) => key !== 'commands'),

  read(document) {
    const policy = resolvedPolicy([document], () => resolve(document));
    const locate = (rule: string) => policy.locate(rule) ?? policy.locate(byAlias(rule));
    return { ...policy, locate, info: { settings: settingsOf(policy.resolved) } };
  },

  lower: ([{ resolved }]) => lower(resolved),
};

/** A rule's path, with its section under the other name that it may be written by. */
function byAlias(rule: string): string {
  return Object.entries(ALIASES).reduce((path, [alias, name]) => path.replace(name, alias), rule);
}

function isAbsent(key: string, member: unknown): boolean {
  const isSection = key !== 'mode' && Object.hasOwn(tealTigerSchema.entries, key);
  return (
    member === null ||
    (isSection && (member === false || (isObject(member) && Object.keys(member).length === 0)))
  );
}

function resolve(document: Document): TealTiger {
  const written = check(document, tealTigerSchema, pruned(document.value, isAbsent));
  for (const [alias, name] of Object.entries(ALIASES)) {
    if (written && alias in written && name in written)
      document.report([alias], `\`${alias}\` is another name for \`${name}\`: keep one`, { atKey: true });
  }
  document.assertValid();
  const { files, commands, secrets, ...policy } = written!;
  return { file_policy: files, command_policy: commands, secret_scan: secrets, ...policy };
}

function settingsOf({ mode, budget: { per_session_usd, max_iterations } }: TealTiger): JsonObject {
  return {
    mode: mode.toLowerCase(),
    budget: {
      cost_per_call_usd: COST_PER_CALL_USD,
      ...(per_session_usd !== undefined && { max_cost_usd: per_session_usd }),
      ...(max_iterations > 0 && { max_calls: max_iterations }),
    },
    rule_fields: {
      'guard.budget.max_calls': coded('BUDGET_EXCEEDED'),
      'guard.budget.max_cost_usd': coded('BUDGET_EXCEEDED'),
      __hushspec_panic__: coded('SESSION_FROZEN'),
    },
  };
}
