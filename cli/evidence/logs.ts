// What the commands that read logs have in common.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join, normalize, resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import { attempt } from '../../guard/errors.js';
import { type ChainOptions, ChainReader, type ChainState } from '../../guard/evidence/chain.js';
import { archivesOf, liveName } from '../../guard/evidence/log-files.js';
import type { Receipt } from '../../guard/evidence/schemas.js';
import { counted } from '../../guard/plural.js';
import { stateFolder } from '../../guard/state.js';
import { fail, printable } from '../terminal.js';
import { readKeyring } from './files.js';

export interface LogFlags {
  keyring?: string;
  requireSignatures?: boolean;
}

export function takesLogs(command: Command): Command {
  return command
    .addArgument(new Argument('[logs...]', "log files or folders of them (default: this machine's log)"))
    .option('--keyring <file>', 'verify signed entries with this keyring or public key')
    .option('--require-signatures', 'treat an unsigned entry as a break');
}

/** The logs that the names stand for, each as its files, oldest first. A log brings its archives with it. */
export function findLogs(names: readonly string[]): string[][] {
  const logs = new Map<string, Map<string, string>>();
  for (const file of (names.length > 0 ? names : [join(stateFolder(), 'log.jsonl')]).flatMap(filesOf)) {
    const log = resolve(liveName(file));
    logs.set(log, (logs.get(log) ?? new Map()).set(resolve(file), file));
  }
  const order = (file: string): string => (liveName(file) === file ? '1' : `0${resolve(file)}`);
  return [...logs.values()].map((files) =>
    [...files.values()].sort((a, b) => (order(a) < order(b) ? -1 : 1)),
  );
}

function filesOf(name: string): string[] {
  if (!existsSync(name)) {
    // A writer that died in the middle of a rotation leaves only archives.
    const archives = attempt(() => archivesOf(name));
    if (archives?.length) return archives;
    throw new Error(`${name}: no such log`);
  }
  if (!statSync(name).isDirectory()) return [...archivesOf(name), normalize(name)];
  // macOS puts a `._` file beside each file that it copies.
  const all = readdirSync(name, { recursive: true, encoding: 'utf8' }).filter(
    (file) => !basename(file).startsWith('._'),
  );
  for (const file of all.filter((each) => /\.jsonl\.(?:gz|zst|xz|bz2|zip|\d+)$/i.test(each)))
    console.error(`warning: ${printable(join(name, file))} is left out: only plain .jsonl files are read`);
  const files = all.filter((file) => /\.jsonl$/i.test(file));
  if (files.length === 0) throw new Error(`${name}: the folder holds no .jsonl file`);
  return files.sort().map((file) => join(name, file));
}

export function chainOptions(
  files: readonly string[],
  { keyring, requireSignatures }: LogFlags,
): ChainOptions {
  return {
    keyring: keyring === undefined ? undefined : readKeyring(keyring),
    requireSignatures,
    onProgress: progressBar(files),
  };
}

/** The receipts of some logs. A break in a chain is reported, and fails the command, but ends nothing. */
export function* readReceipts(names: readonly string[], flags: LogFlags): Generator<Receipt> {
  const logs = findLogs(names);
  const options = chainOptions(logs.flat(), flags);
  for (const files of logs) {
    const reader = new ChainReader(files, options);
    yield* reader.receipts();
    failIfBroken(reader.state);
  }
}

export function failIfBroken(state: ChainState): void {
  clearProgress();
  if (state.broken) fail(describeChain(state)[0]);
}

/** The state of a chain in one sentence, then any remarks. */
export function describeChain({
  files,
  entries,
  signed,
  head,
  continues,
  torn,
  broken,
}: ChainState): string[] {
  if (broken) return [`${broken.file}: line ${broken.line}: ${broken.detail} (${broken.reason})`];
  const size = `${counted(entries, 'entry', 'entries')} in ${counted(files.length, 'file')}`;
  return [
    `${files.at(-1)}: intact, ${size}, ${signed.toLocaleString('en')} signed`,
    head && `head ${head}`,
    continues && `continues ${continues}, in an earlier file that is not here`,
    torn &&
      `line ${torn.line} is torn: an interrupted write, never answered, which the next writer sets aside`,
  ].filter((line) => line !== undefined);
}

const BAR_WIDTH = 30;
let barShown = false;

function progressBar(files: readonly string[]): ChainOptions['onProgress'] {
  const total = files.reduce((sum, file) => sum + statSync(file).size, 0);
  if (!process.stderr.isTTY || total === 0) return undefined;
  let [done, drawnAt] = [0, performance.now()];
  return (bytes) => {
    done += bytes;
    if (performance.now() - drawnAt < 100) return;
    drawnAt = performance.now();
    const part = Math.min(1, done / total);
    const bar = '█'.repeat(Math.round(part * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
    process.stderr.write(`\r${bar} ${Math.floor(part * 100)}%`);
    barShown = true;
  };
}

export function clearProgress(): void {
  if (barShown) process.stderr.write('\r\x1b[K');
  barShown = false;
}
