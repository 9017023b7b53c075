import { createHash } from 'node:crypto';
import type { ChainState } from '../../../guard/evidence/chain.js';
import { describeFinding, type Finding } from '../../../guard/evidence/fleet/findings.js';
import type { Incident, Survey } from '../../../guard/evidence/fleet/survey.js';
import { counted } from '../../../guard/plural.js';
import { VERDICTS } from '../../../vm/program.js';
import { printable } from '../../terminal.js';
import { describeChain } from '../logs.js';
import { HEADINGS, toSecond } from '../survey.js';
import { mixBar, number, timelines, total } from './charts.js';
import { html, Markup } from './html.js';
import { type IncidentRow, searchIncidents } from './search.js';
import { STYLE } from './style.js';

const SCRIPT = `(${searchIncidents})()`;
const FINDINGS_SHOWN = 25;

const allowed = (source: string): string =>
  `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
const section = (heading: string, body: Markup): Markup =>
  html`<section><h2>${heading}</h2>${body}</section>`;
const list = (items: Markup[]): Markup =>
  items.length > 0
    ? html`<ul>${items.map((item) => html`<li>${item}</li>`)}</ul>`
    : html`<p class="faint">None.</p>`;

/** One page that needs nothing else. Its content policy lets it run only its own script, and fetch nothing. */
export function renderPage(survey: Survey): string {
  const { chains, findings, timeline } = survey;
  const findingsOf = (kind: string): Markup[] =>
    findings
      .filter((item) => item.kind === kind)
      .slice(0, FINDINGS_SHOWN)
      .map(finding);
  return html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${allowed(STYLE)}; script-src ${allowed(SCRIPT)}">
<title>Agent decisions</title>
<style>${new Markup(STYLE)}</style>
${header(survey)}
${section('Decisions', decisionMix(survey))}
${Object.entries(HEADINGS).map(([kind, heading]) => section(heading, list(findingsOf(kind))))}
${section('Timeline by host', timelines(timeline))}
${section('Top rules', topRules(survey))}
${section('Policies', list(survey.policies.slice(0, FINDINGS_SHOWN).map(policy)))}
${section('State of the chain', list(chains.map(chain)))}
${section('Incidents', incidents(survey))}
<script>${new Markup(SCRIPT)}</script>
</html>
`.text;
}

function header({ chains, timeline: { hosts, first, last } }: Survey): Markup {
  const broken = chains.filter((state) => state.broken).length;
  return html`<h1>Agent decisions</h1>
    <p class="faint">${counted(hosts.size, 'host')}${hosts.size > 0 && `, ${toSecond(first)} to ${toSecond(last)}`}. Times are UTC.</p>
    <p>${
      broken > 0
        ? html`<b class="deny">${broken} of ${counted(chains.length, 'log')} failed verification.</b> What follows a break cannot be trusted.`
        : html`<b class="good">${counted(chains.length, 'log')} verified.</b>`
    }</p>`;
}

function decisionMix({ decisions }: Survey): Markup {
  const share = (count: number): string => ((100 * count) / (total(decisions) || 1)).toFixed(1);
  return html`<div class="totals"><div><b>${number(total(decisions))}</b>in all</div>${VERDICTS.map(
    (verdict) =>
      html`<div><b class="${verdict}">${number(decisions[verdict])}</b>${verdict}, ${share(decisions[verdict])}%</div>`,
  )}</div>${mixBar(decisions)}`;
}

function finding(item: Finding): Markup {
  const [id] = item.incidents;
  const [subject, rest] = describeFinding(item);
  return html`<code class="subject">${subject}</code> ${rest}
    <small>${toSecond(item.first)} to ${toSecond(item.last)} · ${item.hosts.join(', ')} · ${item.rules.join(', ')} ·
    <a href="#${id}">${id}</a></small>`;
}

function topRules({ rules }: Survey): Markup {
  if (rules.length === 0) return list([]);
  const numbers = (...counts: number[]): Markup[] =>
    counts.map((count) => html`<td class="number">${number(count)}</td>`);
  return html`<table><tr><th>Rule</th>${['warn', 'deny', 'hosts'].map((name) => html`<th class="number">${name}</th>`)}</tr>
    ${rules.map(({ rule, warn, deny, hosts }) => html`<tr><td class="code">${rule}</td>${numbers(warn, deny, hosts)}</tr>`)}</table>`;
}

function policy({ name, version, content_hash, signature, decisions }: Survey['policies'][number]): Markup {
  const approval = signature?.verified
    ? `signed by ${signature.key_id}`
    : (signature?.reason ?? 'no signature checked');
  return html`${name ?? 'Unnamed'}${version !== undefined && ` version ${version}`}, ${counted(decisions, 'decision')}
    <small><code>${content_hash}</code> · ${approval}</small>`;
}

function chain(state: ChainState): Markup {
  const [summary, ...remarks] = describeChain(state);
  return html`<span class="${state.broken ? 'deny' : 'good'}">${summary}</span>${remarks.map((remark) => html`<small>${remark}</small>`)}`;
}

function incidentRow({
  id,
  time,
  host,
  agent,
  session,
  decision,
  outcome,
  rule,
  action,
  reason,
}: Incident): IncidentRow {
  const joined = (...parts: (string | null)[]): string => printable(parts.filter(Boolean).join(' · '));
  return [
    [toSecond(time), id],
    [joined(host), joined(agent, session)],
    [decision, outcome],
    [joined(action), joined(rule, reason)],
  ];
}

function incidents({ incidents: latest, decisions: { warn, deny } }: Survey): Markup {
  const data = JSON.stringify(latest.map(incidentRow)).replaceAll('<', '\\u003c');
  const older = html`The latest ${number(latest.length)} of ${number(warn + deny)} are here: <code>policy log show ID</code> finds the rest.`;
  return html`<input type="search" aria-label="Search incidents" placeholder="Search by incident id, host, rule or action">
    <p class="faint"><output></output> ${latest.length < warn + deny && older}</p>
    <table class="incidents"><thead><tr><th>Time and id</th><th>Host</th><th>Decision</th><th>Action</th></tr></thead><tbody></tbody></table>
    <script type="application/json" id="data">${new Markup(data)}</script>`;
}
