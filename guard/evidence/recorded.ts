// What readers learn from a receipt, be it a guard's, a plain one or another tool's.
import { isObject } from '../../vm/json.js';
import { VERDICTS, type Verdict } from '../../vm/program.js';
import type { CallRecord, RequestRecord } from './call.js';
import type { Receipt } from './schemas.js';
import { OWN_CONTEXT } from './vocabulary.js';

/** The guard's own record. The schema leaves it open, so nothing in it can be taken on trust. */
export function ownContext(receipt: Receipt): {
  [Member in keyof CallRecord | 'withheld' | 'unkept']?: unknown;
} {
  const own = receipt.action.context?.[OWN_CONTEXT];
  return isObject(own) ? own : {};
}

function isRequestRecord(value: unknown): value is RequestRecord {
  return isObject(value) && isObject(value.request) && VERDICTS.includes(value.decision as Verdict);
}

/** The requests behind a receipt, as far as they were kept, each with the program's decision. */
export function recordedRequests(receipt: Receipt): RequestRecord[] {
  const { requests, shared } = ownContext(receipt);
  if (Array.isArray(requests)) {
    const { [OWN_CONTEXT]: own, ...context } = receipt.action.context!;
    const common = { ...(Object.keys(context).length > 0 && { context }), ...(isObject(shared) && shared) };
    return requests
      .filter(isRequestRecord)
      .map((record) => ({ ...record, request: { ...common, ...record.request } }));
  }
  const { content_hash, content_size, ...action } = receipt.action;
  const request = { ...action, ...(receipt.posture && { posture: { current: receipt.posture.current } }) };
  return [
    { request, content_hash, content_size, decision: receipt.decision, matched_rule: receipt.matched_rule },
  ];
}

/** The targets of those requests, without the cost of putting each together. */
export function recordedTargets(receipt: Receipt): unknown[] {
  const { requests, shared } = ownContext(receipt);
  const parts = Array.isArray(requests) ? requests.map((record) => record?.request) : [];
  return [receipt.action, shared, ...parts].map((part) => part?.target);
}

/** One line that says what was attempted: for a shell, the whole command, whichever part of it decided. */
export function describeAction(receipt: Receipt): string {
  const { type, target, content_hash } = receipt.action;
  const { tool } = ownContext(receipt);
  if (typeof tool !== 'string') return `${type} ${target ?? content_hash ?? ''}`.trimEnd();
  const requests = recordedRequests(receipt).map(({ request }) => request);
  const subject =
    requests.find((request) => request.type === 'shell_command') ??
    [{ type, target }, ...requests].find((request) => request.type !== 'tool_call');
  return typeof subject?.target === 'string' ? `${tool} ${subject.target}` : tool;
}
