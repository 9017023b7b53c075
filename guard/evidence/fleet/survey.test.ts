import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { expect, it } from 'vitest';
import { scratch } from '../../../testing/cli.js';
import { allowing, egress, linesOf, programOf, writeLog } from '../../../testing/evidence.js';
import { toOcsf } from './ocsf.js';
import { surveyFleet } from './survey.js';

const HOUR = 3_600_000;
const strict = allowing('good.example');

/** Each event is `[host, request, { hour, program, agent }]`. */
function logsOf(events) {
  const folder = scratch();
  for (const [host, request, { hour = 0, program = strict, agent } = {}] of events) {
    const options = { time: new Date(1.8e12 + hour * HOUR), actor: { agent_id: agent } };
    writeLog(join(folder, host), program, [typeof request === 'string' ? egress(request) : request], options);
  }
  return [...new Set(events.map(([host]) => host))].map((host) => [join(folder, host)]);
}

const found = (events) =>
  surveyFleet(logsOf(events)).findings.map(({ kind, by, count }) => `${kind} ${by} ${count}`);

it('one destination denied on two hosts is a campaign, however it is spelled', () => {
  const events = [
    ['a', 'https://u:hunter22@Evil.Example:8443/x'],
    ['b', 'evil.example.'],
    ['b', 'good.example'],
  ];
  const { findings, decisions } = surveyFleet(logsOf(events));
  expect(findings).toMatchObject([
    { kind: 'campaign', by: 'destination', key: 'evil.example', host_count: 2 },
  ]);
  expect(decisions).toEqual({ allow: 1, warn: 0, deny: 2 });
});

it('so is one request in different home folders', () => {
  const program = programOf({ forbidden_paths: { patterns: ['**/.ssh/**'] } });
  const read = (home) => ({ type: 'file_read', target: `${home}/.ssh/id` });
  expect(
    found([
      ['a', read('/home/ann'), { program }],
      ['b', read('/Users/bo'), { program }],
    ]),
  ).toEqual(['campaign request 2']);
});

it('so are three agents of one host, and one rule on three hosts', () => {
  expect(found(['x', 'y', 'z'].map((agent) => ['a', 'evil.example', { agent }]))).toEqual([
    'campaign destination 3',
  ]);
  expect(found(['a', 'b', 'c'].map((host) => [host, `${host}.example`]))).toEqual(['campaign rule 3']);
});

it('repetition on one host is friction', () => {
  expect(found([0, 1, 2].map((hour) => ['a', 'docs.example', { hour }]))).toEqual(['friction destination 3']);
});

it('so is a daily habit of many hosts, and a question that they are all asked', () => {
  const daily = [0, 1, 2, 3, 4].flatMap((day) =>
    ['a', 'b'].map((host) => [host, 'docs.example', { hour: 24 * day }]),
  );
  expect(found(daily)).toEqual(['friction destination 10']);
  const program = programOf({ tool_access: { require_confirmation: ['deploy'] } });
  expect(
    found(['a', 'b', 'c'].map((host) => [host, { type: 'tool_call', target: 'deploy' }, { program }])),
  ).toEqual(['friction request 3']);
});

it('hosts far apart in time are no campaign, but those either side of midnight are', () => {
  expect(
    found([
      ['a', 'evil.example'],
      ['b', 'evil.example', { hour: 25 }],
    ]),
  ).toEqual([]);
  expect(
    found([
      ['a', 'evil.example'],
      ['b', 'evil.example', { hour: 23 }],
    ]),
  ).toEqual(['campaign destination 2']);
});

it('a destination denied here and allowed there is flagged', () => {
  const logs = logsOf([
    ['a', 'evil.example'],
    ['b', 'evil.example', { program: programOf({}) }],
  ]);
  expect(surveyFleet(logs).findings).toMatchObject([{ kind: 'split', hosts: logs[0], allowed_on: logs[1] }]);
});

it('a broken chain is reported, and hides nothing after the break', () => {
  const logs = logsOf([
    ['a', 'good.example'],
    ['a', 'evil.example'],
    ['b', 'evil.example'],
  ]);
  const [[file]] = logs;
  writeFileSync(file, linesOf(file).with(1, 'rubbish').join('\n'));
  const events = toOcsf(surveyFleet(logs), new Date(5));
  expect(events.map(({ finding_info }) => finding_info.types[0])).toEqual(['broken_chain', 'campaign']);
  for (const event of events) {
    expect(event).toMatchObject({
      category_uid: 2,
      class_uid: 2004,
      type_uid: 100 * event.class_uid + event.activity_id,
      severity_id: 4,
      time: 5,
      metadata: { version: '1.3.0', product: { name: 'policyvm', vendor_name: 'policyvm' } },
      finding_info: { uid: expect.any(String), title: expect.any(String) },
    });
  }
  expect(events[1].observables).toEqual([
    { name: 'unmapped.destination', type_id: 1, value: 'evil.example' },
  ]);
});

it('OCSF findings have only the attributes of their class and its objects, in the types that it gives them', () => {
  const [text, integer] = [v.pipe(v.string(), v.nonEmpty()), v.pipe(v.number(), v.integer())];
  const entries = (names, schema) => Object.fromEntries(names.split(' ').map((name) => [name, schema]));
  const listOf = (members) => v.optional(v.array(v.strictObject(members)));
  const DetectionFinding = v.strictObject({
    ...entries('activity_id category_uid class_uid severity_id status_id time type_uid', integer),
    ...entries('activity_name category_name class_name message severity status type_name', text),
    ...entries('count start_time end_time', integer),
    metadata: v.strictObject({
      version: text,
      product: v.strictObject(entries('name vendor_name version', text)),
    }),
    finding_info: v.strictObject({
      ...entries('uid title desc', text),
      ...entries('first_seen_time last_seen_time', integer),
      types: v.array(text),
      related_events: listOf({ uid: text }),
    }),
    resources: listOf({ name: text, type: text }),
    observables: listOf({ name: text, type_id: integer, value: text }),
    unmapped: v.looseObject({}),
  });
  const logs = logsOf([
    ['a', 'http://[2001:db8::1]:80/'],
    ['b', '[2001:db8::1]'],
    ...Array(3).fill(['a', '192.0.2.1']),
    ['c', 'good.example', { program: allowing('other.example') }],
    ['a', 'good.example'],
  ]);
  const events = toOcsf(surveyFleet(logs)).map((event) => v.parse(DetectionFinding, event));
  const observed = events.flatMap(({ severity_id, observables = [], unmapped }) =>
    observables.map(({ type_id, value }) => [severity_id, type_id, value, value === unmapped.destination]),
  );
  expect(observed).toEqual([
    [4, 2, '2001:db8::1', true],
    [3, 1, 'good.example', true],
    [2, 2, '192.0.2.1', true],
  ]);
});
