import { type Definition, examples } from '../../command.js';
import { printableLines } from '../../terminal.js';
import { clearProgress, type LogFlags, readReceipts, takesLogs } from '../logs.js';

const show: Definition = (command) =>
  takesLogs(command.argument('<id>', 'an incident id, or part of one'))
    .addHelpText('after', examples('policy log show 01a0a4f0-3200-7000-8000-000000000000'))
    .action((id: string, names: string[], flags: LogFlags) => {
      let found = false;
      for (const receipt of readReceipts(names, flags)) {
        if (!receipt.receipt_id.includes(id.trim().toLowerCase())) continue;
        found = true;
        clearProgress();
        console.log(printableLines(JSON.stringify(receipt, null, 2)));
      }
      if (!found) throw new Error(`no receipt has the id ${id}`);
    });

export default show;
