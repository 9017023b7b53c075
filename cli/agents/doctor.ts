import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf } from '../../guard/errors.js';
import { shellLine } from '../../guard/harnesses/quote.js';
import { SELF_PROTECTION } from '../../guard/protection.js';
import { stateFiles, stateFolder } from '../../guard/state.js';
import { jsonEquals } from '../../vm/json.js';
import { type Definition, examples } from '../command.js';
import { openPolicy } from '../open-policy.js';
import { paint, printable } from '../terminal.js';
import { addTarget } from './setup/arguments.js';
import type { SettingsDocument } from './setup/document.js';
import {
  INSTALLABLE,
  type Installable,
  type Scope,
  SETUPS,
  type Setup,
  settingsFile,
} from './setup/harnesses.js';
import { recordOf } from './setup/record.js';
import { argumentOf, installedIn, offSwitchOf, readSettings } from './setup/settings.js';
import { readSources } from './sources.js';
import { sharedStore } from './store.js';

const SESSION = 'policy-doctor';

interface Installation {
  setup: Setup;
  file: string;
  settings: SettingsDocument;
  hook: Record<string, unknown> & { command: string };
  /** The matcher of the hook, or of its group. */
  matcher: unknown;
}

const doctor: Definition = (command) => {
  addTarget(command, '[harness]')
    .addHelpText('after', examples('policy doctor', 'policy doctor cursor --user'))
    .action(async (harness: Installable | undefined, scope: Scope) => {
      if (scope.settings && !harness) throw new Error('name the harness whose settings these are');
      const found = (harness ? [harness] : INSTALLABLE).flatMap((name) => installations(SETUPS[name], scope));
      if (found.length === 0)
        throw new Error('no hook is installed here or in your home folder; see `policy install`');
      for (const installation of found) {
        console.log(paint('bold', printable(installation.file)));
        for (const examine of [examineSettings, examineAnswer, examineSource]) {
          try {
            console.log(`  ${paint('green', 'ok')}    ${printable(await examine(installation))}`);
          } catch (error) {
            console.log(`  ${paint('red', 'FAIL')}  ${printable(messageOf(error))}`);
            process.exitCode = 1;
          }
        }
        if (installation.setup.advice) console.log(`  note  ${installation.setup.advice}`);
      }
    });
};

function installations(setup: Setup, scope: Scope): Installation[] {
  const scopes =
    scope.settings || scope.user
      ? [scope]
      : [{}, { user: true }, ...(setup.localFile ? [{ settings: setup.localFile }] : [])];
  return [...new Set(scopes.map((each) => settingsFile(setup, each)))].flatMap((file) => {
    const settings = readSettings(file);
    return installedIn(settings, setup.lists(settings)[0]!).map((path) => ({
      setup,
      file,
      settings,
      hook: settings.get(path) as Installation['hook'],
      matcher: settings.get([...(setup.matcher ? path.slice(0, -2) : path), 'matcher']),
    }));
  });
}

function examineSettings({ setup, settings, hook, matcher }: Installation): string {
  const offSwitch = offSwitchOf(settings, setup);
  if (offSwitch) throw new Error(`the setting ${offSwitch} turns the hook off`);
  if (matcher && matcher !== setup.matcher)
    throw new Error(`the matcher ${matcher} hides other tools from the hook`);
  if (hook.async) throw new Error('the hook is async, so it cannot stop a call');
  for (const [key, value] of Object.entries(setup.failClosed ?? {})) {
    if (!jsonEquals(value, hook[key]))
      throw new Error(`${key} is not ${value}, so a hook that fails lets the call run`);
  }
  return 'the hook is set to see every call';
}

/** Fires a call that is denied under any policy and in any mode, so that a denial for another cause stands out. */
async function examineAnswer({ setup, hook }: Installation): Promise<string> {
  if (!existsSync(recordOf(hook.command))) {
    throw new Error(
      `the hook's command is not run, since ${stateFolder()} has no record of it; run \`policy install\``,
    );
  }
  const { log } = stateFiles();
  const attempt = shellLine(['rm', join(process.cwd(), setup.file)]);
  const input = JSON.stringify(setup.event(attempt, process.cwd(), SESSION));
  const { stdout, stderr, error } = spawnSync(hook.command, {
    input,
    shell: true,
    encoding: 'utf8',
    timeout: 30_000,
  });
  await forgetSession();
  const incident = /incident ([0-9a-f-]{36})/.exec(stdout ?? '')?.[1];
  if (!incident)
    throw new Error(
      `the hook did not answer: ${stderr?.trim().split('\n').find(isCause) ?? error?.message ?? stderr}`,
    );
  const line =
    existsSync(log) &&
    readFileSync(log, 'utf8')
      .split('\n')
      .findLast((entry) => entry.includes(incident));
  if (!line) throw new Error(`the hook's decision is not in ${log}: ${stderr.trim()}`);
  const { matched_rule, reason } = JSON.parse(line).receipt;
  if (matched_rule !== SELF_PROTECTION) throw new Error(`the hook denies every call: ${reason}`);
  return 'the installed command denied an attempt on its own settings, and logged it';
}

/** The hook uses the real store, so that a broken one shows in its answer. */
async function forgetSession(): Promise<void> {
  const store = sharedStore();
  await store.forget(SESSION).catch(() => {});
  await store.close();
}

function isCause(line: string): boolean {
  return /error|not found|denied/i.test(line);
}

async function examineSource({ hook }: Installation): Promise<string> {
  const { names, policyHash } = readSources(argumentOf(hook.command, '--sources'));
  const current = await openPolicy(names);
  if (current.policyHash === policyHash)
    return `${names.join(', ')} is installed as it stands (${policyHash})`;
  throw new Error(`${names.join(', ')} has changed since it was installed; run \`policy install\` again`);
}

export default doctor;
