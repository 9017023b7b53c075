import type { Command } from 'commander';
import { examples } from '../command.js';
import { KEYRING_OPTION } from '../evidence/options.js';
import { openPolicy } from '../open-policy.js';
import { printable } from '../terminal.js';
import { announce, writeProgram } from '../write-file.js';

export default function define(command: Command): void {
  command
    .argument('<policy...>', 'files, folders of packs or builtin:NAME; the strictest decision wins')
    .requiredOption('-o, --output <file>', 'the program to write')
    .option(...KEYRING_OPTION)
    .addHelpText('after', examples('policy compile policy.yaml -o policy.pvm'))
    .action(async (names: string[], { output, keyring }: { output: string; keyring?: string }) => {
      const { bytes, policyHash, programHash, files } = await openPolicy(names, { keyring });
      writeProgram(output, bytes, files);
      announce(
        output,
        `wrote    ${printable(output)} (${bytes.length} bytes)\npolicy   ${printable(policyHash)}\nprogram  ${programHash}`,
      );
    });
}
