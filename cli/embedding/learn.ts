import { diff } from '../../compiler/analysis/diff.js';
import { openBase, sourcesOf } from '../../compiler/files.js';
import { compile } from '../../compiler/texts.js';
import { describeAction, recordedRequests } from '../../guard/evidence/recorded.js';
import { replayer } from '../../guard/evidence/replay.js';
import type { Receipt } from '../../guard/evidence/schemas.js';
import { counted } from '../../guard/plural.js';
import type { Program } from '../../vm/program.js';
import { DEFAULT_POLICY } from '../agents/hook-flags.js';
import { type Definition, examples, repeated } from '../command.js';
import { findLogs, type LogFlags, readReceipts, takesLogs } from '../evidence/logs.js';
import { openCompiled } from '../open-policy.js';
import { code } from '../review/markdown.js';
import { showDiff } from '../review/show-diff.js';
import { Habits } from './living/habits.js';
import { deliver, packText } from './living/pack-text.js';

interface Options extends LogFlags {
  policy?: string[];
  output?: string;
  ask?: boolean;
}

const BLOCKED_SHOWN = 20;

const learn: Definition = (command) =>
  takesLogs(command)
    .option(
      '-p, --policy <policy>',
      'the source of the current policy (repeatable; default: builtin:coding-agent)',
      repeated,
    )
    .option('-o, --output <file>', 'where to write the learned pack (default: standard output)')
    .option('--ask', 'have the pack ask about what it did not learn, rather than deny it')
    .addHelpText('after', examples('policy learn -o learned.yaml', 'policy learn logs/ -p team.yaml --ask'))
    .action(run);

function run(logs: string[], options: Options): void {
  const { policy = DEFAULT_POLICY, output, ask = false } = options;
  const sources = policy.flatMap(sourcesOf);
  const current = openCompiled(compile(sources, { open: openBase }));
  const { habits, calls, learned } = study(callsIn(logs, options), current.program);
  // The reader has reported a broken chain.
  if (process.exitCode) throw new Error('nothing is learned from a log that may have been altered');
  if (learned === 0) throw new Error('the log holds no tool call that ran and that the policy permits');

  const text = packText(habits.pack(ask), output);
  const proposed = openCompiled(
    compile([...sources, { name: output ?? 'learned', text }], { open: openBase }),
  );
  const report = [
    `Learned from ${learned} of ${counted(calls, 'call')}.${learned < calls ? ' The rest were denied, or were stopped before they ran.' : ''}`,
    '## What it would have stopped',
    showStopped(callsIn(logs, options), proposed.program),
    '## Beside the current policy',
    showDiff(diff(current, proposed), current.compiled, proposed.compiled),
  ];
  deliver(text, report.join('\n\n'), output, [...findLogs(logs).flat(), ...current.files]);
}

function* callsIn(logs: string[], flags: LogFlags): Generator<Receipt> {
  for (const receipt of readReceipts(logs, flags)) {
    if (recordedRequests(receipt).some(({ request }) => request.effect)) yield receipt;
  }
}

function study(
  receipts: Iterable<Receipt>,
  current: Program,
): { habits: Habits; calls: number; learned: number } {
  const result = { habits: new Habits(), calls: 0, learned: 0 };
  for (const receipt of receipts) {
    const records = recordedRequests(receipt);
    // The run may have been watched under a looser policy than the current one.
    const denied = records.filter(
      ({ request, decision }) => decision === 'deny' || current.decide(request).decision === 'deny',
    );
    result.calls++;
    result.habits.bar(denied);
    if (denied.length > 0 || receipt.decision === 'deny' || receipt.enforcement?.outcome === 'blocked')
      continue;
    result.learned++;
    result.habits.learn(records);
  }
  return result;
}

function showStopped(receipts: Iterable<Receipt>, proposed: Program): string {
  const lines = new Map<string, number>();
  const replay = replayer(proposed);
  let others = 0;
  for (const receipt of receipts) {
    const replayed = replay(receipt);
    if (!('needs' in replayed) && replayed.decision === 'allow') continue;
    const verdict =
      'needs' in replayed
        ? 'cannot be judged from the log'
        : `${replayed.decision} by ${code(replayed.matched_rule ?? 'default')}`;
    const line = `${code(describeAction(receipt).slice(0, 200))}: ${verdict}`;
    if (lines.has(line) || lines.size < BLOCKED_SHOWN) lines.set(line, (lines.get(line) ?? 0) + 1);
    else others++;
  }
  const shown = [...lines].map(([line, count]) => `- ${line}${count > 1 ? ` (${count} times)` : ''}`);
  if (others > 0) shown.push(`- and ${others} more, which \`policy log replay\` can show`);
  return shown.join('\n') || 'Nothing in this run.';
}

export default learn;
