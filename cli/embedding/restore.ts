import { lstatSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Option } from 'commander';
import { QUARANTINE } from '../../guard/undo/place.js';
import { type Batch, discardBatch, type Entry, listBatches, restoreBatch } from '../../guard/undo/restore.js';
import { type Definition, examples } from '../command.js';
import { paint, printable } from '../terminal.js';

interface Options {
  list?: boolean;
  latest?: boolean;
  all?: boolean;
  discard?: boolean;
  workspace?: string;
}

const restore: Definition = (command) => {
  command
    .argument('[batches...]', 'what to put back; without one, lists the quarantine')
    .option('--latest', 'the newest batch')
    .addOption(new Option('--all', 'every batch').conflicts('latest'))
    .option('--list', 'only show what they hold')
    .addOption(new Option('--discard', 'delete them for good').conflicts('list'))
    .option('--workspace <folder>', "the project's root (default: the nearest folder with a quarantine)")
    .addHelpText(
      'after',
      examples('policy restore', 'policy restore --latest', 'policy restore --all --discard'),
    )
    .action(run);
};

function run(names: string[], options: Options): void {
  const workspace = options.workspace ?? nearestWorkspace(resolve());
  const batches = listBatches(workspace);
  const isChosen = names.length > 0 || options.latest || options.all;
  if (options.discard && !isChosen) throw new Error('name the batches to discard, or give --latest or --all');
  const chosen = isChosen ? choose(batches, names, options) : batches;
  if (chosen.length === 0) console.log(`The quarantine is empty in ${printable(workspace)}`);
  else if (options.list || !isChosen) console.log(chosen.map(described).join('\n'));
  else if (options.discard) for (const batch of chosen) discard(workspace, batch);
  // Newest first: of two versions of a file, the later one comes back and the earlier one stays.
  else for (const batch of chosen.toReversed()) putBack(workspace, batch);
}

function nearestWorkspace(folder: string): string {
  if (lstatSync(join(folder, QUARANTINE), { throwIfNoEntry: false })) return folder;
  // A quarantine above the project's root is another project's.
  const isRoot = dirname(folder) === folder || lstatSync(join(folder, '.git'), { throwIfNoEntry: false });
  return isRoot ? folder : nearestWorkspace(dirname(folder));
}

function choose(batches: Batch[], names: string[], { latest, all }: Options): Batch[] {
  const missing = names.find((name) => !batches.some((batch) => batch.name === name));
  if (missing !== undefined) throw new Error(`there is no batch ${missing}; \`policy restore\` lists them`);
  return batches.filter((batch) => all || names.includes(batch.name) || (latest && batch === batches.at(-1)));
}

function described({ name, time, entries }: Batch): string {
  const heading = `${paint('bold', name)}  ${time.toISOString().replace(/\.\d+/, '')}`;
  return [heading, ...entries.map((entry) => `  ${entryText(entry)}`)].join('\n');
}

function entryText({ path, obstacle }: Entry): string {
  return printable(path) + (obstacle ? paint('yellow', `: ${obstacle}`) : '');
}

function putBack(workspace: string, { name }: Batch): void {
  const entries = restoreBatch(workspace, name);
  for (const entry of entries) console.log(`${entry.obstacle ? 'Kept    ' : 'Restored'} ${entryText(entry)}`);
  if (entries.some(({ obstacle }) => obstacle)) {
    console.log(`What was kept is still in ${printable(join(workspace, QUARANTINE, name))}`);
    process.exitCode = 1;
  }
}

function discard(workspace: string, { name }: Batch): void {
  discardBatch(workspace, name);
  console.log(`Discarded ${name}`);
}

export default restore;
