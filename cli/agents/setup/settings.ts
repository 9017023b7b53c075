import { existsSync, mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { readUpTo } from '../../../compiler/read-file.js';
import { attempt } from '../../../guard/errors.js';
import { isObject } from '../../../vm/json.js';
import { writeOutput } from '../../write-file.js';
import { parseSettings, type SettingsDocument } from './document.js';
import { type Setup, settingsFile } from './harnesses.js';
import type { Path } from './syntax.js';

/** The commands that `policy install` writes, and no others, have this in them. */
const INSTALLED = / hook [a-z-]+ -p .* --sources /s;

export function readSettings(file: string): SettingsDocument {
  const bytes = Buffer.from(existsSync(file) ? readUpTo(file, Number.POSITIVE_INFINITY) : []);
  const text = bytes.toString();
  // Writing back what could not be decoded would destroy it.
  if (!bytes.equals(Buffer.from(text))) throw new Error(`${file} is not UTF-8 text`);
  return parseSettings(file, text);
}

/** Replaces a file in one step, since harnesses reread their settings while they run. */
export function replaceFile(file: string, content: string | Uint8Array): void {
  mkdirSync(dirname(file), { recursive: true });
  writeOutput(file, content);
}

/** Where installed hooks stand in one list of the settings. */
export function installedIn(settings: SettingsDocument, list: Path): Path[] {
  const entries = settings.get(list);
  if (!Array.isArray(entries)) return [];
  return entries.flatMap((entry, index) =>
    INSTALLED.test(String(entry?.command))
      ? [[...list, index]]
      : installedIn(settings, [...list, index, 'hooks']),
  );
}

/** The setting that keeps the hook from running, if any. A project's files can do that to the user's hook, and the reverse. */
export function offSwitchOf(settings: SettingsDocument, setup: Setup): string | undefined {
  const files = [settingsFile(setup, {}), settingsFile(setup, { user: true }), setup.localFile ?? []].flat();
  const isSet = ([path, value]: [Path, unknown]): boolean =>
    [settings, ...files.map((file) => attempt(() => readSettings(file)))].some((each) =>
      [each?.get(path)].flat().includes(value),
    );
  return setup.offSwitches?.find(isSet)?.[0].join('.');
}

/** The word after a flag, without the quotes that `policy install` gave it. */
export function argumentOf(command: string, flag: string): string {
  const word = new RegExp(` ${flag} ((?:'[^']*'|"[^"]*"|\\\\'|[^\\s'"])+)`).exec(command)?.[1];
  if (!word) throw new Error(`the hook's command has no ${flag}; run \`policy install\` again`);
  return word.replace(/'([^']*)'|"([^"]*)"|\\(')/g, '$1$2$3');
}

/** Adds the hook to each of the harness's lists, or updates it where it stands. Returns the command that runs before a call. */
export function addHooks(settings: SettingsDocument, setup: Setup, command: string): string {
  for (const [key, value] of Object.entries(setup.required ?? {})) {
    if (settings.get([key]) === undefined) settings.set([key], value);
  }
  const refusing = setup.shell && process.platform !== 'win32' ? `${command} || exit 2` : command;
  for (const [position, list] of setup.lists(settings).entries()) {
    const hook = position === 0 ? { ...setup.hook(refusing), ...setup.failClosed } : setup.hook(command);
    const [existing, ...repeats] = installedIn(settings, list);
    for (const path of repeats.reverse()) remove(settings, path);
    if (existing) settings.set(existing, hook);
    else append(settings, list, setup.matcher ? { matcher: setup.matcher, hooks: [hook] } : hook);
  }
  return refusing;
}

/** Returns whether there was any. */
export function removeHooks(settings: SettingsDocument, setup: Setup): boolean {
  const paths = setup.lists(settings).flatMap((list) => installedIn(settings, list));
  for (const path of paths.reverse()) remove(settings, path);
  return paths.length > 0;
}

function append(settings: SettingsDocument, list: Path, entry: object): void {
  const parent = list.slice(0, -1);
  const holder = settings.get(parent) ?? {};
  const entries = settings.get(list) ?? [];
  if (!isObject(holder) || !Array.isArray(entries)) {
    throw new Error(`the setting ${list.join('.')} is not a list of hooks`);
  }
  if (settings.get(list)) settings.set([...list, entries.length], entry);
  else if (settings.get(parent)) settings.set(list, [entry]);
  else settings.set(parent, { [list.at(-1)!]: [entry] });
}

/** Removes a hook, with whatever held nothing else. */
function remove(settings: SettingsDocument, path: Path): void {
  const parent = path.slice(0, -1);
  settings.set(path, undefined);
  const isEmpty = Object.keys(settings.get(parent) ?? {}).every((key) => key === 'matcher');
  if (isEmpty && parent.length > 0 && !settings.hasComment(parent)) remove(settings, parent);
}
