import { lstatSync, rmSync } from 'node:fs';
import { jsonEquals } from '../../vm/json.js';
import { type Definition, examples } from '../command.js';
import { printable } from '../terminal.js';
import { addTarget } from './setup/arguments.js';
import { type Installable, type Scope, SETUPS, settingsFile } from './setup/harnesses.js';
import { readSettings, removeHooks, replaceFile } from './setup/settings.js';

const uninstall: Definition = (command) => {
  addTarget(command, '<harness>')
    .addHelpText('after', examples('policy uninstall claude-code', 'policy uninstall codex --user'))
    .action((harness: Installable, scope: Scope) => {
      const setup = SETUPS[harness];
      const file = settingsFile(setup, scope);
      const settings = readSettings(file);
      if (!removeHooks(settings, setup)) return console.log(`No hook is installed in ${printable(file)}`);
      const holdsNothing = jsonEquals(setup.required ?? {}, settings.get([])) && !settings.hasComment([]);
      if (holdsNothing && !lstatSync(file).isSymbolicLink()) rmSync(file);
      else replaceFile(file, settings.text());
      console.log(`Removed the hook from ${printable(file)}. Sessions and the log are kept.`);
    });
};

export default uninstall;
