// HushSpec's evidence formats. Writers import only the types, so a hook never loads the validator.
import * as v from 'valibot';
import { optional, strictObject } from 'valibot';
import { isObject } from '../../vm/json.js';
import { VERDICTS } from '../../vm/program.js';
import { RULE_BLOCKS } from './vocabulary.js';

// Leaves are single checks, not pipes: a verifier runs them on every line of a log.
const matching = (pattern: RegExp, message: string) =>
  v.custom<string>((value) => typeof value === 'string' && pattern.test(value), message);

export const Label = v.custom<string>(
  (value) => typeof value === 'string' && value !== '',
  'expected some text',
);
export const Count = v.custom<number>(
  (value) => Number.isSafeInteger(value) && Number(value) >= 0,
  'expected a whole number',
);
export const Hash = matching(/^sha256:[0-9a-f]{64}$/, 'expected sha256: and 64 lower-case hex digits');
export const AnyObject = v.custom<Record<string, unknown>>(isObject, 'expected an object');

const INSTANT = /^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d\.\d{3}Z$/;

/** `Date` turns 30 February into 2 March, so a late day must survive the round trip. */
function isInstant(text: unknown): boolean {
  if (typeof text !== 'string' || !INSTANT.test(text)) return false;
  return text.slice(8, 10) < '29' || new Date(text).toISOString() === text;
}

export const Timestamp = v.custom<string>(isInstant, 'expected a time such as 2026-09-15T08:30:00.123Z');

const SpecVersion = matching(/^[01]\.\d+\.\d+$/, 'expected a version 0.x.y or 1.x.y');
const Mode = v.picklist(['enforce', 'monitor']);

export const SignatureStatus = strictObject({
  verified: v.boolean(),
  key_id: optional(Hash),
  verified_at: optional(Timestamp),
  reason: optional(v.string()),
});

const PolicySummary = strictObject({
  name: optional(v.string()),
  version: optional(Count),
  spec_version: SpecVersion,
  content_hash: Hash,
  extends_chain: optional(v.array(strictObject({ source: Label, content_hash: Hash }))),
  signature: optional(SignatureStatus),
});

const RuleEvaluation = strictObject({
  rule_block: v.picklist(RULE_BLOCKS),
  rule_path: optional(Label),
  outcome: v.picklist([...VERDICTS, 'skip']),
  evaluated: v.boolean(),
  reason: optional(v.string()),
});

const DetectorEvaluation = strictObject({
  detector_id: Label,
  category: v.picklist(['prompt_injection', 'jailbreak', 'data_exfiltration', 'threat_intel']),
  score: v.pipe(v.number(), v.minValue(0), v.maxValue(1)),
  level: v.picklist(['none', 'low', 'suspicious', 'high', 'critical']),
  matched: optional(v.boolean()),
});

export const Receipt = strictObject({
  receipt_version: v.literal('0.2'),
  receipt_id: matching(
    /^[0-9a-f]{8}-[0-9a-f]{4}-7[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$/,
    'expected a lower-case UUID of version 7',
  ),
  timestamp: Timestamp,
  time_source: v.picklist(['system', 'monotonic_adjusted', 'trusted', 'unknown']),
  // With no member required, an empty list would pass for the object.
  actor: optional(
    v.pipe(
      AnyObject,
      strictObject({
        agent_id: optional(Label),
        session_id: optional(Label),
        principal: optional(Label),
        runtime: optional(Label),
      }),
    ),
  ),
  policy: PolicySummary,
  action: strictObject({
    type: Label,
    target: optional(v.string()),
    content_hash: optional(Hash),
    content_size: optional(Count),
    args_size: optional(Count),
    origin: optional(AnyObject),
    context: optional(AnyObject),
  }),
  decision: v.picklist(VERDICTS),
  matched_rule: optional(Label),
  reason: optional(v.string()),
  rule_trace: v.array(RuleEvaluation),
  detection_trace: optional(v.array(DetectorEvaluation)),
  enforcement: strictObject({
    mode: Mode,
    outcome: v.picklist(['allowed', 'confirmed', 'blocked', 'would_block']),
  }),
  origin_profile: optional(Label),
  posture: optional(strictObject({ current: Label, next: Label })),
  duration_us: optional(Count),
});

const envelopeMembers = {
  key_id: Hash,
  signed_at: Timestamp,
  expires_at: optional(Timestamp),
  policy_version: optional(Count),
  content_hash: Hash,
  signature: matching(/^[\w-]{86}$/, 'expected 64 bytes in base64url'),
};

/** Any version and algorithm pass here, because each has a reason code of its own. */
export const Envelope = strictObject({
  ...envelopeMembers,
  format_version: v.string(),
  algorithm: v.string(),
  policy_name: optional(Label),
  signer: optional(Label),
});

export const LogEntry = strictObject({
  log_version: v.literal('0.1'),
  seq: v.pipe(Count, v.minValue(1)),
  prev_hash: Hash,
  entry_type: v.picklist(['receipt', 'policy_loaded', 'policy_swapped', 'log_started']),
  receipt: optional(Receipt),
  policy_event: optional(
    strictObject({
      event: v.picklist(['loaded', 'swapped']),
      timestamp: Timestamp,
      policy: PolicySummary,
      enforcement_mode: Mode,
      sdk: strictObject({ name: Label, version: Label }),
      spec_version: SpecVersion,
      previous_content_hash: optional(Hash),
    }),
  ),
  log_started: optional(
    strictObject({
      timestamp: Timestamp,
      previous_file: optional(Label),
      previous_entry_hash: optional(Hash),
    }),
  ),
  entry_hash: Hash,
  signature: optional(
    strictObject({
      ...envelopeMembers,
      format_version: v.literal('0.2'),
      algorithm: v.literal('ed25519'),
      policy_name: optional(v.string()),
      signer: optional(v.string()),
    }),
  ),
});

export type SignatureStatus = v.InferOutput<typeof SignatureStatus>;
export type PolicySummary = v.InferOutput<typeof PolicySummary>;
export type RuleEvaluation = v.InferOutput<typeof RuleEvaluation>;
export type Receipt = v.InferOutput<typeof Receipt>;
export type Envelope = v.InferOutput<typeof Envelope>;
export type LogEntry = v.InferOutput<typeof LogEntry>;

/** Why a value does not fit a schema, or `undefined` if it does. */
export function misfit(schema: v.GenericSchema, value: unknown): string | undefined {
  const [issue] = v.safeParse(schema, value, { abortEarly: true }).issues ?? [];
  if (!issue) return undefined;
  const path = v.getDotPath(issue);
  if (issue.type === 'strict_object' && issue.expected !== 'Object')
    return `${path} is ${issue.expected === 'never' ? 'unknown' : 'missing'}`;
  return path ? `${path}: ${issue.message}` : 'it is not a JSON object';
}
