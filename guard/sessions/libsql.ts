import { createRequire } from 'node:module';

type Handle = object;

/** The part of libsql's native module that is used. package.json pins the version that has this shape. */
interface Binding {
  databaseOpen(path: string, token: '', cipher: 'aes256cbc', key: '', waitMs: number, remoteKey: ''): Handle;
  databaseExecSync(this: Handle, sql: string): void;
  databasePrepareSync(this: Handle, sql: string): Handle;
  databaseInTransaction(database: Handle): boolean;
  databaseClose(this: Handle): void;
  statementGet(this: Handle, parameters: string[]): unknown;
  statementRun(this: Handle, parameters: string[]): unknown;
}

export interface Database {
  exec(sql: string): void;
  /** Prepares a query, and returns a function that gives its first row. */
  query<Row>(sql: string): (...parameters: string[]) => Row | undefined;
  command(sql: string): (...parameters: string[]) => void;
  /** Runs `work` while holding the write lock, and undoes it if it throws. */
  transaction<Result>(work: () => Result): Result;
  isInTransaction(): boolean;
  close(): void;
}

const ABIS: Partial<Record<NodeJS.Platform, string[]>> = {
  linux: ['-gnu', '-musl', '-gnueabihf', '-musleabihf'],
  win32: ['-msvc'],
};

/**
 * libsql's own loader takes a whole process report to tell glibc from musl, which costs more than the rest
 * of a hook. Trying each build in turn costs nothing.
 */
function loadBinding(): Binding {
  const require = createRequire(import.meta.url);
  let cause: unknown;
  for (const abi of ABIS[process.platform] ?? ['']) {
    try {
      return require(`@libsql/${process.platform}-${process.arch}${abi}/index.node`);
    } catch (error) {
      cause ??= error;
    }
  }
  throw new Error(`libsql has no build that loads on ${process.platform}-${process.arch}`, { cause });
}

let binding: Binding | undefined;

/** Opens or creates a database. A statement waits up to `waitMs` for another process's lock. */
export function openDatabase(path: string, waitMs: number): Database {
  binding ??= loadBinding();
  const native = binding;
  const handle = native.databaseOpen(path, '', 'aes256cbc', '', waitMs, '');
  const exec = (sql: string): void => native.databaseExecSync.call(handle, sql);
  const isInTransaction = (): boolean => native.databaseInTransaction(handle);
  return {
    exec,
    isInTransaction,
    query<Row>(sql: string) {
      const statement = native.databasePrepareSync.call(handle, sql);
      return (...parameters) => native.statementGet.call(statement, parameters) as Row | undefined;
    },
    command(sql) {
      const statement = native.databasePrepareSync.call(handle, sql);
      return (...parameters) => native.statementRun.call(statement, parameters);
    },
    transaction(work) {
      exec('BEGIN IMMEDIATE');
      try {
        const result = work();
        exec('COMMIT');
        return result;
      } finally {
        if (isInTransaction()) exec('ROLLBACK');
      }
    },
    close: () => native.databaseClose.call(handle),
  };
}
