import type { Command } from 'commander';
import { disassemble } from '../../compiler/bytecode/disassemble.js';
import { examples } from '../command.js';
import { openPolicy } from '../open-policy.js';
import { writeOutput } from '../write-file.js';

export default function define(command: Command): void {
  command
    .argument('<policy...>', 'a .pvm, or sources to compile first')
    .option('-o, --output <file>', 'write the text here instead of printing it')
    .addHelpText('after', examples('policy disasm policy.pvm > policy.asm'))
    .action(async (names: string[], { output = '-' }: { output?: string }) => {
      const { bytes, files } = await openPolicy(names);
      writeOutput(output, disassemble(bytes), files);
    });
}
