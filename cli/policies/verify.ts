import { type Command, Option } from 'commander';
import { hashOf } from '../../compiler/hash.js';
import { hasMagic } from '../../vm/image.js';
import { load } from '../../vm/index.js';
import { examples, repeated } from '../command.js';
import { parseCount, parseTime } from '../evidence/options.js';
import { type SignatureFlags, verifySignature } from '../evidence/verify-signature.js';
import { openPolicy, readProgram } from '../open-policy.js';
import { paint, printable } from '../terminal.js';

type Flags = Partial<SignatureFlags> & { policy?: string[] };

const SIGNATURE_ONLY = ['sig', 'now', 'maxSkew', 'lastSeenVersion', 'json'] as const;

export default function define(command: Command): void {
  command
    .argument('<file>', 'a .pvm program; with --keyring, also a policy or a signed receipt')
    .option(
      '-p, --policy <policy>',
      "the program's source, which must compile to the same bytes (repeatable)",
      repeated,
    )
    .addOption(
      new Option('--keyring <file>', 'check the signature, with a keyring or a public key').conflicts(
        'policy',
      ),
    )
    .option('--sig <file>', 'the signature (default: FILE.sig)')
    .option('--now <time>', 'judge it as at this time', parseTime)
    .option('--max-skew <seconds>', 'how far ahead it may be dated (default: 300)', parseCount)
    .option('--last-seen-version <number>', 'refuse an older version of the policy', parseCount)
    .option('--json', 'print the outcome as {valid, reason}')
    .addHelpText(
      'after',
      examples('policy verify policy.pvm -p policy.yaml', 'policy verify policy.yaml --keyring keyring.json'),
    )
    .action((file: string, { keyring, ...flags }: Flags) => {
      if (keyring !== undefined) return verifySignature(file, { ...flags, keyring });
      if (SIGNATURE_ONLY.some((name) => name in flags))
        throw new Error('to check a signature, give --keyring');
      return verifyProgram(file, flags.policy);
    });
}

async function verifyProgram(file: string, sources: string[] | undefined): Promise<void> {
  const bytes = readProgram(file);
  if (!hasMagic(bytes))
    throw new Error(`${file} is not a .pvm program: to check a signature, give --keyring`);
  const claimed = load(bytes).info.policy_hash;
  const programHash = hashOf(bytes);
  const source = sources && (await openPolicy(sources));
  if (source && !source.compiled) throw new Error('-p must name the source, not a compiled program');
  if (source && source.programHash !== programHash) {
    const cause =
      source.policyHash === claimed
        ? 'it names that policy, but its code differs: it was altered, or made by another version of the compiler'
        : `it names the policy ${claimed}, and the source is ${source.policyHash}`;
    throw new Error(`${file} is not what ${sources.join(', ')} compiles to: ${cause}`);
  }
  console.log(`${paint('green', 'verified')} ${printable(file)}\nprogram  ${programHash}`);
  console.log(
    `policy   ${printable(claimed)} (${source ? 'proved by compiling the source again' : 'claimed: add -p SOURCE to prove it'})`,
  );
}
