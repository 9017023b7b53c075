import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { builtinName } from '../../compiler/builtins.js';
import { messageOf } from '../../guard/errors.js';
import { hashJson } from '../../guard/evidence/digest.js';
import { parseSigningKey } from '../../guard/evidence/sign.js';
import { createGuard } from '../../guard/guard.js';
import { shellLine } from '../../guard/harnesses/quote.js';
import { stateFiles, stateFolder } from '../../guard/state.js';
import { MODES } from '../../guard/types.js';
import { type Definition, examples, repeated } from '../command.js';
import { KEYRING_OPTION } from '../evidence/options.js';
import { expectHash, type OpenPolicy, openPolicy } from '../open-policy.js';
import { printable } from '../terminal.js';
import { addFlags, BEHAVIOUR_FLAGS, DEFAULT_POLICY, HOOK_FLAGS } from './hook-flags.js';
import { judgeOfOptions } from './judge.js';
import { ownScript } from './own-files.js';
import { addTarget } from './setup/arguments.js';
import { type Installable, type Scope, SETUPS, type Setup, settingsFile } from './setup/harnesses.js';
import { recordOf } from './setup/record.js';
import {
  addHooks,
  argumentOf,
  installedIn,
  offSwitchOf,
  readSettings,
  replaceFile,
} from './setup/settings.js';
import { hashOfFile, hashOfListing, type Sources } from './sources.js';

interface Options extends Scope {
  policy?: string[];
  keyring?: string;
}

const install: Definition = (command) => {
  addTarget(command, '<harness>').option('-p, --policy <policy>', HOOK_FLAGS.policy.help, repeated);
  command.option(...KEYRING_OPTION);
  addFlags(command, BEHAVIOUR_FLAGS);
  command
    .addHelpText(
      'after',
      examples(
        'policy install claude-code',
        'policy install codex --user -p builtin:coding-agent -p team.yaml',
      ),
    )
    .action(run);
};

async function run(
  harness: Installable,
  { policy = DEFAULT_POLICY, keyring, ...scope }: Options,
  command: Command,
): Promise<void> {
  const setup = SETUPS[harness];
  const file = settingsFile(setup, scope);
  const settings = readSettings(file);
  const behaviour = behaviourArguments(command);
  const opened = await openPolicy(policy, { keyring });
  // This throws now what the hook would throw at every call.
  createGuard({ program: opened.program, judge: judgeOfOptions(command.opts()) });
  const [hook] = installedIn(settings, setup.lists(settings)[0]!);
  if (hook) await showChange(settings.get([...hook, 'command']) as string, opened, behaviour);
  const pinned = pin(policy, opened, isKnownByName(file, setup) ? undefined : file);
  const line = commandLine([process.execPath, ownScript(), 'hook', harness, ...pinned, ...behaviour]);
  const installed = addHooks(settings, setup, line);
  replaceFile(recordOf(installed), installed);
  replaceFile(file, settings.text());
  console.log(
    `Installed ${printable(policy.join(', '))} in ${printable(file)}\nPolicy hash: ${opened.policyHash}`,
  );
  const offSwitch = offSwitchOf(settings, setup);
  if (offSwitch)
    console.error(`warning: the setting ${offSwitch} turns the hook off, so nothing is guarded yet`);
  if (setup.advice) console.log(setup.advice);
  console.log('`policy doctor` tests the hook, and `policy uninstall` removes it.');
}

function isKnownByName(file: string, setup: Setup): boolean {
  return [setup.file, setup.localFile].some((name) => name && file.endsWith(join('/', name)));
}

/** Prints the options that the installed command is about to lose, and how its policy differs from the next. */
async function showChange(command: string, next: OpenPolicy, behaviour: string[]): Promise<void> {
  const dropped = command
    .split(' ')
    .filter((word) => word.startsWith('--') && word.slice(2) in BEHAVIOUR_FLAGS && !behaviour.includes(word));
  if (dropped.length > 0)
    console.error(`warning: the hook no longer has ${dropped.join(', ')}; give an option again to keep it`);
  try {
    const old = await openPolicy([argumentOf(command, '-p')]);
    expectHash(old.programHash, argumentOf(command, '--expect'));
    if (old.programHash === next.programHash) return;
    const [{ diff }, { showDiff }] = await Promise.all([
      import('../../compiler/analysis/diff.js'),
      import('../review/show-diff.js'),
    ]);
    console.log(`${showDiff(diff(old, next), undefined, next.compiled)}\n`);
  } catch (error) {
    // Installing again is how a lost or damaged program is mended.
    console.log(`The installed program cannot be compared: ${printable(messageOf(error))}`);
  }
}

/** Puts the program in the state folder, and gives the arguments that tie a hook to those bytes. */
function pin(policy: string[], opened: OpenPolicy, settings: string | undefined): string[] {
  const { bytes, policyHash, programHash, files, provenance } = opened;
  const names = policy.map((name) =>
    builtinName(name) === undefined ? resolve(name) : `builtin:${builtinName(name)}`,
  );
  const folders = names.filter((name) => statSync(name, { throwIfNoEntry: false })?.isDirectory());
  const sources: Sources = {
    names,
    folders: Object.fromEntries(folders.map((folder) => [folder, hashOfListing(folder)])),
    settings,
    files: Object.fromEntries(files.map((file) => [resolve(file), hashOfFile(file)])),
    policyHash,
    provenance,
  };
  // Earlier programs stay: a running harness may hold on to the command that it started with.
  const stem = join(stateFiles().programs, hashJson([programHash, names, settings]).slice(-16));
  mkdirSync(stateFolder(), { recursive: true, mode: 0o700 });
  replaceFile(`${stem}.pvm`, bytes);
  replaceFile(`${stem}.json`, JSON.stringify(sources));
  return [
    '-p',
    `${stem}.pvm`,
    '--expect',
    programHash,
    '--sources',
    `${stem}.json`,
    '--state-dir',
    stateFolder(),
  ];
}

/** The options to pass on, checked now: a hook that cannot use them denies every call. */
function behaviourArguments(command: Command): string[] {
  const { mode, logKey } = command.opts();
  if (mode !== undefined && !MODES.includes(mode))
    throw new Error(`the mode must be one of ${MODES.join(', ')}`);
  if (logKey !== undefined) {
    parseSigningKey(readFileSync(logKey, 'utf8'));
    command.setOptionValue('logKey', resolve(logKey));
  }
  return command.options.flatMap((option) => {
    const value = option.name() in BEHAVIOUR_FLAGS && command.getOptionValue(option.attributeName());
    return value ? [option.long!, ...(value === true ? [] : [value])] : [];
  });
}

function commandLine(words: string[]): string {
  if (process.platform !== 'win32') return shellLine(words);
  // Double quotes and forward slashes mean the same to cmd.exe and to Git Bash.
  return words.map((word) => (/^[\w:.-]+$/.test(word) ? word : `"${word.replaceAll('\\', '/')}"`)).join(' ');
}

export default install;
