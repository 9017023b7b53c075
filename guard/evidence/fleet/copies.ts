import { statSync } from 'node:fs';
import { type ChainOptions, ChainReader, type ChainState, verifyLog } from '../chain.js';
import { parseJson } from '../json.js';
import { readLines } from '../lines.js';
import type { LogEntry, Receipt } from '../schemas.js';

const TAIL_BYTES = 2 ** 18;

/**
 * Verifies each log, and gives `add` its receipts, unless it is a copy: an intact log whose head another one holds
 * too. Counted twice, each denial of one host would pass for a campaign.
 */
export function readWithoutCopies(
  logs: readonly (readonly string[])[],
  options: ChainOptions,
  add: (receipt: Receipt, log: string) => void,
): ChainState[] {
  const sized = logs.map((files, at) => ({
    files,
    at,
    head: claimedHead(files.at(-1)!),
    size: sizeOf(files),
  }));
  const heads = new Set(sized.flatMap(({ head }) => head ?? []));
  const passed = new Set<string | undefined>();
  const chains: ChainState[] = [];
  for (const { files, at, head } of sized.sort((left, right) => right.size - left.size)) {
    const copy = passed.has(head) ? verifyLog(files, options) : undefined;
    if (copy && !copy.broken && copy.head === head) {
      chains[at] = copy;
      continue;
    }
    const reader = new ChainReader(files, options);
    for (const receipt of reader.receipts()) {
      add(receipt, files.at(-1)!);
      if (heads.has(reader.state.head!)) passed.add(reader.state.head);
    }
    chains[at] = reader.state;
  }
  return chains;
}

const sizeOf = (files: readonly string[]): number =>
  files.reduce((sum, file) => sum + statSync(file).size, 0);

/** Read from the end of the file, where the last line may be torn. A pipe can be read only once. */
function claimedHead(file: string): string | undefined {
  const stats = statSync(file);
  if (!stats.isFile()) return undefined;
  const end = stats.size;
  const lines = [...readLines(file, { slice: { start: Math.max(0, end - TAIL_BYTES), end } })].slice(-2);
  return lines
    .map(({ text = '' }) => (parseJson(text) as LogEntry | undefined)?.entry_hash)
    .findLast(Boolean);
}
