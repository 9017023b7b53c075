import type { Command } from 'commander';
import { type Finding, lint, lintFile } from '../../compiler/node.js';
import { counted } from '../../guard/plural.js';
import type { Decision } from '../../vm/program.js';
import { examples } from '../command.js';
import { isProgram, readProgram } from '../open-policy.js';
import { paint, paintVerdict, printable } from '../terminal.js';
import { shortJson } from './markdown.js';

export default function define(command: Command): void {
  command
    .argument('<policy...>', 'files, folders of packs or builtin:NAME, used together; or one .pvm')
    .option('--json', 'print the findings as a list')
    .addHelpText('after', '\nExit status: 0 if there is nothing to report, otherwise 1.')
    .addHelpText('after', examples('policy lint policy.yaml'))
    .action((names: string[], { json }: { json?: boolean }) => {
      const findings =
        names.length === 1 && isProgram(names[0]!) ? lint(readProgram(names[0]!)) : lintFile(names);
      const count = findings.length > 0 ? counted(findings.length, 'finding') : 'no findings';
      console.log(json ? JSON.stringify(findings) : [...findings.map(showFinding), count].join('\n'));
      if (findings.length > 0) process.exitCode = 1;
    });
}

function showFinding({ kind, rule, message, place, example }: Finding): string {
  const where = place ? printable(`${place.file}:${place.line}:${place.column}: `) : '';
  const headline = `${where}${paint('yellow', kind)}: ${printable(`${rule}: ${message}`)}`;
  if (!example) return headline;
  const { request, decision, base } = example;
  const inBase = base ? `, and from the base ${showRuling(base)}` : '';
  return `${headline}\n    ${printable(shortJson(request))} gets ${showRuling(decision)}${inBase}`;
}

function showRuling({ decision, matched_rule: rule }: Decision): string {
  return paintVerdict(decision) + (rule ? ` by ${printable(rule)}` : '');
}
