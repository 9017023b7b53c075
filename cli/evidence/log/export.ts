import { existsSync } from 'node:fs';
import { connectCollector } from '../../../guard/evidence/otlp.js';
import { counted } from '../../../guard/plural.js';
import { type Definition, examples } from '../../command.js';
import { writeOutput } from '../../write-file.js';
import { parseFile } from '../files.js';
import { findLogs, type LogFlags, readReceipts, takesLogs } from '../logs.js';

interface Flags extends LogFlags {
  otlp?: string;
  cursor?: string;
}

const BATCH = 512;

/** The id of the last receipt that reached the collector. */
function readCursor(file: string | undefined): string | undefined {
  return file && existsSync(file) ? parseFile(file, (text) => text.trim()) : undefined;
}

async function run(names: string[], flags: Flags): Promise<void> {
  const logs = findLogs(names);
  if (flags.cursor && logs.length > 1)
    throw new Error(`a cursor follows one log, and there are ${logs.length}: export each with its own`);
  const collector = await connectCollector({ endpoint: flags.otlp });
  let skipThrough = readCursor(flags.cursor);
  let [sent, lastId] = [0, ''];
  const deliver = async (): Promise<void> => {
    await collector.flush();
    if (flags.cursor && lastId) writeOutput(flags.cursor, `${lastId}\n`, logs.flat());
  };
  for (const receipt of readReceipts(names, flags)) {
    if (skipThrough) {
      if (receipt.receipt_id === skipThrough) skipThrough = undefined;
      continue;
    }
    collector.emit(receipt);
    lastId = receipt.receipt_id;
    if (++sent % BATCH === 0) await deliver();
  }
  await deliver();
  await collector.shutdown();
  if (skipThrough)
    throw new Error(
      `the receipt that ${flags.cursor} names is not in the log: remove that file to send it all`,
    );
  console.log(`sent ${counted(sent, 'receipt')}`);
}

const exportLog: Definition = (command) =>
  takesLogs(command)
    .option('--otlp <url>', 'the OTLP/HTTP endpoint (default: $OTEL_EXPORTER_OTLP_ENDPOINT)')
    .option('--cursor <file>', 'remember what has arrived, and send only what is new')
    .addHelpText(
      'after',
      examples('policy log export --otlp https://collector.example.com:4318 --cursor sent.txt'),
    )
    .action(run);

export default exportLog;
