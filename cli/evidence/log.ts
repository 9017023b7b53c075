import { type Definition, examples } from '../command.js';
import exportLog from './log/export.js';
import replay from './log/replay.js';
import show from './log/show.js';
import verify from './log/verify.js';

const log: Definition = (command) => {
  command.addHelpText('after', examples('policy log verify', 'policy log replay -p proposed.yaml'));
  verify(command.command('verify').description('Check that a log is whole, or name its first bad line'));
  show(command.command('show').description('Print the receipt of an incident'));
  replay(command.command('replay').description('List what another policy would have decided differently'));
  exportLog(command.command('export').description('Send logged receipts to an OpenTelemetry collector'));
};

export default log;
