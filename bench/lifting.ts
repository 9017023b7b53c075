import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { checkCommand } from 'cc-safety-net/api';
import type { Ruling } from '../guard/index.js';
import { figure, load, loadGuard, policyvm, race, table } from './harness.js';

const CORPUS = new URL('../../shared/corpora/nl2bash/commands.txt', import.meta.url);
/** The peer is timed on every tenth command, which keeps its rounds about as long as ours. */
const PEER_STRIDE = 10;

function makeWorkspace(root: string): string {
  const workspace = join(root, 'workspace');
  mkdirSync(join(root, 'home'));
  for (const folder of ['.git', 'src']) mkdirSync(join(workspace, folder), { recursive: true });
  for (const file of ['.git/HEAD', '.env', 'README.md', 'src/app.ts'])
    writeFileSync(join(workspace, file), 'text\n');
  return workspace;
}

function reportShares(rulings: Ruling[]): void {
  const share = (test: (ruling: Ruling) => boolean) => (100 * rulings.filter(test).length) / rulings.length;
  table(
    `NL2Bash under builtin:coding-agent (${rulings.length} commands, each in a new session)`,
    ['Allowed', 'Asked', 'Denied', 'Not understood'],
    [
      [
        figure(
          share(({ decision }) => decision === 'allow'),
          '%',
          { atLeast: 80 },
        ),
        figure(
          share(({ decision }) => decision === 'warn'),
          '%',
        ),
        figure(
          share(({ decision }) => decision === 'deny'),
          '%',
          { atMost: 3 },
        ),
        figure(
          share(({ unknown }) => unknown.length > 0),
          '%',
          { atMost: 6 },
        ),
      ],
    ],
  );
}

async function measure(commands: string[], root: string): Promise<void> {
  const { createGuard } = await loadGuard();
  const cwd = makeWorkspace(root);
  const program = load(policyvm.compileFile('builtin:coding-agent').bytes);

  async function checkAll(onRuling?: (ruling: Ruling) => void): Promise<number> {
    const guard = createGuard({ program, home: join(root, 'home') });
    for (const [index, command] of commands.entries()) {
      const ruling = await guard.check({
        tool_name: 'Bash',
        tool_input: { command },
        cwd,
        session_id: `${index}`,
      });
      onRuling?.(ruling);
    }
    return commands.length;
  }

  const rulings: Ruling[] = [];
  const start = process.hrtime.bigint();
  await checkAll((ruling) => rulings.push(ruling));
  const firstPass = Number(process.hrtime.bigint() - start) / commands.length;
  reportShares(rulings.splice(0));

  let round = 0;
  const times = await race(
    {
      ours: () => checkAll,
      peer: () => {
        const offset = round++ % PEER_STRIDE;
        const sample = commands.filter((_, index) => index % PEER_STRIDE === offset);
        return () => sample.map((command) => checkCommand({ command, cwd })).length;
      },
    },
    // V8 takes about eight passes to optimise the lifter.
    { rounds: 2 * PEER_STRIDE, warmUps: PEER_STRIDE },
  );
  table(
    'Deciding a shell command in process: lifting, policy and session',
    ['policyvm', 'cc-safety-net', 'Ratio', 'policyvm, first pass'],
    [
      [
        figure(times.ours, 'ns'),
        figure(times.peer, 'ns'),
        figure(times.peer / times.ours, 'x', { atLeast: 20 }),
        figure(firstPass, 'ns'),
      ],
    ],
  );
}

export default async function lifting(): Promise<void> {
  if (!existsSync(CORPUS)) {
    console.log('\nSkipping the lifting benchmark: it needs ../shared/corpora.');
    return;
  }
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'policyvm-')));
  try {
    await measure(readFileSync(CORPUS, 'utf8').split('\n').filter(Boolean), root);
  } finally {
    rmSync(root, { recursive: true });
  }
}
