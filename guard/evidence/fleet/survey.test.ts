import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as v from 'valibot';
import { describe, expect, it } from 'vitest';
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

describe('OCSF 1.3.0', () => {
  const text = v.pipe(v.string(), v.nonEmpty(), v.maxBytes(65_535));
  const integer = v.pipe(v.number(), v.integer());
  const entries = (names, schema) => Object.fromEntries(names.split(' ').map((name) => [name, schema]));
  const exactly = (facts) =>
    Object.fromEntries(Object.entries(facts).map(([name, fact]) => [name, v.literal(fact)]));
  const listOf = (item) => v.optional(v.array(item));
  const observable = (facts, value) => v.strictObject({ name: text, ...exactly(facts), value });
  const LABEL = '[a-z0-9]([a-z0-9-]*[a-z0-9])?';

  /** The attributes that we write. They include all that the class and its objects require. */
  const DetectionFinding = v.pipe(
    v.strictObject({
      ...exactly({
        category_uid: 2,
        category_name: 'Findings',
        class_uid: 2004,
        class_name: 'Detection Finding',
      }),
      ...exactly({ activity_id: 1, activity_name: 'Create', status_id: 1, status: 'New' }),
      ...exactly({ type_uid: 200401, type_name: 'Detection Finding: Create' }),
      ...entries('severity_id time', integer),
      ...entries('message severity', text),
      ...entries('count start_time end_time', v.optional(integer)),
      metadata: v.strictObject({
        version: v.literal('1.3.0'),
        product: v.strictObject(entries('name vendor_name version', text)),
      }),
      finding_info: v.strictObject({
        ...entries('uid title desc', text),
        ...entries('first_seen_time last_seen_time', v.optional(integer)),
        types: v.array(text),
        related_events: listOf(v.strictObject({ uid: text })),
      }),
      resources: listOf(v.strictObject({ name: text, type: text })),
      observables: listOf(
        v.union([
          observable({ type_id: 1 }, v.pipe(text, v.regex(new RegExp(`^(${LABEL}\\.)*${LABEL}$`)))),
          observable({ type_id: 2 }, v.pipe(text, v.maxLength(40), v.ip())),
          observable({ type_id: 99, type: 'Destination' }, text),
        ]),
      ),
      unmapped: v.looseObject({}),
    }),
    v.check(({ severity_id, severity }) => ({ 2: 'Low', 3: 'Medium', 4: 'High' })[severity_id] === severity),
    v.check(({ observables = [], unmapped }) =>
      observables.every(
        ({ name, value }) => name === 'unmapped.destination' && value === unmapped.destination,
      ),
    ),
  );
  const eventsOf = (survey) => toOcsf(survey).map((event) => v.parse(DetectionFinding, event));
  const observed = (logs) =>
    eventsOf(surveyFleet(logs)).flatMap(({ severity_id, observables = [] }) =>
      observables.map(({ type_id, value }) => [severity_id, type_id, value]),
    );

  it('fits each kind of finding', () => {
    const logs = logsOf([
      ['a', 'http://[2001:db8::1]:80/'],
      ['b', '[2001:db8::1]'],
      ...Array(3).fill(['a', '192.0.2.1']),
      ['c', 'good.example', { program: allowing('other.example') }],
      ['a', 'good.example'],
    ]);
    expect(observed(logs)).toEqual([
      [4, 2, '2001:db8::1'],
      [3, 1, 'good.example'],
      [2, 2, '192.0.2.1'],
    ]);
  });

  it.each(['a_b.example', '$host', '-a.example', '...'])(
    'calls %s neither a host name nor an address',
    (target) => {
      expect(observed(logsOf(Array(3).fill(['a', target])))).toEqual([[2, 99, expect.any(String)]]);
    },
  );

  it('cuts texts to the length that it allows', () => {
    const long = 'é'.repeat(70_000);
    const [finding] = surveyFleet(logsOf(Array(3).fill(['a', 'evil.example']))).findings;
    const chains = [{ broken: { file: 'a', line: 1, reason: 'malformed', detail: long } }];
    expect(eventsOf({ chains, findings: [{ ...finding, key: long }] })).toHaveLength(2);
  });
});
