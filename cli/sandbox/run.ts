import { readFileSync } from 'node:fs';
import { constants } from 'node:os';
import { type Command, Option } from 'commander';
import { Differences } from '../../compiler/sandbox/confinement.js';
import { confinementsOf } from '../../compiler/sandbox/sources.js';
import { type KernelRules, toKernel } from '../../compiler/sandbox/to-kernel.js';
import { crypto } from '../../guard/evidence/digest.js';
import { createRuleset, landlockAbi } from '../../guard/sandbox/landlock.js';
import { launch, reachOf, type Sandbox } from '../../guard/sandbox/launch.js';
import { type Farewell, openSystem, type System } from '../../guard/sandbox/system.js';
import type { ProgramInfo } from '../../vm/program.js';
import { examples, repeated } from '../command.js';
import { KEYRING_OPTION } from '../evidence/options.js';
import { expectHash, isProgram, openPolicy } from '../open-policy.js';
import { fail, printable } from '../terminal.js';
import { missingFeatures } from './features.js';
import { requireWaivers, waiveOption } from './waivers.js';

interface Options {
  policy: string[];
  expect?: string[];
  expectHash?: string[];
  keyring?: string;
  waive?: string[];
  dryRun?: boolean;
}

const [REFUSED, CANNOT_RUN, NOT_FOUND] = [125, 126, 127];

const { ENOENT, E2BIG, ENOMEM, EACCES } = constants.errno;
const EXEC_FAILURES: Farewell['known'] = {
  [ENOENT]: { cause: 'there is no such command', status: NOT_FOUND },
  [E2BIG]: { cause: 'the arguments and environment are too long', status: CANNOT_RUN },
  [ENOMEM]: { cause: 'there is too little memory', status: CANNOT_RUN },
  [EACCES]: {
    cause:
      'permission denied. It must be executable, and the policy must let it and its loader (in /lib) run',
    status: CANNOT_RUN,
  },
};

export default function define(command: Command): void {
  command
    .argument('[command...]', 'the program to start, and its arguments')
    .requiredOption(
      '-p, --policy <policy>',
      'a PBP, HushSpec or OGR policy, or a .pvm; with several, all hold',
      repeated,
    )
    .option('--expect <hash>', 'start nothing unless this is what `policy hash` prints', repeated)
    .addOption(new Option('--expect-hash <hash>', 'the same, as SHarness spells it').argParser(repeated))
    .option(...KEYRING_OPTION)
    .addOption(waiveOption())
    .option('--dry-run', 'show what would be enforced, and by what, and start nothing')
    .passThroughOptions()
    .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : REFUSED))
    .addHelpText(
      'after',
      `${examples('policy run -p sandbox.json --expect "$APPROVED_HASH" -- npm test', 'policy run -p sandbox.json --dry-run')}

Exit status: the command's own. If nothing ran, 125 for the policy, its hash or the usage,
126 if this system cannot enforce it or the command may not run, 127 if there is no such command.`,
    )
    .action(run);
}

async function run(words: string[], options: Options): Promise<void> {
  let status = REFUSED;
  try {
    if (words.length === 0 && !options.dryRun) throw new Error('name the command to run, after --');
    const { info, attestedHash } = await open(options);
    for (const hash of [...(options.expect ?? []), ...(options.expectHash ?? [])])
      expectHash(attestedHash, hash);
    const differences = new Differences();
    const layers = confinementsOf(info.policies, differences).map((each) => toKernel(each, differences));

    status = CANNOT_RUN;
    const system = openSystem();
    const abi = landlockAbi(system);
    differences.gaps.push(...missingFeatures(layers, abi, process.getuid?.() === 0));
    const sandbox = sandboxOf(
      layers,
      layers.map((layer) => createRuleset(system, abi, layer)),
    );
    if (options.dryRun) {
      const { showPlan } = await import('./plan.js');
      showPlan({ hash: attestedHash, abi, layers, sandbox, differences, waivers: options.waive });
    }
    requireWaivers('the kernel cannot enforce all of this policy', differences.gaps, options.waive);
    if (options.dryRun) return;
    Object.assign(process.env, environmentFor(info));
    start(system, sandbox, words);
  } catch (error) {
    fail(error, status);
  }
}

/** The hash and the settings come from one reading of the policy. */
async function open({
  policy: names,
  keyring,
}: Options): Promise<{ info: ProgramInfo; attestedHash: string }> {
  if (keyring !== undefined || names.some(isProgram)) {
    const { program, attestedHash } = await openPolicy(names, { keyring });
    return { info: program.info, attestedHash };
  }
  // A sandbox needs the settings, and none of the code.
  const { readFiles } = await import('../../compiler/compile-file.js');
  const { infoOf } = await import('../../compiler/policies.js');
  const info = infoOf(readFiles(names));
  return { info, attestedHash: info.policy_hash };
}

function sandboxOf(layers: readonly KernelRules[], rulesets: number[]): Sandbox {
  const tightest = (resource: 'memory_mb' | 'pids'): number | undefined =>
    layers.flatMap(({ caps }) => caps[resource]?.value ?? []).sort((left, right) => left - right)[0];
  return { rulesets, reach: reachOf(layers), maxMemoryMb: tightest('memory_mb'), maxPids: tightest('pids') };
}

function environmentFor({ policy_hash, policies }: ProgramInfo): Record<string, string> {
  const pbp = policies.find(({ format }) => format === 'pbp');
  return {
    POLICY_HASH: policy_hash,
    POLICY_GUARD_ID: process.env.POLICY_GUARD_ID || `ga-${crypto().randomUUID()}`,
    ...(pbp && { SHARNESS_AI_POLICY_HASH: pbp.hash, SHARNESS_AI_POLICY_ID: pbp.name ?? '' }),
  };
}

function start(system: System, sandbox: Sandbox, words: string[]): never {
  const command = bytesOf(words);
  const prefix = `error: cannot run ${printable(words[0]!)}: `;
  // Node will not get to call these listeners.
  process.emit('exit', 0);
  return launch(system, sandbox, command, { prefix, known: EXEC_FAILURES, status: CANNOT_RUN });
}

/** Node has replaced any bytes that are not UTF-8, and a file's name may need them. */
function bytesOf(words: string[]): Buffer[] {
  if (!words.some((word) => word.includes('\ufffd'))) return words.map((word) => Buffer.from(word));
  const raw = readFileSync('/proc/self/cmdline', 'latin1').split('\0').slice(0, -1);
  return raw.slice(-words.length).map((word) => Buffer.from(word, 'latin1'));
}
