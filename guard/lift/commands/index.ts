import { byName } from '../names.js';
import type { CommandDescription, CommandTable } from './description.js';
import { DEVELOPMENT } from './development.js';
import { FILES } from './files.js';
import { GIT } from './git.js';
import { NETWORK } from './network.js';
import { PACKAGES } from './packages.js';
import { RUNNERS } from './runners.js';
import { SERVICES } from './services.js';
import { SYSTEM } from './system.js';
import { TEXT } from './text.js';

export const BUILT_IN: CommandTable[] = [
  DEVELOPMENT,
  FILES,
  GIT,
  NETWORK,
  PACKAGES,
  RUNNERS,
  SERVICES,
  SYSTEM,
  TEXT,
];

const builtIn = byName(...BUILT_IN);
const indexes = new WeakMap<CommandTable, typeof builtIn>();

/** The description of a program, also when its name carries a version, as `python3.12` does. */
export function describe(name: string, extra?: CommandTable): CommandDescription | string | undefined {
  const added = extra && (indexes.get(extra) ?? indexes.set(extra, byName(extra)).get(extra)!);
  return added?.get(name) ?? builtIn.get(name) ?? builtIn.get(name.replace(/-?[\d.]{1,16}$/, ''));
}
