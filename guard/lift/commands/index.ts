import { byName, lazilyByName } from '../names.js';
import { containerCommands } from './containers.js';
import type { CommandDescription, CommandTable } from './description.js';
import { developmentCommands } from './development.js';
import { fileCommands } from './files.js';
import { frameworkCommands } from './frameworks.js';
import { gitCommands } from './git.js';
import { networkCommands } from './network.js';
import { packageCommands } from './packages.js';
import { runnerCommands } from './runners.js';
import { serviceCommands } from './services.js';
import { systemCommands } from './system.js';
import { textCommands } from './text.js';

/** The most used come first. */
const MAKERS = [
  textCommands,
  fileCommands,
  gitCommands,
  runnerCommands,
  packageCommands,
  developmentCommands,
  systemCommands,
  networkCommands,
  containerCommands,
  serviceCommands,
  frameworkCommands,
];

/** For tests. A bundle leaves it out. */
export const BUILT_IN = /* @__PURE__ */ MAKERS.map((make) => make());

const builtIn = lazilyByName(...MAKERS);
const indexes = new WeakMap<CommandTable, Map<string, CommandDescription | string>>();

/** The description of a program, also when its name carries a version, as `python3.12` does. */
export function describe(name: string, extra?: CommandTable): CommandDescription | string | undefined {
  const added = extra && (indexes.get(extra) ?? indexes.set(extra, byName(extra)).get(extra)!);
  return added?.get(name) ?? builtIn(name) ?? builtIn(name.replace(/-?[\d.]{1,16}$/, ''));
}
