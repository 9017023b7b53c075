import { execFile, execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import {
  type Contender,
  emptyScript,
  figure,
  nodeProcess,
  POLICY_BIN,
  policyvm,
  race,
  SETTLED,
  table,
} from './harness.js';

const PEER = fileURLToPath(new URL('bin/cc-safety-net.js', import.meta.resolve('cc-safety-net')));
const PARALLEL_HOOKS = 50;

const CALLS: Record<string, [tool: string, input: object]> = {
  'git status': ['Bash', { command: 'git status' }],
  'a pipeline': ['Bash', { command: "cd src && grep -n 'TODO' *.ts | sort | head -20 > /tmp/todo.txt" }],
  'a denial': ['Bash', { command: 'rm -rf ~' }],
  'a 64 KiB write': [
    'Write',
    { file_path: 'src/b.ts', content: 'export const limit = 1_000_000;\n'.repeat(2048) },
  ],
};

/** Whole hook processes on a compiled `builtin:coding-agent`, with its hash checked, a session and the log. */
export default async function hook(): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), 'policyvm-bench-'));
  try {
    const cwd = join(folder, 'project');
    mkdirSync(join(cwd, 'src'), { recursive: true });
    writeFileSync(join(cwd, 'src/a.ts'), '// TODO\n');
    const { bytes, programHash } = policyvm.compileFile('builtin:coding-agent');
    writeFileSync(join(folder, 'policy.pvm'), bytes);
    const args = [
      POLICY_BIN,
      'hook',
      'claude-code',
      '-p',
      join(folder, 'policy.pvm'),
      '--expect',
      programHash,
    ];
    await timeProcesses(args, cwd, { HOME: folder, POLICY_STATE_DIR: join(folder, 'state') });
    await runInParallel(args, cwd, join(folder, 'parallel'));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

function eventOf([tool_name, tool_input]: [string, object], cwd: string): string {
  return JSON.stringify({ hook_event_name: 'PreToolUse', session_id: 'bench', cwd, tool_name, tool_input });
}

async function timeProcesses(args: string[], cwd: string, env: NodeJS.ProcessEnv): Promise<void> {
  const rows: string[][] = [];
  for (const [name, call] of Object.entries(CALLS)) {
    const run = (words: string[]): Contender => nodeProcess(words, { input: eventOf(call, cwd), cwd, env });
    const times = await race(
      {
        empty: emptyScript,
        ours: run(args),
        peer: run([PEER, 'hook', '--claude-code']),
      },
      SETTLED,
    );
    rows.push([
      name,
      figure(times.empty, 'ns'),
      figure(times.ours, 'ns'),
      figure(times.ours / times.empty, 'x', { atMost: 1.8 }),
      figure(times.peer / times.empty, 'x'),
    ]);
  }
  table(
    'A whole hook process',
    ['Call', 'Empty script', 'policy hook', 'Ratio (1.8x at most)', 'cc-safety-net'],
    rows,
  );
}

async function runInParallel(args: string[], cwd: string, state: string): Promise<void> {
  const options = { cwd, env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined, POLICY_STATE_DIR: state } };
  const event = eventOf(CALLS['git status']!, cwd);
  const start = process.hrtime.bigint();
  const oneHook = () =>
    new Promise((done) => execFile(process.execPath, args, options, done).stdin!.end(event));
  await Promise.all(Array.from({ length: PARALLEL_HOOKS }, oneHook));
  const elapsed = Number(process.hrtime.bigint() - start);
  const session = execFileSync(process.execPath, [POLICY_BIN, 'session', 'bench', '--json'], options);
  const receipts =
    readFileSync(join(state, 'log.jsonl'), 'utf8').match(/"entry_type":"receipt"/g)?.length ?? 0;
  const exactly = { atLeast: PARALLEL_HOOKS, atMost: PARALLEL_HOOKS };
  table(
    `${PARALLEL_HOOKS} hooks at once, in one session`,
    ['Charged', 'Logged', 'All answered in'],
    [
      [
        figure(JSON.parse(String(session)).calls, 'calls', exactly),
        figure(receipts, 'receipts', exactly),
        figure(elapsed, 'ns'),
      ],
    ],
  );
}
