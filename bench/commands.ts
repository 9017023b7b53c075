import { spawnSync } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { emptyScript, figure, nodeProcess, POLICY_BIN, policyvm, race, SETTLED, table } from './harness.js';
import { largePolicy, lines, SHORT_ACTIONS } from './workloads.js';

const PBP = { pbp: 1, id: 'build', files: { read: ['/etc'], exec: ['/usr'] }, network: 'none' };
const ROUNDS = { rounds: 11, warmUps: 2 };

export default async function commands(): Promise<void> {
  const cwd = mkdtempSync(join(tmpdir(), 'policyvm-'));
  try {
    await startUp(cwd);
    await streaming(cwd);
  } finally {
    rmSync(cwd, { recursive: true });
  }
}

/** Each command as a whole process, on `default` and on a policy with forty times as many patterns. */
async function startUp(cwd: string): Promise<void> {
  const policies = { small: policyvm.compileFile('builtin:default').canonical, large: largePolicy().text };
  for (const [size, text] of Object.entries(policies)) {
    const { bytes } = policyvm.compile(text);
    const cases = [
      { description: 'a', action: { type: 'egress', target: 'a.invalid' }, expect: { decision: 'deny' } },
    ];
    writeFileSync(join(cwd, `${size}.json`), text);
    writeFileSync(join(cwd, `${size}.pvm`), bytes);
    writeFileSync(join(cwd, `${size}.asm`), policyvm.disassemble(bytes));
    writeFileSync(
      join(cwd, `${size}.test.json`),
      JSON.stringify({ hushspec_test: '0.2.0', policy: JSON.parse(text), cases }),
    );
  }
  writeFileSync(join(cwd, 'pbp.json'), JSON.stringify(PBP));
  copyFileSync(new URL('../rulepacks/default.yaml', import.meta.url), join(cwd, 'policy.yaml'));

  const input = '{"type":"file_read","target":"README.md"}';
  const run = (line: string) =>
    nodeProcess([POLICY_BIN, ...line.split(' ')], {
      cwd,
      input,
      statuses: line.startsWith('lint') ? [0, 1] : [0, 2, 3],
    });
  run('keygen')()();
  const rows: string[][] = [];
  for (const line of [
    'hash pbp.json',
    'hash policy.yaml',
    'hash @.json',
    'hash @.pvm',
    'hash builtin:red-zone',
    'hash builtin:clawdstrike/default',
    'validate @.json',
    'compile @.json -o out.pvm',
    'verify @.pvm',
    'eval -p @.pvm',
    'eval -p @.json',
    'test @.test.json',
    'disasm @.pvm',
    'asm @.asm -o out.pvm',
    'check -p @.pvm -c ls',
    'lint @.json',
    'export @.json --to hushspec',
    'sign @.json --key policy.key.pem',
    'playground -o page.html',
  ]) {
    const times = await race(
      { empty: emptyScript, small: run(line.replaceAll('@', 'small')) },
      line.startsWith('hash') ? SETTLED : ROUNDS,
    );
    const { large } = await race({ large: run(line.replaceAll('@', 'large')) }, { rounds: 3, warmUps: 0 });
    rows.push([
      `\`policy ${line.replaceAll('@', 'policy')}\``,
      figure(times.small, 'ns'),
      figure(times.small / times.empty, 'x', line.startsWith('hash') ? { atMost: 2.5 } : {}),
      line.includes('@') ? figure(large, 'ns') : '',
    ]);
  }
  table(
    'Commands, as whole processes',
    ['Command', 'On `default`', 'Against an empty script (`hash`: 2.5x)', 'On 2,100 patterns'],
    rows,
  );
}

async function streaming(cwd: string): Promise<void> {
  const makers = Object.values(SHORT_ACTIONS);
  const block = `${lines(10_000, (dice) => dice.pick(makers)(dice)).join('\n')}\n`;
  const reportPeak =
    'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const rows: string[][] = [];
  for (const [count, flags] of [
    [300_000, ['--json']],
    [3_000_000, ['--json']],
    [3_000_000, []],
  ] as const) {
    writeFileSync(join(cwd, 'requests.jsonl'), block.repeat(count / 10_000));
    const args = [
      '--import',
      reportPeak,
      POLICY_BIN,
      'eval',
      '-p',
      'builtin:default',
      'requests.jsonl',
      ...flags,
    ];
    let peak = 0;
    const stream = () => () => {
      peak = Number(spawnSync(process.execPath, args, { cwd, stdio: ['ignore', 'ignore', 'pipe'] }).stderr);
      return count;
    };
    const times = await race({ stream }, { rounds: 3, warmUps: 0 });
    rows.push([
      `${count.toLocaleString('en-US')}, ${flags[0] ?? 'readable'}`,
      figure(1e9 / times.stream, 'a second', { atLeast: 300_000 }),
      figure(peak / 1024, 'MiB'),
    ]);
  }
  table(
    '`policy eval` on a stream of short requests',
    ['Requests', 'Rate, with start-up (300,000)', 'Peak memory'],
    rows,
  );
}
