import { isIP } from 'node:net';
import manifest from '../../../package.json' with { type: 'json' };
import { clip } from '../../../vm/primitives/text.js';
import type { ChainState } from '../chain.js';
import { hashJson } from '../digest.js';
import { describeFinding, type Finding } from './findings.js';
import type { Survey } from './survey.js';

const OCSF_VERSION = '1.3.0';
const MAX_STRING_BYTES = 65_535;

const HOSTNAME = { type_id: 1 };
const IP_ADDRESS = { type_id: 2 };
const OTHER = { type_id: 99, type: 'Destination' };

const LOW = { severity_id: 2, severity: 'Low' };
const MEDIUM = { severity_id: 3, severity: 'Medium' };
const HIGH = { severity_id: 4, severity: 'High' };

const KINDS = {
  campaign: { title: 'Campaign against agents', severity: HIGH },
  split: { title: 'Destination denied on one host and allowed on another', severity: MEDIUM },
  friction: { title: 'Recurring policy friction', severity: LOW },
  broken_chain: { title: 'Decision log does not verify', severity: HIGH },
};

/** A survey's findings and broken chains as OCSF Detection Findings (class 2004). */
export function toOcsf(
  { chains, findings }: Pick<Survey, 'chains' | 'findings'>,
  now = new Date(),
): object[] {
  return [
    ...chains.flatMap((chain) => brokenChain(chain, now)),
    ...findings.map((item) => correlation(item, now)),
  ];
}

/** The uid depends only on what was found, so a SIEM can match it across runs. */
function detectionFinding(kind: keyof typeof KINDS, identity: unknown, text: string, now: Date) {
  const message = clip(text, MAX_STRING_BYTES);
  const { title, severity } = KINDS[kind];
  return {
    category_uid: 2,
    category_name: 'Findings',
    class_uid: 2004,
    class_name: 'Detection Finding',
    activity_id: 1,
    activity_name: 'Create',
    type_uid: 200401,
    type_name: 'Detection Finding: Create',
    ...severity,
    status_id: 1,
    status: 'New',
    time: now.getTime(),
    message,
    metadata: {
      version: OCSF_VERSION,
      product: { name: manifest.name, vendor_name: manifest.name, version: manifest.version },
    },
    finding_info: { uid: hashJson([kind, identity]).slice(7, 39), title, desc: message, types: [kind] },
  };
}

function brokenChain({ broken }: ChainState, now: Date): object[] {
  if (!broken) return [];
  const message = `${broken.file}:${broken.line}: ${broken.detail}`;
  return [{ ...detectionFinding('broken_chain', broken, message, now), unmapped: broken }];
}

/** OCSF's host names are stricter than a URL's: they have no `_`, for one. */
function typeOf(destination: string): object {
  if (isIP(destination)) return IP_ADDRESS;
  return destination.split('.').every((label) => /^(?!-)[a-z\d-]+(?<!-)$/i.test(label)) ? HOSTNAME : OTHER;
}

function correlation(finding: Finding, now: Date): object {
  const { kind, by, key, count, first, last, hosts, rules, incidents, allowed_on } = finding;
  const event = detectionFinding(kind, [by, key], describeFinding(finding).join(' '), now);
  const value = clip(key.replace(/^\[|\]$/g, ''), MAX_STRING_BYTES);
  return {
    ...event,
    count,
    start_time: first,
    end_time: last,
    finding_info: {
      ...event.finding_info,
      first_seen_time: first,
      last_seen_time: last,
      related_events: incidents.map((uid) => ({ uid })),
    },
    resources: hosts.map((name) => ({ name, type: 'host' })),
    ...(by === 'destination' && { observables: [{ name: 'unmapped.destination', ...typeOf(value), value }] }),
    unmapped: { [by]: by === 'destination' ? value : key, rules, allowed_on },
  };
}
