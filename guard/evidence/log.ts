import { fdatasyncSync, fsyncSync, ftruncateSync, mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import manifest from '../../package.json' with { type: 'json' };
import { canonicalJson } from '../../vm/json.js';
import { type Database, openDatabase } from '../sessions/libsql.js';
import { sha256 } from './digest.js';
import { parseJson } from './json.js';
import { archivesOf, lastLine, mendTail, nextArchive, withFile } from './log-files.js';
import type { LogEntry, Receipt } from './schemas.js';
import { scrub } from './scrub.js';
import { parseSigningKey, type SigningKey, signHash } from './sign.js';
import { ZERO_HASH } from './vocabulary.js';

export interface LogOptions {
  /** An Ed25519 private key in PEM, to sign every entry with. */
  key?: string;
  /** The size at which the file is rotated. 64 MiB by default. */
  maxBytes?: number;
}

export interface Log {
  /** Returns the receipt as logged, without secrets, once it is on disk. Otherwise throws, and adds nothing. */
  append(receipt: Receipt): Receipt;
  /** The same for several, with one wait for the disk. */
  appendAll(receipts: readonly Receipt[]): Receipt[];
  close(): void;
}

type Payload = Pick<LogEntry, 'entry_type' | 'receipt' | 'policy_event' | 'log_started'>;
type Link = Pick<LogEntry, 'seq' | 'entry_hash'>;

/** What the next entry needs to know of the last. */
interface Tail extends Link {
  line: string;
  policyHash?: string;
}

interface Writer {
  file: string;
  maxBytes: number;
  key?: SigningKey;
  /** Its own latest entry, which need not be parsed again while the file still ends with it. */
  latest?: Tail;
}

const LOCK_WAIT_MS = 10_000;

/** Opens a hash-linked log that any number of processes may append to. All its state is in the file. */
export function openLog(file: string, { key, maxBytes = 64 * 2 ** 20 }: LogOptions = {}): Log {
  const writer: Writer = { file, maxBytes, key: key === undefined ? undefined : parseSigningKey(key) };
  let mutex: Database | undefined;

  function appendAll(raw: readonly Receipt[]): Receipt[] {
    if (raw.length === 0) return [];
    const receipts = raw.map(scrub);
    const append = (): boolean => withFile(file, 'a+', (fd) => appendIfRoom(fd, receipts, writer));
    try {
      mutex ??= openMutex(`${file}.mutex`);
      mutex.transaction(() => {
        while (!append()) renameSync(file, nextArchive(file));
      });
    } catch (cause) {
      throw new Error(`cannot write to the log ${file}: ${(cause as Error).message}`, { cause });
    }
    return receipts;
  }

  return {
    append: (receipt) => appendAll([receipt])[0]!,
    appendAll,
    close() {
      mutex?.close();
      mutex = undefined;
    },
  };
}

/**
 * The lock is an empty SQLite database. The kernel releases it when its holder dies, so there is never a
 * stale lock to guess about, whichever container the holder ran in.
 */
function openMutex(file: string): Database {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const database = openDatabase(file, LOCK_WAIT_MS);
  database.exec('PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF');
  return database;
}

/** The line for the entry that follows `previous`. Lines are canonical JSON, which verifies fastest. */
export function linkEntry(previous: Link, payload: Payload, key?: SigningKey): Link & { line: string } {
  const seq = previous.seq + 1;
  const body = canonicalJson({ log_version: '0.1', seq, prev_hash: previous.entry_hash, ...payload });
  const entry_hash = sha256(body);
  const signature = key ? `,"signature":${canonicalJson(signHash(key, entry_hash))}` : '';
  return { seq, entry_hash, line: `{"entry_hash":"${entry_hash}",${body.slice(1, -1)}${signature}}\n` };
}

function appendIfRoom(fd: number, receipts: readonly Receipt[], writer: Writer): boolean {
  const { file, maxBytes, key, latest } = writer;
  const { text, size } = mendTail(fd, file);
  const last = text === latest?.line ? latest : text ? parseTail(text, file) : undefined;
  if (last && size >= maxBytes) return false;

  const opening = last ? undefined : continuation(file, receipts[0]!.timestamp);
  let link = last ?? { seq: 0, entry_hash: opening?.log_started?.previous_entry_hash ?? ZERO_HASH, line: '' };
  let policyHash = last?.policyHash;

  function write(payload: Payload): void {
    link = linkEntry(link, payload, key);
    writeFileSync(fd, link.line);
  }

  try {
    if (opening) write(opening);
    for (const receipt of receipts) {
      if (receipt.policy.content_hash !== policyHash) write(policyChange(policyHash, receipt));
      write({ entry_type: 'receipt', receipt });
      policyHash = receipt.policy.content_hash;
    }
    fdatasyncSync(fd);
    // A new file's name is durable only once its folder is.
    if (!last && process.platform !== 'win32') withFile(dirname(file), 'r', fsyncSync);
  } catch (error) {
    ftruncateSync(fd, size);
    throw error;
  }
  writer.latest = { ...link, line: link.line.trimEnd(), policyHash };
  return true;
}

/** An empty log continues its latest archive, so a writer may die at any point of a rotation. */
function continuation(file: string, timestamp: string): Payload | undefined {
  const archive = archivesOf(file).at(-1);
  if (!archive) return undefined;
  const { entry_hash } = parseTail(withFile(archive, 'r', lastLine).text, archive);
  return {
    entry_type: 'log_started',
    log_started: { timestamp, previous_file: basename(archive), previous_entry_hash: entry_hash },
  };
}

/** Keeps the nearest policy event above each receipt true, even when writers enforce different policies. */
function policyChange(
  previous_content_hash: string | undefined,
  { policy, timestamp, enforcement }: Receipt,
): Payload {
  const event = previous_content_hash ? 'swapped' : 'loaded';
  return {
    entry_type: `policy_${event}`,
    policy_event: {
      event,
      timestamp,
      policy,
      enforcement_mode: enforcement.mode,
      sdk: { name: manifest.name, version: manifest.version },
      spec_version: '1.0.0',
      previous_content_hash,
    },
  };
}

function parseTail(line: string, file: string): Tail {
  const { seq, entry_hash, receipt, policy_event } = (parseJson(line) ?? {}) as LogEntry;
  if (Number.isSafeInteger(seq) && /^sha256:[0-9a-f]{64}$/.test(entry_hash))
    return { seq, entry_hash, line, policyHash: (receipt ?? policy_event)?.policy?.content_hash };
  throw new Error(
    `the last line of ${basename(file)} is not a log entry; move the file aside to start a new log`,
  );
}
