import { readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { examples } from '../command.js';
import { printable } from '../terminal.js';
import { announce, writeOutput } from '../write-file.js';
import { shipped } from './shipped.js';

export default function define(command: Command): void {
  command
    .option('-o, --output <file>', 'where to write the page', 'policy-playground.html')
    .addHelpText('after', examples('policy playground', 'policy playground -o ~/playground.html'))
    .action(({ output }: { output: string }) => {
      const page = readFileSync(shipped('dist/playground.html'));
      writeOutput(output, page);
      announce(
        output,
        `Wrote ${printable(output)}. Open it in a browser: it works offline, and sends nothing.`,
      );
    });
}
