import { counted } from '../../plural.js';
import type { Scratch } from './scratch.js';

export interface Thresholds {
  /** Hosts on which the same thing must be denied to make a campaign. Agents, or a rule, need one more. */
  hosts: number;
  /** How close together, in milliseconds, their first denials must be. */
  windowMs: number;
  /** Stops of the same thing that make friction. */
  repeats: number;
}

export const DEFAULT_THRESHOLDS: Thresholds = { hosts: 2, windowMs: 24 * 3_600_000, repeats: 3 };

/** What is denied on this many different days is a habit, however many hosts have it. */
const HABIT_DAYS = 5;
const MAX_FINDINGS = 200;
const MAX_NAMES = 20;

export interface Finding {
  /** `split` is a destination that was denied on one host and reached from another. */
  kind: 'campaign' | 'split' | 'friction';
  by: 'destination' | 'request' | 'rule';
  /** The destination, the request's fingerprint or the rule. */
  key: string;
  /** One of the actions. */
  example: string;
  /** How many decisions stopped it, on how many hosts and for how many agents. */
  count: number;
  host_count: number;
  agent_count: number;
  first: number;
  last: number;
  /** At most twenty of each. Incidents are the latest, newest first. */
  hosts: string[];
  rules: string[];
  incidents: string[];
  /** For a split, where it got through. */
  allowed_on?: string[];
}

const GROUPS = `
  CREATE TEMP VIEW sightings AS
    SELECT 'destination' AS by, destination AS key, stop FROM contacts WHERE stop IS NOT NULL
    UNION ALL SELECT 'request', fingerprint, rowid FROM stops
    UNION ALL SELECT 'rule', rule, rowid FROM stops WHERE rule IS NOT NULL;
  CREATE TEMP TABLE members (by, key, stop, PRIMARY KEY (by, key, stop)) WITHOUT ROWID;
  INSERT INTO members SELECT * FROM sightings ORDER BY 1, 2, 3;
  CREATE TEMP VIEW grouped AS SELECT by, key, stop, stops.* FROM members JOIN stops ON stops.rowid = stop`;

/** Keys that `least` different values of `who` were first denied within one window. */
const spreading = (who: string, least: string, { windowMs }: Thresholds): string => `
  SELECT by, key FROM (
    SELECT by, key, count(*) OVER (PARTITION BY by, key ORDER BY first RANGE ${windowMs} PRECEDING) AS spread
    FROM (SELECT by, key, min(time) AS first FROM suspects JOIN grouped USING (by, key)
          WHERE decision = 'deny' GROUP BY by, key, ${who}))
  WHERE spread >= ${least}`;

const classified = (thresholds: Thresholds): string => `
  CREATE TEMP TABLE repeated AS
    SELECT by, key, count(*) AS count, sum(stop) AS checksum, min(stop) AS earliest, max(stop) AS latest
    FROM members GROUP BY by, key HAVING count > 1;
  CREATE TEMP TABLE suspects AS
    SELECT by, key FROM repeated JOIN grouped USING (by, key) WHERE decision = 'deny'
    GROUP BY by, key HAVING count(DISTINCT time / 86400000) < ${HABIT_DAYS};
  CREATE TEMP TABLE campaigns AS
    ${spreading('host', `${thresholds.hosts} + (by = 'rule')`, thresholds)}
    UNION ${spreading('host, agent', `${thresholds.hosts + 1} + (by = 'rule')`, thresholds)};
  CREATE TEMP TABLE passes AS SELECT DISTINCT destination, host FROM contacts WHERE passed;
  CREATE INDEX passes_by_destination ON passes (destination);

  -- Where a destination, a request and a rule pick out the same decisions, only the first is told.
  CREATE TEMP TABLE findings AS
    SELECT kind, by, key, count, min(kind || by) AS precedence FROM (
      SELECT *, iif((by, key) IN campaigns, 'campaign', 'friction') AS kind FROM repeated)
    WHERE kind = 'campaign' OR count >= ${thresholds.repeats}
    GROUP BY count, checksum, earliest, latest;
  INSERT INTO findings (kind, by, key, count)
    SELECT 'split', 'destination', key, count(*) FROM grouped g
    WHERE by = 'destination' AND decision = 'deny'
      AND EXISTS (SELECT 1 FROM passes WHERE destination = key AND passes.host <> g.host)
    GROUP BY key`;

const names = (column: string, from: string, order = ''): string =>
  `(SELECT json_group_array(${column}) FROM (SELECT DISTINCT ${column} FROM ${from} ORDER BY 1 ${order} LIMIT ${MAX_NAMES}))`;

const DETAILS = `
  WITH mine AS (SELECT * FROM grouped WHERE by = ?2 AND key = ?3 AND (?1 <> 'split' OR decision = 'deny'))
  SELECT json_object(
    'kind', ?1, 'by', ?2, 'key', ?3, 'example', min(action), 'count', count(*),
    'host_count', count(DISTINCT host), 'agent_count', count(DISTINCT host || ' ' || agent),
    'first', min(time), 'last', max(time),
    'hosts', json(${names('host', 'mine')}),
    'rules', json(${names('rule', 'mine WHERE rule IS NOT NULL')}),
    'incidents', json(${names('id', 'mine', 'DESC')})) AS item
  FROM mine`;

/** Groups the stopped decisions by destination, by request and by rule, and says what each group is. */
export function correlate(
  scratch: Scratch,
  thresholds: Thresholds,
): { findings: Finding[]; omitted: number } {
  scratch.run(GROUPS);
  scratch.run(classified(thresholds));
  const findings = ['campaign', 'split', 'friction']
    .flatMap((kind) =>
      scratch.items<[string, string, string]>(
        `SELECT json_array(kind, by, key) AS item FROM findings WHERE kind = ?
         ORDER BY count DESC, by, key LIMIT ${MAX_FINDINGS}`,
        kind,
      ),
    )
    .flatMap((identity) => scratch.items<Finding>(DETAILS, ...identity));
  for (const finding of findings.filter(({ kind }) => kind === 'split')) {
    const hosts = names('host', 'passes WHERE destination = ?');
    finding.allowed_on = scratch.items<string[]>(`SELECT ${hosts} AS item`, finding.key)[0];
  }
  const [total = 0] = scratch.items<number>('SELECT count(*) AS item FROM findings');
  return { findings, omitted: total - findings.length };
}

/** A sentence in two parts: its subject, which is an agent's or a policy's text, and ours. */
export function describeFinding(finding: Finding): [subject: string, rest: string] {
  const { kind, by, key, example, count, host_count, agent_count, allowed_on } = finding;
  const where = `${counted(count, 'time')} on ${counted(host_count, 'host')}`;
  if (kind === 'split') return [key, `was denied ${where}, but allowed on ${allowed_on?.join(', ')}`];
  const verb = by === 'rule' ? 'is a rule that fired' : 'was stopped';
  return [by === 'request' ? example : key, `${verb} ${where}, for ${counted(agent_count, 'agent')}`];
}
