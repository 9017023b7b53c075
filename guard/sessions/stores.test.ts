import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scratch } from '../../testing/cli.js';
import { sessionStoreContract } from '../../testing/session-store.js';
import { openDatabase } from './libsql.js';
import { memoryStore } from './memory.js';
import { sqliteStore } from './sqlite.js';

const set = (fields) => (session) => ({ session: { ...session, ...fields } });

describe('in memory', () => {
  sessionStoreContract(memoryStore);

  it('stays bounded, and keeps taint and panic through a flood of sessions', async () => {
    const store = memoryStore({ capacity: 10 });
    await store.update('tainted', set({ calls: 1 }));
    await store.update('tainted', set({ untrusted: true }));
    await store.update('stopped', set({ panic: 'why' }));
    for (let id = 0; id < 1000; id++) await store.update(`clean ${id}`, set({ calls: 1 }));
    const { sessions } = await store.list();
    expect(sessions.size).toBeLessThanOrEqual(22);
    expect(sessions.get('tainted')).toMatchObject({ calls: 1, untrusted: true });
    expect(sessions.get('stopped').panic).toBe('why');
  });
});

describe('in SQLite', () => {
  function open(file = join(scratch(), 'new folder', 'sessions.db')) {
    const store = sqliteStore(file, { waitMs: 20 });
    onTestFinished(() => store.close());
    return store;
  }

  sessionStoreContract(open);

  it('fails while another holds the lock, and works afterwards', async () => {
    const file = join(scratch(), 'sessions.db');
    const store = open(file);
    await store.update('a', set({ calls: 1 }));
    const holder = openDatabase(file, 0);
    holder.exec('BEGIN EXCLUSIVE');
    await expect(store.update('a', set({}))).rejects.toThrow(/sessions\.db failed: .*locked/);
    holder.exec('ROLLBACK');
    expect((await store.update('a', set({}))).session.calls).toBe(1);
  });

  it('gives the cause and charges no failed call when SQLite itself undoes a transaction', async () => {
    const file = join(scratch(), 'sessions.db');
    const store = open(file);
    await store.list();
    openDatabase(file, 0).exec(`CREATE TRIGGER full BEFORE INSERT ON sessions WHEN NEW.id = '"a"'
      BEGIN SELECT RAISE(ROLLBACK, 'disk is full'); END`);
    const ids = ['before', 'a', 'after'];
    const outcomes = await Promise.allSettled(ids.map((id) => store.update(id, set({ calls: 1 }))));
    expect(outcomes[1].reason.message).toContain('disk is full');
    const { sessions } = await store.list();
    expect(ids.map((id) => sessions.has(id))).toEqual(outcomes.map(({ status }) => status === 'fulfilled'));
  });

  it('has stored all that it was given once it is closed', async () => {
    const file = join(scratch(), 'sessions.db');
    const store = open(file);
    for (const id of ['a', 'b', 'c']) store.update(id, set({ calls: 1 }));
    store.setPanic('why');
    await store.close();
    const { sessions, panic } = await open(file).list();
    expect([sessions.size, panic]).toEqual([3, 'why']);
  });

  it('keeps a panic when a second one cannot be written', async () => {
    const file = join(scratch(), 'sessions.db');
    const store = open(file);
    await store.setPanic('first');
    openDatabase(file, 0).exec(
      `CREATE TRIGGER full BEFORE INSERT ON panic BEGIN SELECT RAISE(ABORT, 'disk is full'); END`,
    );
    await expect(store.setPanic('second')).rejects.toThrow('disk is full');
    expect((await store.list()).panic).toBe('first');
  });

  it('fails on a file that is not a database, rather than start again', async () => {
    const folder = scratch({
      'sessions.db': 'not a database, but long enough to be taken for one'.repeat(9),
    });
    await expect(open(join(folder, 'sessions.db')).update('a', set({}))).rejects.toThrow(/not a database/);
  });
});
