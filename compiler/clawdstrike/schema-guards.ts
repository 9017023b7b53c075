import * as v from 'valibot';
import { integer, mapping, parsedBy, strings, uniqueBy } from '../documents/schema.js';
import { bracedGlobs } from '../patterns/braced-globs.js';
import { hostWildcard } from '../patterns/wildcards.js';
import { checkForbiddenGlob, checkRustRegex, pathPattern } from './patterns.js';

export const flag = v.optional(v.boolean());
export const count = v.optional(integer(0));
export const names = v.optional(strings);

const listOf = (parse: (text: string) => unknown) => v.optional(v.array(parsedBy(parse)));
const globs = listOf(pathPattern);
const forbiddenGlobs = listOf(checkForbiddenGlob);
const hosts = v.optional(bracedGlobs(hostWildcard));
const regexes = listOf(checkRustRegex);

/** One of `choices`, or of the other names that they go by. */
function named<const Choice extends string>(choices: Choice[], aliases: Record<string, NoInfer<Choice>>) {
  return v.optional(
    v.pipe(
      v.picklist([...choices, ...Object.keys(aliases)]),
      v.transform((name) => aliases[name] ?? (name as Choice)),
    ),
  );
}

/** A feature that is refused unless it is switched off: `false`, `enabled: false`, or a list of such. */
export function unenforceable(why: string) {
  const isOff = (value: unknown): boolean =>
    Array.isArray(value) ? value.every(isOff) : value === false || Object(value).enabled === false;
  return v.optional(v.pipe(v.unknown(), v.check(isOff, `cannot be enforced here: ${why}`)));
}

export const SEVERITIES = ['info', 'warning', 'error', 'critical'] as const;
const severity = named([...SEVERITIES], { low: 'info', medium: 'warning', high: 'error' });
const level = named(['safe', 'suspicious', 'high', 'critical'], { low: 'suspicious', medium: 'high' });

const secrets = v.optional(
  uniqueBy(
    'name',
    mapping({
      name: v.string(),
      pattern: parsedBy(checkRustRegex),
      severity,
      description: v.optional(v.string()),
      luhn_check: unenforceable('a pattern cannot compute a checksum, so remove it to stop every match'),
      masking: v.optional(mapping({ first: integer(0, 255), last: integer(0, 255) })),
    }),
  ),
);

const guard = <const Entries extends v.ObjectEntries>(entries: Entries) =>
  v.optional(mapping({ enabled: flag, ...entries }));

const accessLists = (list: typeof hosts | typeof names) => ({
  allow: list,
  block: list,
  additional_allow: list,
  additional_block: list,
  remove_allow: names,
  remove_block: names,
});

export const egress = guard({
  ...accessLists(hosts),
  default_action: named(['allow', 'block', 'log'], { deny: 'block' }),
});

export const tools = guard({
  ...accessLists(names),
  deny: names,
  require_confirmation: names,
  default_action: named(['allow', 'block'], { deny: 'block' }),
  max_args_size: count,
});

const trained = unenforceable('only patterns are matched, with no model and no memory of the session');

/** As written: a field's default depends on the policy's base. */
export const guards = mapping({
  forbidden_path: guard({
    patterns: forbiddenGlobs,
    exceptions: forbiddenGlobs,
    additional_patterns: forbiddenGlobs,
    remove_patterns: names,
  }),
  path_allowlist: guard({ file_access_allow: globs, file_write_allow: globs, patch_allow: globs }),
  egress_allowlist: egress,
  secret_leak: guard({
    patterns: secrets,
    additional_patterns: secrets,
    remove_patterns: names,
    skip_paths: globs,
    redact: flag,
    severity_threshold: severity,
  }),
  patch_integrity: guard({
    max_additions: count,
    max_deletions: count,
    forbidden_patterns: regexes,
    require_balance: flag,
    max_imbalance_ratio: v.optional(v.pipe(v.number(), v.gtValue(0))),
  }),
  shell_command: guard({ forbidden_patterns: regexes, enforce_forbidden_paths: flag }),
  mcp_tool: tools,
  computer_use: guard({
    mode: v.optional(v.picklist(['observe', 'guardrail', 'fail_closed'])),
    allowed_actions: names,
  }),
  remote_desktop_side_channel: guard({
    clipboard_enabled: flag,
    file_transfer_enabled: flag,
    audio_enabled: flag,
    drive_mapping_enabled: flag,
    printing_enabled: flag,
    session_share_enabled: flag,
    max_transfer_size_bytes: count,
  }),
  input_injection_capability: guard({ allowed_input_types: names, require_postcondition_probe: flag }),
  prompt_injection: guard({
    warn_at_or_above: level,
    block_at_or_above: level,
    max_scan_bytes: v.optional(integer(1)),
  }),
  jailbreak: guard({
    detector: v.optional(
      mapping({
        block_threshold: v.optional(integer(0, 100)),
        warn_threshold: v.optional(integer(0, 100)),
        max_input_bytes: v.optional(integer(1)),
        layers: v.optional(
          mapping({
            heuristic: v.optional(v.literal(true)),
            statistical: trained,
            ml: trained,
            llm_judge: trained,
          }),
        ),
        linear_model: trained,
        session_aggregation: trained,
        session_max_entries: trained,
        session_ttl_seconds: trained,
        session_half_life_seconds: trained,
      }),
    ),
  }),
  spider_sense: unenforceable('it needs an embedding search'),
  custom: unenforceable('plug-in guards are code, and a program runs none'),
});

export type WrittenGuards = v.InferOutput<typeof guards>;
