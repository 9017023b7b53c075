import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { promisify } from 'node:util';
import { describe, expect, it, onTestFinished } from 'vitest';
import { connectCollector, createGuard, generateKeyPair, verifyLog } from '../../guard/index.js';
import { describeBrowser, openPage } from '../../testing/browser.js';
import { POLICY_BIN, policy, scratch } from '../../testing/cli.js';
import { allowing, egress, hushspec, linesOf, writeLog } from '../../testing/evidence.js';

const program = allowing('good.example');
const HOSTILE = '</script><img src=x onerror=alert(1)>\u001b[2J\u202e\0';

function setUp() {
  const cwd = scratch({ 'new.yaml': hushspec({ egress: { allow: ['evil.example'], default: 'block' } }) });
  const requests = ['good.example', 'evil.example', `https://b.example/${HOSTILE}`].map(egress);
  const [receipts] = ['a', 'b'].map((host) =>
    writeLog(join(cwd, 'logs', host, 'log.jsonl'), program, [...requests, { type: HOSTILE }], {
      actor: { agent_id: HOSTILE },
      log: { maxBytes: 2000 },
    }),
  );
  const run = (line) => policy(line.split(' '), { cwd, env: { POLICY_STATE_DIR: join(cwd, 'logs/a') } });
  return { cwd, run, receipts, file: join(cwd, 'logs/a/log.jsonl') };
}

it('`log verify` follows rotations, and tells a torn line from tampering', () => {
  const { run, file } = setUp();
  expect(run('log verify').stdout).toMatch(/intact, 9 entries in 3 files/);
  expect(run('log verify logs/a/log.jsonl logs/a/log.000001.jsonl').stdout).toMatch(/intact, 9 entries/);
  appendFileSync(file, '{"entry_hash":"sha');
  expect(run('log verify')).toMatchObject({ status: 0, stdout: expect.stringContaining('line 4 is torn') });
  writeFileSync(file, readFileSync(file, 'utf8').replace('"deny"', '"allow"'));
  const { status, stdout } = run('log verify --json');
  expect([status, JSON.parse(stdout)]).toMatchObject([
    1,
    { valid: false, file, line: 3, reason: 'entry_hash_mismatch' },
  ]);
  expect(run('fleet logs').status).toBe(1);
  expect(run('log verify nowhere').stderr).toBe('error: nowhere: no such log\n');
});

it('a log long enough for several threads gets the same answers', () => {
  const { cwd, run } = setUp();
  const file = join(cwd, 'long.jsonl');
  const bulky = { ...egress('a'), context: { notes: Array(200).fill('x '.repeat(2000)) } };
  const { privateKey, publicKey } = generateKeyPair();
  writeFileSync(join(cwd, 'key.pem'), publicKey);
  writeLog(file, program, Array(28).fill(bulky), { log: { maxBytes: 18 * 2 ** 20, key: privateKey } });
  const files = ['long.000001.jsonl', 'long.jsonl'].map((name) => join(cwd, name));
  const verify = (more = '') => JSON.parse(run(`log verify ${file} --json --keyring key.pem${more}`).stdout);
  const lines = linesOf(files[0]);
  expect(verify(` --head ${JSON.parse(lines[15]).entry_hash}`)).toEqual({ valid: true, ...verifyLog(files) });
  expect(verify(` --head sha256:${'1'.repeat(64)}`).reason).toBe('anchor_missing');
  // These lie on either side of the first cut between slices.
  for (const at of [10, 11, 12]) {
    writeFileSync(files[0], lines.toSpliced(at, 1).join('\n'));
    expect(verify()).toMatchObject({ valid: false, line: at + 1 });
  }
  writeFileSync(files[0], lines.slice(0, -1).join('\n'));
  expect(verify()).toMatchObject({ file, line: 1, reason: 'rotation_mismatch' });
});

it('a suite fails on a receipt that differs in a member it spells', () => {
  const expected = { decision: 'allow', receipt: { action: { target: 'b' } } };
  const cases = [{ description: 'one', action: egress('a'), expect: expected }];
  const cwd = scratch({
    'a.test.yaml': JSON.stringify({ hushspec_test: '0.2.0', policy: JSON.parse(hushspec({})), cases }),
  });
  expect(policy(['test', 'a.test.yaml'], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('got {"action":{"target":"a"}}'),
  });
});

it('`log replay` lists what would change', () => {
  const { run } = setUp();
  const { stdout } = run('log replay -p new.yaml');
  expect(stdout).toContain('allow -> deny  egress good.example');
  expect(stdout).toContain('deny -> allow  egress evil.example');
  expect(stdout).toContain('4 decisions: 2 the same, 1 stricter, 1 looser, 0 cannot be judged');
});

it("`log show` and `fleet` print an agent's text as text", () => {
  const { run, receipts } = setUp();
  const shown = run(`log show ${receipts[3].receipt_id}`).stdout;
  const fleet = run('fleet logs --exit-code');
  expect(JSON.parse(shown)).toEqual(receipts[3]);
  expect(fleet).toMatchObject({
    status: 2,
    stdout: expect.stringContaining('evil.example was stopped 2 times on 2 hosts'),
  });
  for (const obeyed of ['\u001b', '\u202e']) expect(shown + fleet.stdout).not.toContain(obeyed);
});

it('`fleet` counts a log once, however often it was copied, but hides no forged copy', () => {
  const { cwd, run, file } = setUp();
  const copy = (name) => cpSync(join(cwd, 'logs/a'), join(cwd, 'copies', name), { recursive: true });
  copy('monday');
  appendFileSync(join(cwd, 'copies/monday/log.jsonl'), '{"entry_h');
  writeLog(file, program, [egress('evil.example')]);
  copy('tuesday');
  copy('latest');
  expect(run('fleet copies --exit-code')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('5 decisions from 1 host in 3 logs'),
  });
  const forged = join(cwd, 'copies/monday/log.jsonl');
  writeFileSync(forged, readFileSync(forged, 'utf8').replace('"deny"', '"allow"'));
  expect(run('fleet copies')).toMatchObject({ status: 1, stdout: expect.stringContaining('9 decisions') });
});

it('no log of a folder is left out in silence', () => {
  const { cwd, run, file } = setUp();
  renameSync(file, `${file}.gz`);
  expect(run('log verify').stdout).toContain('intact, 6 entries in 2 files');
  writeLog(join(cwd, 'logs/C.JSONL'), program, [egress('a')]);
  writeFileSync(join(cwd, 'logs/b/._log.jsonl'), '\0\x05\n');
  expect(run('fleet logs')).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('in 3 logs'),
    stderr: expect.stringContaining('log.jsonl.gz is left out'),
  });
});

it('an empty --keyring is not taken for none, and a report does not replace its keyring', () => {
  const { run } = setUp();
  for (const command of ['log verify', 'fleet']) expect(run(`${command} --keyring=`).status).toBe(1);
  run('keygen');
  expect(run('report --keyring policy.pub.pem -o policy.pub.pem').stderr).toContain('also an input');
});

describeBrowser('the report', () => {
  it("shows the fleet, finds an incident by id, and keeps agents' text as text", async () => {
    const { cwd, run, receipts } = setUp();
    expect(run('report logs -o report.html').status).toBe(0);
    const { page, problems } = await openPage(join(cwd, 'report.html'));
    const section = (name) => page.locator('section', { has: page.getByRole('heading', { name }) });
    const rows = page.locator('.incidents tbody tr');
    expect(await section('Campaigns').innerText()).toContain('evil.example');
    expect(await section('State of the chain').innerText()).toContain('intact');
    expect([await section('Timeline').locator('svg').count(), await rows.count()]).toEqual([2, 6]);

    await page.getByRole('searchbox').fill(receipts[2].receipt_id);
    expect(await rows.allInnerTexts()).toEqual([
      expect.stringContaining('</script><img src=x onerror=alert(1)>'),
    ]);
    await section('Campaigns').getByRole('link').first().click();
    await page.waitForFunction(() => document.querySelector('input').value === location.hash.slice(1));
    expect([await rows.count(), await page.locator('img').count(), problems]).toEqual([1, 0, []]);
  });
});

describe('OTLP', () => {
  async function collector() {
    const state = { records: [], status: 200, endpoint: '' };
    const server = createServer(async (request, response) => {
      const { resourceLogs } = await json(request);
      const accepted = state.status === 200 && request.url === '/v1/logs';
      if (accepted) state.records.push(...resourceLogs[0].scopeLogs[0].logRecords);
      response.writeHead(accepted ? 200 : 400).end('{}');
    }).listen(0, '127.0.0.1');
    onTestFinished(() => server.close().closeAllConnections());
    await once(server, 'listening');
    return Object.assign(state, { endpoint: `http://127.0.0.1:${server.address().port}` });
  }

  it('a guard exports its decisions after answering, without secrets', async () => {
    const { records, endpoint } = await collector();
    const exporter = await connectCollector({ endpoint });
    const guard = createGuard({ program, onReceipt: exporter.emit });
    const { decision } = await guard.check({
      tool_name: 'WebFetch',
      tool_input: { url: 'https://me:hunter22@evil.example' },
      cwd: scratch(),
    });
    expect(records).toEqual([]);
    await exporter.shutdown();
    expect(records).toMatchObject([{ severityText: decision, eventName: 'policy.decision' }]);
    expect(JSON.stringify(records)).not.toContain('hunter22');
  });

  it('`log export` takes the logs of several hosts, but not with one cursor', async () => {
    const { cwd, run } = setUp();
    const { endpoint, records } = await collector();
    expect(run(`log export logs --otlp ${endpoint} --cursor sent`).stderr).toContain('follows one log');
    await promisify(execFile)(process.execPath, [POLICY_BIN, 'log', 'export', 'logs', '--otlp', endpoint], {
      cwd,
    });
    expect(records).toHaveLength(8);
  });

  it('`log export` sends each receipt once, and keeps its place when the collector refuses', async () => {
    const { cwd, file, receipts } = setUp();
    const state = await collector();
    const args = [POLICY_BIN, 'log', 'export', file, '--otlp', state.endpoint, '--cursor', 'sent'];
    const send = () => promisify(execFile)(process.execPath, args, { cwd });
    await send();
    const later = writeLog(file, program, Array(600).fill(egress('a')));
    state.status = 400;
    await expect(send()).rejects.toThrow('did not reach the collector');
    state.status = 200;
    await send();
    expect(state.records.map(({ body }) => JSON.parse(body.stringValue))).toEqual([...receipts, ...later]);
  });
});
