import type { Verdict } from '../../../vm/program.js';
import type { ChainOptions, ChainState } from '../chain.js';
import { describeAction, ownContext } from '../recorded.js';
import type { PolicySummary, Receipt } from '../schemas.js';
import { readWithoutCopies } from './copies.js';
import { correlate, DEFAULT_THRESHOLDS, type Finding, type Thresholds } from './findings.js';
import { destinationsOf, fingerprintOf } from './observation.js';
import { Scratch } from './scratch.js';
import { emptyMix, type Mix, Timeline } from './timeline.js';

export interface SurveyOptions extends ChainOptions {
  thresholds?: Partial<Thresholds>;
  /** How many of the latest incidents to return. None by default. */
  incidents?: number;
}

/** A decision other than allow. Its id is its receipt's. */
export interface Incident {
  id: string;
  time: number;
  host: string;
  agent: string;
  session: string | null;
  decision: Verdict;
  outcome: string;
  rule: string | null;
  action: string;
  reason: string | null;
}

export interface Survey {
  chains: ChainState[];
  decisions: Mix;
  policies: (PolicySummary & { decisions: number })[];
  timeline: Timeline;
  /** The rules that stopped the most. */
  rules: { rule: string; warn: number; deny: number; hosts: number }[];
  findings: Finding[];
  /** Findings beyond the largest 200 of each kind. */
  omitted: number;
  incidents: Incident[];
}

const INCIDENT = [
  'id',
  'time',
  'host',
  'agent',
  'session',
  'decision',
  'outcome',
  'rule',
  'action',
  'reason',
];
const MAX_TEXT = 400;

const TOP_RULES = `
  SELECT json_object('rule', rule, 'warn', sum(decision = 'warn'), 'deny', sum(decision = 'deny'),
                     'hosts', count(DISTINCT host)) AS item
  FROM stops WHERE rule IS NOT NULL GROUP BY rule ORDER BY count(*) DESC, rule LIMIT 20`;

const latest = (count: number): string => `
  SELECT json_object(${INCIDENT.map((column) => `'${column}', ${column}`)}) AS item FROM stops
  WHERE rowid IN (SELECT rowid FROM stops ORDER BY time DESC LIMIT ${count}) ORDER BY time DESC`;

/** Verifies and correlates many logs, each given as its files, oldest first, in one pass over each. */
export function surveyFleet(logs: readonly (readonly string[])[], options: SurveyOptions = {}): Survey {
  const scratch = new Scratch();
  try {
    const tally = new Tally(scratch);
    const chains = readWithoutCopies(logs, options, (receipt, log) => tally.add(receipt, log));
    return {
      chains,
      decisions: tally.decisions,
      policies: [...tally.policies.values()].sort((left, right) => right.decisions - left.decisions),
      timeline: tally.timeline,
      rules: scratch.items(TOP_RULES),
      ...correlate(scratch, { ...DEFAULT_THRESHOLDS, ...options.thresholds }),
      incidents: scratch.items(latest(options.incidents ?? 0)),
    };
  } finally {
    scratch.close();
  }
}

class Tally {
  readonly decisions = emptyMix();
  readonly policies = new Map<string, Survey['policies'][number]>();
  readonly timeline = new Timeline();
  private readonly logOfHost = new Map<string, string>();
  private readonly addStop;
  private readonly addContact;
  private stops = 0;

  constructor(scratch: Scratch) {
    this.addStop = scratch.table('stops', [...INCIDENT, 'fingerprint']);
    this.addContact = scratch.table('contacts', ['destination', 'host', 'stop', 'passed']);
  }

  add(receipt: Receipt, log: string): void {
    const { decision, policy, actor, enforcement } = receipt;
    const host = this.hostOf(receipt, log);
    const time = Date.parse(receipt.timestamp);
    this.decisions[decision]++;
    this.timeline.add(host, time, decision);
    if (!this.policies.has(policy.content_hash))
      this.policies.set(policy.content_hash, { ...policy, decisions: 0 });
    this.policies.get(policy.content_hash)!.decisions++;

    const stop = decision === 'allow' ? null : ++this.stops;
    const passed = Number(enforcement.outcome !== 'blocked');
    for (const destination of destinationsOf(receipt)) this.addContact([destination, host, stop, passed]);
    if (stop === null) return;
    this.addStop([
      receipt.receipt_id,
      time,
      host,
      shortened(actor?.agent_id) ?? '',
      shortened(actor?.session_id),
      decision,
      enforcement.outcome,
      shortened(receipt.matched_rule),
      shortened(describeAction(receipt)),
      shortened(receipt.reason),
      fingerprintOf(receipt),
    ]);
  }

  /** Containers often share a host name, and other tools record none: the log then tells them apart. */
  private hostOf(receipt: Receipt, log: string): string {
    const { host } = ownContext(receipt);
    if (typeof host !== 'string') return log;
    if (!this.logOfHost.has(host)) this.logOfHost.set(host, log);
    return shortened(this.logOfHost.get(host) === log ? host : `${host} (${log})`)!;
  }
}

/** SQLite's text is UTF-8 that ends at the first NUL. */
function shortened(text: string | undefined): string | null {
  if (text === undefined) return null;
  const short = text.length > MAX_TEXT ? `${text.slice(0, MAX_TEXT)}…` : text;
  return short.toWellFormed().replaceAll('\0', '\\u0000');
}
