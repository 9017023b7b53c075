import manifest from '../../package.json' with { type: 'json' };
import { type Decision, type Program, VERDICTS, type Verdict } from '../../vm/program.js';
import { addOwnContext, assembleReceipt, type ReceiptOptions, summariseContent } from './receipt.js';
import type { Receipt } from './schemas.js';
import { CUT } from './scrub.js';
import { PANIC } from './vocabulary.js';

type Members = Readonly<Record<string, unknown>>;

interface Judged {
  request: object;
  decision: Decision;
}

/** A tool call as the guard judged it. */
export interface JudgedCall {
  tool: string;
  cwd?: string;
  /** Each request that the program decided. */
  judged: readonly Judged[];
  /** The guard's last word, which panic, a budget or something unknown can make stricter than all of those. */
  decision: Pick<Decision, 'decision' | 'matched_rule' | 'reason'>;
  guardId?: string;
}

/** A request without its content, and what the program said. */
export interface RequestRecord {
  request: Members;
  content_hash?: string;
  content_size?: number;
  decision: Verdict;
  matched_rule?: string;
}

/** What a call's receipt holds under `action.context.policyvm`. */
export interface CallRecord {
  host: string;
  tool: string;
  cwd?: string;
  guard_id?: string;
  /** The policy that `policy run` put around the agent. */
  launcher_policy_hash?: string;
  /** Members that all the requests have in common, stored once. */
  shared: Members;
  requests: RequestRecord[];
  /** How many more requests there were. None was decided more strictly than those kept. */
  omitted?: number;
}

const MAX_REQUESTS = 256;

/** One receipt for a whole call. Its action and trace are those of the request that decided it. */
export function callReceipt(
  program: Program | undefined,
  call: JudgedCall,
  options: ReceiptOptions = {},
): Receipt {
  const { decision, matched_rule, reason } = call.decision;
  // Of equally strict requests: the one whose rule decided, then one that says more than the tool's name.
  const rank = (judged: Judged): number =>
    4 * VERDICTS.indexOf(judged.decision.decision) +
    2 * Number(judged.decision.matched_rule === matched_rule) +
    Number((judged.request as Members).type !== 'tool_call');
  const ranked = call.judged.toSorted((left, right) => rank(right) - rank(left));
  const request = ranked[0]?.request ?? { type: 'tool_call', target: call.tool };
  const explained = ranked[0] && matched_rule !== PANIC ? program?.explain(request) : undefined;
  const trace = [...(explained?.trace ?? [])];
  if (explained?.decision !== decision || explained.matched_rule !== matched_rule) {
    const rule_block = matched_rule === PANIC ? 'panic' : 'default';
    trace.push({
      rule_block,
      outcome: decision,
      evaluated: true,
      ...(matched_rule && { rule_path: matched_rule }),
    });
  }
  const receipt = assembleReceipt(
    program?.info,
    request,
    { ...explained, decision, matched_rule, reason, trace },
    { ...options, actor: { runtime: `${manifest.name}/${manifest.version}`, ...options.actor } },
  );
  addOwnContext(
    receipt,
    callRecord(call, ranked.length > MAX_REQUESTS ? ranked.slice(0, MAX_REQUESTS) : call.judged),
  );
  return receipt;
}

function callRecord(call: JudgedCall, kept: readonly Judged[]): CallRecord {
  const requests = kept.map(({ request }) => withoutScript(request as Members, kept));
  const shared = pick(
    requests[0] ?? {},
    (key) => key !== 'content' && requests.every((request) => request[key] === requests[0]![key]),
  );
  // The receipt's action has the context already.
  const { context, ...others } = shared;
  return {
    host: process.env.POLICY_HOST || process.getBuiltinModule('node:os').hostname(),
    tool: call.tool,
    cwd: call.cwd,
    guard_id: call.guardId ?? process.env.POLICY_GUARD_ID,
    launcher_policy_hash: process.env.POLICY_HASH,
    shared: others,
    requests: requests.map((request, at) => requestRecord(request, kept[at]!.decision, shared)),
    omitted: call.judged.length - kept.length || undefined,
  };
}

/** The code that a call runs is content, unless it is a shell line, which is a target too. */
function withoutScript(request: Members, all: readonly Judged[]): Members {
  const isKept = !request.code || all.some((other) => (other.request as Members).target === request.code);
  return isKept ? request : { ...request, code: CUT };
}

function requestRecord(request: Members, decision: Decision, shared: Members): RequestRecord {
  const record = {
    request: pick(request, (key) => key !== 'content' && !Object.hasOwn(shared, key)),
    decision: decision.decision,
    matched_rule: decision.matched_rule,
  };
  const { content } = request;
  return typeof content === 'string' ? Object.assign(record, summariseContent(content)) : record;
}

/** The guard names these members, so none is `__proto__`. */
function pick(members: Members, isKept: (key: string) => boolean): Members {
  const kept: Record<string, unknown> = {};
  for (const key in members) if (isKept(key)) kept[key] = members[key];
  return kept;
}
