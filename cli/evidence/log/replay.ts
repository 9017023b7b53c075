import { describeAction } from '../../../guard/evidence/recorded.js';
import { type Replayed, replayer } from '../../../guard/evidence/replay.js';
import type { Receipt } from '../../../guard/evidence/schemas.js';
import { counted } from '../../../guard/plural.js';
import { stricter } from '../../../vm/program.js';
import { type Definition, examples, repeated } from '../../command.js';
import { print } from '../../json-lines.js';
import { openPolicy } from '../../open-policy.js';
import { paint, paintVerdict, printable } from '../../terminal.js';
import { clearProgress, type LogFlags, readReceipts, takesLogs } from '../logs.js';

interface Flags extends LogFlags {
  policy: string[];
  json?: boolean;
}

type Change = 'same' | 'stricter' | 'looser' | 'unjudged';

function changeOf({ decision: old }: Receipt, replayed: Replayed): Change {
  if ('needs' in replayed) return 'unjudged';
  if (replayed.decision === old) return 'same';
  return stricter(old, replayed.decision) === old ? 'looser' : 'stricter';
}

function inWords(receipt: Receipt, replayed: Replayed): string {
  const [outcome, why] =
    'needs' in replayed
      ? ['?', `cannot judge: the log did not keep ${replayed.needs.join(', ')}`]
      : [paintVerdict(replayed.decision), replayed.matched_rule ?? 'no rule'];
  const change = `${paintVerdict(receipt.decision)} -> ${outcome}`;
  return `${change}  ${printable(describeAction(receipt))}\n  ${paint('dim', printable(`${why}; ${receipt.receipt_id}`))}`;
}

async function run(names: string[], flags: Flags): Promise<void> {
  const replay = replayer((await openPolicy(flags.policy)).program);
  const counts: Record<Change, number> = { same: 0, stricter: 0, looser: 0, unjudged: 0 };
  for (const receipt of readReceipts(names, flags)) {
    const replayed = replay(receipt);
    const change = changeOf(receipt, replayed);
    counts[change]++;
    if (change === 'same') continue;
    const { receipt_id: id, decision: old } = receipt;
    clearProgress();
    const line = flags.json
      ? JSON.stringify({ change, id, action: describeAction(receipt), old, ...replayed })
      : inWords(receipt, replayed);
    await print(`${line}\n`);
  }
  const { same, stricter: up, looser, unjudged } = counts;
  const total = counted(same + up + looser + unjudged, 'decision');
  console.log(
    flags.json
      ? JSON.stringify({ summary: counts })
      : `${total}: ${same} the same, ${up} stricter, ${looser} looser, ${unjudged} cannot be judged`,
  );
}

const replayLog: Definition = (command) =>
  takesLogs(command)
    .requiredOption('-p, --policy <policy>', 'the policy to try (repeatable)', repeated)
    .option('--json', 'print one change a line, then {summary}')
    .addHelpText('after', examples('policy log replay -p proposed.yaml'))
    .action(run);

export default replayLog;
