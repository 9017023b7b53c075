import { Option } from 'commander';
import { describeFinding, type Finding } from '../../guard/evidence/fleet/findings.js';
import { toOcsf } from '../../guard/evidence/fleet/ocsf.js';
import type { Survey } from '../../guard/evidence/fleet/survey.js';
import { counted } from '../../guard/plural.js';
import { type Definition, examples } from '../command.js';
import { EXIT_STATUS, paint, printable } from '../terminal.js';
import { failIfBroken } from './logs.js';
import { HEADINGS, type SurveyFlags, survey, takesFleet, toSecond } from './survey.js';

interface Flags extends SurveyFlags {
  json?: boolean;
  ocsf?: boolean;
  exitCode?: boolean;
}

const SHOWN = 10;

function printFinding(finding: Finding): void {
  const { first, last, hosts, rules, incidents } = finding;
  const facts = [
    `${toSecond(first)} to ${toSecond(last)} UTC, on ${hosts.join(', ')}`,
    `${rules.join(', ') || 'no rule'}; for example, incident ${incidents[0]}`,
  ];
  const [subject, rest] = describeFinding(finding).map(printable);
  console.log(`  ${paint('cyan', subject!)} ${rest}`);
  for (const fact of facts) console.log(`    ${paint('dim', printable(fact))}`);
}

function print({ chains, decisions: { allow, warn, deny }, timeline, findings }: Survey): void {
  const sources = `${counted(timeline.hosts.size, 'host')} in ${counted(chains.length, 'log')}`;
  console.log(
    `${counted(allow + warn + deny, 'decision')} from ${sources}: ${allow} allow, ${warn} warn, ${deny} deny`,
  );
  if (findings.length === 0) console.log('Nothing stands out.');
  for (const [kind, heading] of Object.entries(HEADINGS)) {
    const ofKind = findings.filter((finding) => finding.kind === kind);
    if (ofKind.length > 0) console.log(`\n${paint('bold', heading)}`);
    ofKind.slice(0, SHOWN).forEach(printFinding);
    if (ofKind.length > SHOWN) console.log('  … and more, which --json lists');
  }
}

const fleet: Definition = (command) =>
  takesFleet(command)
    .option('--json', 'print the findings, the top rules and the state of each chain')
    .addOption(new Option('--ocsf', 'print OCSF Detection Findings, one a line').conflicts('json'))
    .option('--exit-code', 'exit with 2 if there is a finding other than friction')
    .addHelpText(
      'after',
      examples('policy fleet logs/', 'policy fleet logs/ --window 1h --ocsf > findings.jsonl'),
    )
    .action((names: string[], flags: Flags) => {
      const result = survey(names, flags);
      const { timeline, incidents, ...summary } = result;
      if (flags.ocsf) for (const event of toOcsf(result)) console.log(JSON.stringify(event));
      else if (flags.json) console.log(JSON.stringify({ hosts: [...timeline.hosts.keys()], ...summary }));
      else print(result);
      if (flags.exitCode && result.findings.some(({ kind }) => kind !== 'friction'))
        process.exitCode = EXIT_STATUS.deny;
      result.chains.forEach(failIfBroken);
    });

export default fleet;
