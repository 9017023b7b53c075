import { type Command, Option } from 'commander';
import { Differences } from '../../compiler/sandbox/confinement.js';
import { confinementsOf } from '../../compiler/sandbox/sources.js';
import { toOpenShell } from '../../compiler/sandbox/to-openshell.js';
import { toPbp } from '../../compiler/sandbox/to-pbp.js';
import { toSrt } from '../../compiler/sandbox/to-srt.js';
import { examples } from '../command.js';
import { openPolicy } from '../open-policy.js';
import { printable } from '../terminal.js';
import { writeOutput } from '../write-file.js';
import { describeGaps, requireWaivers, waiveOption } from './waivers.js';

const SANDBOXES = { pbp: toPbp, srt: toSrt, openshell: toOpenShell };

interface Options {
  to: keyof typeof SANDBOXES | 'hushspec';
  output?: string;
  waive?: string[];
}

export interface Exported {
  text: string;
  /** The files that were read, which the output must not replace. */
  inputs: readonly string[];
  proof?: string;
}

export default function define(command: Command): void {
  command
    .argument('<policy>', 'PBP, HushSpec or OGR for a sandbox; Clawdstrike for HushSpec')
    .addOption(
      new Option('--to <target>', 'the format to write')
        .choices([...Object.keys(SANDBOXES), 'hushspec'])
        .makeOptionMandatory(),
    )
    .option('-o, --output <file>', 'write this file instead of standard output')
    .addOption(waiveOption())
    .addHelpText(
      'after',
      examples(
        'policy export policy.yaml --to srt -o srt-settings.json',
        'policy export policy.yaml --to openshell --waive rules.tool_access > egress.rego',
        'policy export clawdstrike.yaml --to hushspec -o policy.yaml',
      ),
    )
    .action(run);
}

async function run(name: string, { to, output = '-', waive = [] }: Options): Promise<void> {
  const differences = new Differences();
  const { text, inputs, proof } =
    to === 'hushspec'
      ? (await import('./export-hushspec.js')).toHushSpec(name, waive, differences)
      : await toSandbox(name, to, differences);
  requireWaivers(`${to} cannot express all of this policy`, differences.gaps, waive);
  writeOutput(output, text, inputs);
  for (const [rule, lines] of describeGaps(differences.gaps)) {
    for (const line of lines) console.error(`${printable(rule)}: ${line}`);
  }
  for (const line of differences.stricter) console.error(`stricter: ${printable(line)}`);
  if (proof) console.error(`proved ${proof}`);
}

async function toSandbox(
  name: string,
  to: keyof typeof SANDBOXES,
  differences: Differences,
): Promise<Exported> {
  const { program, files } = await openPolicy([name]);
  const { policies } = program.info;
  const [confinement] = confinementsOf(policies, differences);
  if (policies.length > 1) throw new Error(`${name} holds ${policies.length} policies: export one at a time`);
  return { text: SANDBOXES[to](confinement!, differences, policies[0]!), inputs: files };
}
