import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { afterAll, beforeAll, expect, it, onTestFinished } from 'vitest';
import { compileFile } from '../../compiler/node.js';
import { scratch } from '../../testing/cli.js';
import { describeIf } from '../../testing/corpora.js';
import { REDIS, type Started, startRedis } from '../../testing/servers.js';
import { sessionStoreContract } from '../../testing/session-store.js';
import { load } from '../../vm/index.js';
import { createGuard } from '../guard.js';
import { redisStore } from './redis.js';

const charge = (session) => ({ session: { ...session, spent: session.spent + 1 } });

it.each([
  'http://u:hunter2@store.example',
  'redis://',
  'redis://:100%@store.example',
  'redis:///0',
  'memory',
])('refuses the URL %s', (url) => {
  expect(() => redisStore(url)).toThrow(
    /^the store must be a redis:.* URL, with any password percent-encoded$/,
  );
});

describeIf(REDIS, 'redis-server', 'in Redis', () => {
  let shared: Started;
  beforeAll(async () => {
    shared = await startRedis();
  });
  afterAll(() => shared.stop());

  function open(url = shared.url, options = { key: randomUUID() }) {
    const store = redisStore(url, options);
    onTestFinished(() => store.close());
    return store;
  }

  async function ownServer(...args) {
    const server = await startRedis(...args);
    onTestFinished(server.stop);
    return server;
  }

  sessionStoreContract(open);

  it('loses no update when several connections race', async () => {
    const stores = [1, 2, 3].map(() => open(shared.url, { key: 'race' }));
    const results = await Promise.all(
      Array.from({ length: 300 }, (_, at) => stores[at % 3].update('a', charge)),
    );
    expect(new Set(results.map(({ session }) => session.spent)).size).toBe(300);
  });

  it('lists more sessions than one scan holds, and one named like the panic', async () => {
    const store = open();
    await Promise.all(['panic', ...Array(2500).keys()].map((id) => store.update(String(id), charge)));
    const { sessions, panic } = await store.list();
    expect([sessions.size, panic]).toEqual([2501, undefined]);
  });

  it('denies while the server is down, and recovers by itself', async () => {
    const folder = scratch();
    const server = await ownServer(folder);
    const guard = createGuard({
      program: load(compileFile('builtin:default').bytes),
      store: open(server.url),
    });
    const check = () => guard.check({ tool_name: 'Read', tool_input: { file_path: 'a.txt' } });
    expect((await check()).decision).toBe('allow');
    await server.stop();
    for (const ruling of [await check(), await check()])
      expect(ruling).toMatchObject({
        decision: 'deny',
        reason: expect.stringContaining('the session store at'),
      });
    await ownServer(folder);
    expect((await check()).decision).toBe('allow');
  });

  it('gives up on a silent server, for every waiting call at once', async () => {
    const server = await ownServer();
    const store = open(server.url, { waitMs: 1500 });
    await store.update('a', charge);
    server.child.kill('SIGSTOP');
    const results = await Promise.allSettled(Array.from({ length: 200 }, () => store.update('a', charge)));
    expect(results.filter(({ status }) => status !== 'rejected')).toEqual([]);
    expect(results[0].reason.message).toContain('no answer in 1500 ms');
    server.child.kill('SIGCONT');
    expect((await store.update('a', charge)).session.spent).toBe(2);
  });

  it('signs in over TCP, and never shows a password', async () => {
    const probe = createServer().listen(0, '127.0.0.1');
    await once(probe, 'listening');
    const { port } = probe.address();
    await once(probe.close(), 'close');
    await ownServer(undefined, '--requirepass', 'hunter2', '--bind', '127.0.0.1', '--port', String(port));
    const signedIn = (password) => open(`valkey://:${password}@127.0.0.1:${port}/1`).update('a', charge);
    await signedIn('hunter2');
    const { message } = await signedIn('hunter3').catch((error) => error);
    expect(message).toContain('WRONGPASS');
    expect(message).not.toContain('hunter');
  });
});
