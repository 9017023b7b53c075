import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { batched } from '../batch.js';
import { messageOf } from '../errors.js';
import { openDatabase } from './libsql.js';
import { NEW_SESSION, type Session, type SessionStore } from './session.js';

// A rollback journal, unlike a write-ahead log, needs no recovery when each process writes once and exits.
// Without syncing, a killed process loses nothing; a power cut can break the file, which then denies.
const SCHEMA = `
  PRAGMA journal_mode = TRUNCATE;
  PRAGMA synchronous = OFF;
  CREATE TABLE IF NOT EXISTS sessions (id TEXT PRIMARY KEY, state TEXT NOT NULL) WITHOUT ROWID;
  CREATE TABLE IF NOT EXISTS panic (reason TEXT NOT NULL);
`;

function connect(path: string, waitMs: number) {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  const database = openDatabase(path, waitMs);
  database.exec(SCHEMA);
  return {
    ...database,
    panic: database.query<{ reason: string }>('SELECT reason FROM panic'),
    read: database.query<{ state: string }>('SELECT state FROM sessions WHERE id = ?'),
    write: database.command('REPLACE INTO sessions VALUES (?, ?)'),
  };
}

type Connection = ReturnType<typeof connect>;

/** Does `work` now, and returns or throws later, so that one broken session fails no other's call. */
function outcomeOf<Result>(work: (connection: Connection) => Result, connection: Connection): () => Result {
  try {
    const result = work(connection);
    return () => result;
  } catch (error) {
    // On a full disk SQLite undoes the whole transaction, and later work would run outside it.
    if (!connection.isInTransaction()) throw error;
    return () => {
      throw error;
    };
  }
}

/** Sessions in a file that any number of processes share. SQLite is loaded at the first use. */
export function sqliteStore(path: string, { waitMs = 8000 } = {}): SessionStore {
  let connection: Connection | undefined;
  let latest: Promise<() => unknown> | undefined;

  const inTransaction = batched((works: ((connection: Connection) => unknown)[]) => {
    connection ??= connect(path, waitMs);
    return connection.transaction(() => works.map((work) => outcomeOf(work, connection!)));
  });

  async function atomically<Result>(work: (connection: Connection) => Result): Promise<Result> {
    try {
      latest = inTransaction(work);
      return (await latest)() as Result;
    } catch (cause) {
      throw new Error(`the session store ${path} failed: ${messageOf(cause)}`, { cause });
    }
  }

  return {
    update: (id, change) =>
      atomically(({ read, write, panic }) => {
        // As JSON, an id with a NUL or half a surrogate pair reaches SQLite whole.
        const key = JSON.stringify(id);
        const row = read(key);
        const result = change(row ? JSON.parse(row.state) : NEW_SESSION, panic()?.reason);
        const state = JSON.stringify(result.session);
        if (state !== row?.state) write(key, state);
        return result;
      }),
    forget: (id) =>
      atomically(({ command }) => {
        command('DELETE FROM sessions WHERE id = ?')(JSON.stringify(id));
      }),
    list: () =>
      atomically(({ query, panic }) => {
        const all = query<{ pairs: string }>(
          'SELECT json_group_array(json_array(json(id), json(state))) AS pairs FROM sessions',
        );
        return { sessions: new Map<string, Session>(JSON.parse(all()!.pairs)), panic: panic()?.reason };
      }),
    setPanic: (reason) =>
      atomically(({ exec, command }) => {
        // One statement, because work that fails halfway is not undone, and must not lift a panic.
        if (reason === undefined) exec('DELETE FROM panic');
        else command('REPLACE INTO panic (rowid, reason) VALUES (1, ?)')(reason);
      }),
    async close() {
      await latest?.catch(() => {});
      connection?.close();
      connection = undefined;
    },
  };
}
