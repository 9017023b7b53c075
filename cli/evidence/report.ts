import { existsSync } from 'node:fs';
import { type Definition, examples } from '../command.js';
import { printable } from '../terminal.js';
import { announce, writeOutput } from '../write-file.js';
import { failIfBroken } from './logs.js';
import { parseCount } from './options.js';
import { renderPage } from './report/page.js';
import { type SurveyFlags, survey, takesFleet } from './survey.js';

const report: Definition = (command) =>
  takesFleet(command)
    .requiredOption('-o, --output <file>', 'the page to write')
    .option('--incidents <count>', 'how many of the latest incidents to include', parseCount, 10_000)
    .addHelpText('after', examples('policy report logs/ -o report.html'))
    .action((names: string[], flags: SurveyFlags & { output: string }) => {
      // `-o logs/*.jsonl` is one forgotten word away.
      if (existsSync(flags.output) && /\.jsonl$/i.test(flags.output)) {
        throw new Error(`${flags.output} looks like a log, and is not overwritten`);
      }
      const result = survey(names, flags);
      writeOutput(
        flags.output,
        renderPage(result),
        result.chains.flatMap(({ files }) => files).concat(flags.keyring ?? []),
      );
      announce(flags.output, `wrote ${printable(flags.output)}`);
      result.chains.forEach(failIfBroken);
    });

export default report;
