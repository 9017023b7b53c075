import { canonicalJson, isObject, type JsonObject } from '../../vm/json.js';
import type { Explanation, Program, ProgramInfo, Verdict } from '../../vm/program.js';
import { crypto, sha256 } from './digest.js';
import type { PolicySummary, Receipt, RuleEvaluation, SignatureStatus } from './schemas.js';
import { OWN_CONTEXT, RULE_BLOCKS, ZERO_HASH } from './vocabulary.js';

/** What loading a policy found out about where it came from. */
export interface Provenance {
  /** The `extends` chain, root first. */
  chain?: readonly { source: string; content_hash: string; signature?: SignatureStatus }[];
  signature?: SignatureStatus;
}

export interface ReceiptOptions {
  id?: string;
  time?: Date;
  timeSource?: Receipt['time_source'];
  actor?: Receipt['actor'];
  mode?: Receipt['enforcement']['mode'];
  /** What became of the action. By default, what the decision and the mode imply. */
  outcome?: Receipt['enforcement']['outcome'];
  provenance?: Provenance;
}

let latest = { time: Number.NaN, prefix: '' };

/** A fresh UUID of version 7: the time, which many calls share, then the random bits of a version 4. */
export function receiptId(time = Date.now()): string {
  if (time !== latest.time) {
    const digits = time.toString(16).padStart(12, '0');
    latest = { time, prefix: `${digits.slice(0, 8)}-${digits.slice(8)}-7` };
  }
  return latest.prefix + crypto().randomUUID().slice(15);
}

/** Decides a request and returns HushSpec's receipt for it. Its text is as given: the log redacts. */
export function createReceipt(program: Program, request: unknown, options: ReceiptOptions = {}): Receipt {
  const explanation = program.explain(request);
  const receipt = assembleReceipt(program.info, request, explanation, options);
  if (program.info.policies.some(({ format }) => format !== 'hushspec')) {
    const { decision, matched_rule, reason, trace, ...result } = explanation;
    const members = isObject(request) && request.type === receipt.action.type ? Object.keys(request) : [];
    addOwnContext(receipt, {
      result,
      unkept: members.filter((key) => key !== 'content' && !(key in receipt.action)),
    });
  }
  return receipt;
}

export function assembleReceipt(
  info: ProgramInfo | undefined,
  request: unknown,
  { decision, matched_rule, reason, trace, origin_profile, posture }: Explanation,
  { id, time = new Date(), timeSource = 'system', actor, mode = 'enforce', ...options }: ReceiptOptions,
): Receipt {
  const receipt: Receipt = {
    receipt_version: '0.2',
    receipt_id: id ?? receiptId(time.getTime()),
    timestamp: time.toISOString(),
    time_source: timeSource,
    policy: summarisePolicy(info, options.provenance),
    action: summariseAction(request),
    decision,
    rule_trace: trace.filter((step) => !step.detector_id).map(ruleEvaluation),
    enforcement: { mode, outcome: options.outcome ?? impliedOutcome(decision, mode) },
  };
  if (actor) receipt.actor = withoutEmpty(actor, (value) => !value);
  if (matched_rule) receipt.matched_rule = matched_rule;
  if (reason !== undefined) receipt.reason = reason;
  if (info?.policies.some(({ settings }) => settings?.detection)) {
    receipt.detection_trace = trace.filter((step) => step.detector_id) as Receipt['detection_trace'];
  }
  if (origin_profile) receipt.origin_profile = String(origin_profile);
  if (isObject(posture) && posture.current && posture.next) receipt.posture = posture as Receipt['posture'];
  return receipt;
}

export function addOwnContext(receipt: Receipt, own: object): void {
  receipt.action.context = { ...receipt.action.context, [OWN_CONTEXT]: own };
}

export function summariseContent(content: string): { content_hash: string; content_size: number } {
  return { content_hash: sha256(content), content_size: Buffer.byteLength(content) };
}

function impliedOutcome(decision: Verdict, mode: string): Receipt['enforcement']['outcome'] {
  if (decision === 'allow') return 'allowed';
  return mode === 'monitor' ? 'would_block' : 'blocked';
}

/** The schema demands a HushSpec version. This one says that the policy is not one HushSpec document. */
const OTHER_FORMAT = '0.0.0';

function summarisePolicy(info?: ProgramInfo, { chain, signature }: Provenance = {}): PolicySummary {
  const only = info?.policies.length === 1 ? info.policies[0] : undefined;
  const summary: PolicySummary = {
    spec_version: (only?.format === 'hushspec' && only.spec_version) || OTHER_FORMAT,
    content_hash: info?.policy_hash ?? ZERO_HASH,
  };
  if (only?.name !== undefined) summary.name = only.name;
  if (isCount(only?.version)) summary.version = only.version;
  if (only && chain && chain.length > 1) {
    summary.extends_chain = chain.map(({ source, content_hash }) => ({ source, content_hash }));
  }
  if (signature) summary.signature = signature;
  return summary;
}

function summariseAction(request: unknown): Receipt['action'] {
  if (!isObject(request)) return { type: 'request' };
  const { type, target, content, args_size, origin, context } = request;
  if (typeof type !== 'string' || !type) return summariseIntake(request);
  const action: Receipt['action'] = { type };
  if (typeof target === 'string') action.target = target;
  if (typeof content === 'string') Object.assign(action, summariseContent(content));
  if (isCount(args_size)) action.args_size = args_size;
  if (isObject(origin)) action.origin = withoutEmpty(origin, isEmpty);
  // A request must not be able to pose as the guard's own record.
  if (isObject(context)) action.context = withoutEmpty({ ...context, [OWN_CONTEXT]: null }, isEmpty);
  return action;
}

/** An intake is a person's free text from top to bottom, so all of it counts as content. */
function summariseIntake(request: object): Receipt['action'] {
  try {
    return { type: 'request', ...summariseContent(canonicalJson(request)) };
  } catch {
    // It nests too deeply, or holds a number too large, to have a hash.
    return { type: 'request' };
  }
}

/** Other formats' stages go under `default`, because the schema's list of blocks is closed. */
function ruleEvaluation(step: JsonObject): RuleEvaluation {
  const entry = step as RuleEvaluation;
  if (RULE_BLOCKS.includes(entry.rule_block)) return entry;
  return { ...entry, rule_block: 'default', rule_path: entry.rule_path ?? entry.rule_block };
}

function isCount(value: unknown): value is number {
  return Number.isSafeInteger(value) && (value as number) >= 0;
}

function isEmpty(value: unknown): boolean {
  return (
    value === undefined || value === null || (typeof value === 'object' && Object.keys(value).length === 0)
  );
}

function withoutEmpty<Value>(
  members: Record<string, Value>,
  empty: (value: Value) => boolean,
): Record<string, Value> {
  return Object.fromEntries(Object.entries(members).filter(([, value]) => !empty(value)));
}
