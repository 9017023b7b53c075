import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { REDIS, type Started, start, startRedis } from '../testing/servers.js';
import { type Contender, figure, load, loadGuard, POLICY_BIN, policyvm, race, table } from './harness.js';

const TOKEN = 'a-token-for-the-benchmark';
const CONNECTIONS = 32;
const IN_MEMORY = ['--store', 'memory', '--no-log'];

const folder = mkdtempSync(join(tmpdir(), 'policyvm-'));
const env = { POLICY_TOKEN: TOKEN, POLICY_STATE_DIR: join(folder, 'state') };
const running: Pick<Started, 'stop'>[] = [];
const beside = (file: string): string => fileURLToPath(new URL(file, import.meta.url));
const gitStatus = { tool_name: 'Bash', tool_input: { command: 'git status' }, cwd: folder };

export default async function main(): Promise<void> {
  try {
    await serving();
    await proxying();
    await sharing();
    await memory();
  } finally {
    await Promise.all(running.map(({ stop }) => stop()));
    rmSync(folder, { recursive: true });
  }
}

async function node(...args: string[]): Promise<string> {
  const server = await start(process.execPath, args, /Listening on (\S+)\n/, env);
  running.push(server);
  return server.url;
}

const serve = (...args: string[]): Promise<string> => node(POLICY_BIN, 'serve', '--port', '0', ...args);

function policyFile(name: string, document: object): string {
  writeFileSync(join(folder, name), JSON.stringify(document));
  return join(folder, name);
}

/**
 * Posts one body `each` times on each connection, and counts the answers that hold `wanted`. It writes HTTP by
 * hand, since a client that cost as much as a server would hide the difference between two servers.
 */
async function post(url: string, body: object, each: number, wanted: string): Promise<number> {
  const { host, port, pathname } = new URL(url);
  const text = JSON.stringify(body);
  const headers = `Host: ${host}\r\nAuthorization: Bearer ${TOKEN}\r\nContent-Length: ${Buffer.byteLength(text)}`;
  const request = Buffer.from(`POST ${pathname} HTTP/1.1\r\n${headers}\r\n\r\n${text}`);
  let count = 0;
  const connections = Array.from({ length: CONNECTIONS }, () => {
    const socket = connect({ host: '127.0.0.1', port: Number(port), noDelay: true });
    let left = each;
    socket.write(request);
    socket.on('data', (answer) => {
      if (answer.includes(wanted)) count++;
      if (--left > 0) socket.write(request);
      else socket.destroy();
    });
    return once(socket, 'close');
  });
  await Promise.all(connections);
  return count;
}

function posting(url: string, body: object, each: number, wanted: string): Contender {
  return () => async () => {
    const count = await post(url, body, each, wanted);
    if (count !== each * CONNECTIONS) throw new Error(`only ${count} answers from ${url} held ${wanted}`);
    return count;
  };
}

async function serving(): Promise<void> {
  const request = { type: 'file_read', target: '/home/me/.ssh/id_rsa' };
  const allowed = '"outcome":"allowed"';
  const times = await race(
    {
      'A bare `node:http` echo': posting(await node(beside('peers/echo.cjs')), request, 200, '200 OK'),
      'Plain decisions': posting(
        `${await serve('-p', 'builtin:default')}/v1/decide`,
        request,
        200,
        'forbidden_paths',
      ),
      '`git status`, in memory with no log': posting(
        `${await serve(...IN_MEMORY)}/v1/check`,
        gitStatus,
        30,
        allowed,
      ),
      '`git status`, with SQLite and the log': posting(`${await serve()}/v1/check`, gitStatus, 15, allowed),
    },
    { rounds: 11, warmUps: 3 },
  );
  const rows = Object.entries(times).map(([name, time]) => [
    name,
    figure(1e9 / time, 'a second'),
    figure(
      (100 * times['A bare `node:http` echo']) / time,
      '%',
      name === 'Plain decisions' ? { atLeast: 70 } : {},
    ),
  ]);
  table(`\`policy serve\`, on ${CONNECTIONS} connections`, ['Requests', 'Rate', 'Of the echo'], rows);
}

async function proxying(): Promise<void> {
  const policy = policyFile('mcp.json', { hushspec: '1.0.0', rules: { tool_access: { allow: ['echo'] } } });

  const ours = (...flags: string[]): string[] => [
    POLICY_BIN,
    'mcp',
    '-p',
    policy,
    ...flags,
    '--',
    process.execPath,
  ];

  async function calling(proxy: string[] = []): Promise<Contender> {
    const args = [...proxy, beside('../testing/mcp-server.mjs')];
    const client = new Client({ name: 'bench', version: '1.0.0' });
    await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
    running.push({ stop: () => client.close() });
    return () => async () => {
      for (let call = 0; call < 200; call++) {
        const { isError } = await client.callTool({ name: 'echo', arguments: { text: `call ${call}` } });
        if (isError) throw new Error('the call was refused');
      }
      return 200;
    };
  }

  const { direct, relay, ...proxied } = await race(
    {
      direct: await calling(),
      relay: await calling([beside('peers/relay.cjs'), join(folder, 'relay.log'), process.execPath]),
      'In memory with no log': await calling(ours(...IN_MEMORY)),
      'With SQLite': await calling(ours('--no-log')),
      'With SQLite and the log, the default': await calling(ours()),
    },
    { rounds: 11, warmUps: 8 },
  );
  const rows = Object.entries(proxied).map(([name, time]) => [
    name,
    figure(time, 'ns'),
    figure(time - direct, 'ns', { atMost: 500_000 }),
  ]);
  table(
    '`policy mcp`, a call at a time',
    ['Proxy', 'A call', 'Added'],
    [
      ['None', figure(direct, 'ns'), ''],
      ...rows,
      [
        'A bare relay that only flushes each request to disk',
        figure(relay, 'ns'),
        figure(relay - direct, 'ns'),
      ],
    ],
  );
}

async function sharing(): Promise<void> {
  if (!REDIS) throw new Error('this benchmark needs redis-server');
  const redis = await startRedis();
  running.push(redis);
  const [budget, each] = [2000, 50];
  const risk_factors = [{ id: 'runs', name: 'Runs', weight: 1, when: 'effect.verb == "exec"' }];
  const pack = policyFile('budget.json', { version: 1, risk_factors, budget: { session: budget } });
  const urls = [
    await serve('-p', pack, '--no-log', '--store', redis.url),
    await serve('-p', pack, '--no-log', '--store', redis.url),
  ];
  const counts = await Promise.all(
    urls.map((url) => post(`${url}/v1/check`, gitStatus, each, '"outcome":"allowed"')),
  );
  const total = figure(counts[0]! + counts[1]!, 'calls', { atLeast: budget, atMost: budget });
  table(
    'Two servers racing for one session in Redis',
    ['Sent', 'Budget', 'Allowed', 'By each server'],
    [[figure(2 * CONNECTIONS * each, 'calls'), figure(budget, 'calls'), total, counts.join(' and ')]],
  );
}

async function memory(): Promise<void> {
  const { createGuard } = await loadGuard();
  const guard = createGuard({
    program: load(policyvm.compileFile('builtin:coding-agent').bytes),
    workspace: folder,
  });
  const rows: string[][] = [];
  let first: number | undefined;
  for (let call = 1; call <= 1_000_000; call++) {
    const session = Math.floor((call - 1) / 10);
    const { decision } = await guard.check({
      tool_name: 'Read',
      tool_input: { file_path: `src/${call}.ts` },
      session_id: `session ${session}`,
      untrusted: session % 2 === 0,
    });
    if (decision !== 'allow') throw new Error(`call ${call} was not allowed`);
    // By the first of these, the store has begun to forget.
    if (call < 400_000 || call % 200_000 > 0) continue;
    gc!();
    const { heapUsed } = process.memoryUsage();
    first ??= heapUsed;
    const counts = [figure(call, 'calls'), figure(session + 1, 'sessions')];
    rows.push([...counts, figure(heapUsed / 1e6, 'MB'), figure(heapUsed / first, 'x', { atMost: 1.1 })]);
  }
  table('One guard in memory, with half of its sessions tainted', ['After', 'In', 'Heap', 'Growth'], rows);
}
