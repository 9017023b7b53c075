import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { createGuard } from '../../guard/guard.js';
import { memoryStore } from '../../guard/sessions/memory.js';
import type { SessionStore } from '../../guard/sessions/session.js';
import { stateFiles } from '../../guard/state.js';
import type { Guard, Mode } from '../../guard/types.js';
import { addFlags, DEFAULT_POLICY, HOOK_FLAGS, JUDGE_FLAGS } from '../agents/hook-flags.js';
import { type JudgeFlags, judgeOfOptions } from '../agents/judge.js';
import { ownFiles } from '../agents/own-files.js';
import { sharedStore } from '../agents/store.js';
import { repeated } from '../command.js';
import { expectHash, openPolicy } from '../open-policy.js';

/** The options of the commands that keep one guard running. */
export interface ResidentOptions extends JudgeFlags {
  policy?: string[];
  expect?: string;
  keyring?: string;
  mode?: Mode;
  minimal?: boolean;
  terminalApproval?: boolean;
  logKey?: string;
  log: boolean;
  store?: string;
  workspace?: string;
}

export function addResidentOptions(command: Command): Command {
  const { mode, minimal, 'terminal-approval': approval, 'log-key': key } = HOOK_FLAGS;
  command
    .option('-p, --policy <policy>', HOOK_FLAGS.policy.help, repeated)
    .option('--expect <hash>', 'refuse a policy unless `policy hash` gives this')
    .option('--keyring <file>', 'refuse a policy unless one of these keys has signed it');
  addFlags(command, { mode, minimal, 'terminal-approval': approval, 'log-key': key, ...JUDGE_FLAGS });
  return command
    .option('--no-log', 'write no receipts')
    .option(
      '--store <store>',
      "`memory`, or a Redis or Valkey URL (default: POLICY_STORE, else the hooks' sessions)",
    )
    .option('--workspace <folder>', "the project's root (default: each call's folder)");
}

export function storeOf({ store }: ResidentOptions): SessionStore {
  // An unset shell variable must not give each replica budgets of its own.
  if (store === '') throw new Error('--store is empty');
  return store === 'memory' ? memoryStore() : sharedStore(store);
}

export interface Resident {
  guard: Guard;
  /** Reads the policy again. A bad one throws and leaves the old in force. */
  reload(): Promise<void>;
}

export async function openResident(
  options: ResidentOptions,
  store: SessionStore,
  secrets: string[] = [],
): Promise<Resident> {
  const { policy: names = DEFAULT_POLICY, mode, workspace, logKey, keyring } = options;
  if (!options.log && mode && mode !== 'enforce')
    throw new Error(`${mode} mode stops nothing, so it needs the log`);
  // The guard keeps this list, so it also protects what a later version of the policy extends.
  const protect = [...secrets, logKey, keyring].filter((file) => file !== undefined);

  async function read() {
    const policy = await openPolicy(names, { keyring });
    expectHash(policy.attestedHash, options.expect);
    protect.push(...ownFiles(names, policy.files).filter((file) => !protect.includes(file)));
    return policy;
  }

  const { program, provenance } = await read();
  const audit = options.log && { log: stateFiles().log, logKey: logKey && readFileSync(logKey, 'utf8') };
  const guard = createGuard({
    program,
    provenance,
    store,
    protect,
    mode,
    workspace,
    judge: judgeOfOptions(options),
    ...audit,
  });
  return {
    guard,
    async reload() {
      const { program, provenance } = await read();
      guard.swap(program, provenance);
    },
  };
}
