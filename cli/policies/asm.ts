import type { Command } from 'commander';
import { assemble } from '../../compiler/bytecode/assemble.js';
import { hashOf } from '../../compiler/hash.js';
import { readText } from '../../compiler/read-file.js';
import { MAX_PROGRAM_BYTES } from '../../vm/limits.js';
import { examples } from '../command.js';
import { printable } from '../terminal.js';
import { announce, writeProgram } from '../write-file.js';

/** Text is several times the size of the program that it stands for. */
const MAX_TEXT_BYTES = 4 * MAX_PROGRAM_BYTES;

export default function define(command: Command): void {
  command
    .argument('<file>', 'assembly text, as `policy disasm` prints it; - is standard input')
    .requiredOption('-o, --output <file>', 'the program to write')
    .addHelpText('after', examples('policy asm policy.asm -o policy.pvm'))
    .action((file: string, { output }: { output: string }) => {
      const bytes = assemble(readText(file, MAX_TEXT_BYTES), file);
      writeProgram(output, bytes, [file]);
      announce(output, `wrote    ${printable(output)} (${bytes.length} bytes)\nprogram  ${hashOf(bytes)}`);
    });
}
