import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { constants } from 'node:os';
import { McpProxy } from '../../guard/mcp/proxy.js';
import { type Definition, examples } from '../command.js';
import { printable } from '../terminal.js';
import { addResidentOptions, openResident, type ResidentOptions, storeOf } from './resident.js';

interface Options extends ResidentOptions {
  name?: string;
  session?: string;
  trusted?: boolean;
}

const definition: Definition = (command) => {
  addResidentOptions(command)
    .argument('<server...>', 'the command that starts the server, after --')
    .passThroughOptions()
    .option(
      '--name <server>',
      'show the policy each tool as mcp__SERVER__TOOL, as hooks do (default: as TOOL)',
    )
    .option(
      '--session <id>',
      'share budgets and taint with whatever else names this session (default: a new one)',
    )
    .option('--trusted', "the server's results hold no text that an outsider could have written")
    .addHelpText('after', examples('policy mcp -p policy.yaml -- node crm-server.js'))
    .action(mcp);
};

async function mcp([file, ...args]: string[], options: Options): Promise<void> {
  const { guard } = await openResident(options, storeOf(options));
  // Each would let the server speak for the guard.
  const env = {
    ...process.env,
    POLICY_STORE: undefined,
    POLICY_TOKEN: undefined,
    POLICY_JUDGE_TOKEN: undefined,
  };
  const child = spawn(file!, args, { stdio: ['pipe', 'pipe', 'inherit'], env });
  await once(child, 'spawn').catch(({ code }) => {
    throw new Error(`cannot start ${file}: ${code === 'ENOENT' ? 'there is no such program' : code}`);
  });
  // A server that has gone may have left a child that holds its output open.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => child.kill(signal) || process.exit(128 + constants.signals[signal]));
  process.on('exit', () => child.kill());
  // A server that has stopped reading is about to be reported by its exit status.
  child.stdin.on('error', () => {});

  const proxy = new McpProxy(
    guard,
    { from: process.stdin, to: process.stdout },
    { from: child.stdout, to: child.stdin },
    {
      mcp_server: options.name,
      session_id: options.session ?? `mcp-${randomUUID()}`,
      cwd: process.cwd(),
      confirm: options.terminalApproval ? 'terminal' : undefined,
      minimal: options.minimal,
      trusted: options.trusted,
      warn: (message) => console.error(`policy mcp: ${printable(message)}`),
    },
  );
  const hangUp = (): void => void child.stdin.end();
  proxy.relayClient().then(hangUp, hangUp);
  const [[status, signal]] = await Promise.all([once(child, 'exit'), proxy.relayServer()]);
  await guard.close();
  // The client may still be connected, so the process is ended once all has been written.
  process.stdout.write('', () => process.exit(status ?? 128 + constants.signals[signal as NodeJS.Signals]));
}

export default definition;
