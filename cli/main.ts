import { Command } from 'commander';
import manifest from '../package.json' with { type: 'json' };
import { agents } from './agents/commands.js';
import { embedding } from './embedding/commands.js';
import { evidence } from './evidence/commands.js';
import { policies } from './policies/commands.js';
import { ports } from './ports/commands.js';
import { review } from './review/commands.js';
import { sandbox } from './sandbox/commands.js';
import { fail } from './terminal.js';

const GROUPS = [policies, review, agents, embedding, evidence, sandbox, ports];

export async function main(args: string[]): Promise<void> {
  const wanted = args[0] === 'help' ? args[1] : args[0];
  const program = new Command('policy')
    .description(manifest.description)
    .version(manifest.version)
    .enablePositionalOptions()
    .commandsGroup('Help:')
    .helpCommand('help [command]', "Show a command's options and examples")
    .addHelpText('after', '\nExit status: 0 success or allow, 1 an error or a failed check, 2 deny, 3 warn.');
  process.on('uncaughtException', (error) => {
    report(error);
    process.exit(1);
  });
  try {
    for (const { heading, commands } of GROUPS) {
      for (const [name, [summary, load]] of Object.entries(commands)) {
        const command = program.command(name).description(summary).helpGroup(heading);
        if (name === wanted) (await load()).default(command);
      }
    }
    // Commander answers `help` for an unknown command with the whole list, and no word of why.
    const isUnknown =
      args[0] === 'help' && wanted && !program.commands.some((each) => each.name() === wanted);
    await program.parseAsync(isUnknown ? [wanted] : args, { from: 'user' });
  } catch (error) {
    report(error);
  }
}

function report(error: unknown): void {
  // A reader that has left, as `head` does, is no crash, but not everything was said either.
  if ((error as NodeJS.ErrnoException | undefined)?.code === 'EPIPE') process.exitCode = 1;
  else fail(error);
}
