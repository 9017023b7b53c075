import { isAbsolute, relative, sep } from 'node:path';
import type { Command } from 'commander';
import { createBundle, openBundle, type Resolution, verifyBundle } from '../../guard/evidence/bundle.js';
import { type Definition, examples } from '../command.js';
import { type OpenPolicy, openPolicy } from '../open-policy.js';
import { printable, printableLines } from '../terminal.js';
import { announce, writeOutput } from '../write-file.js';
import { parseFile, prettyJson, readKeyring, readSigningKey } from './files.js';
import { KEYRING_OPTION, parseTime } from './options.js';
import { printOutcome } from './outcome.js';

interface CreateFlags {
  key?: string;
  keyring?: string;
  createdAt?: Date;
  output?: string;
}

interface VerifyFlags {
  keyring: string;
  policy?: string;
  json?: boolean;
}

/** Relative where it can be, so that a bundle does not depend on the folder it was built in. */
function label(source: string): string {
  const path = isAbsolute(source) ? relative('.', source) : source;
  return path.startsWith('..') ? source : path.replaceAll(sep, '/');
}

function resolutionOf({ compiled, program, provenance }: OpenPolicy): Resolution {
  const [info, another] = program.info.policies;
  if (!compiled || !info || another) throw new Error('a bundle holds one policy, given as its source');
  const { hash, spec_version = '', name, version } = info;
  return {
    policy: { content_hash: hash, spec_version: spec_version || info.format, name, policy_version: version },
    chain: provenance.chain!.map((link) => ({ ...link, source: label(link.source) })),
    resolved: JSON.parse(compiled.canonical),
  };
}

async function create(
  file: string,
  { key, keyring, createdAt, output = `${file}.bundle.json` }: CreateFlags,
): Promise<void> {
  const policy = await openPolicy([file], { keyring });
  const bundle = createBundle(
    resolutionOf(policy),
    key === undefined ? undefined : readSigningKey(key),
    createdAt,
  );
  writeOutput(output, prettyJson(bundle), [...policy.files, key ?? [], keyring ?? []].flat());
  if (!key) console.error('warning: without --key the bundle is unsigned, and will not verify');
  announce(output, `bundled ${policy.policyHash} in ${printable(output)}`);
}

async function verify(file: string, flags: VerifyFlags): Promise<void> {
  const keyring = readKeyring(flags.keyring);
  const text = parseFile(file, String);
  const policy =
    flags.policy !== undefined
      ? await openPolicy([flags.policy])
          .then(resolutionOf)
          .catch((error: Error) => error)
      : undefined;
  const result = verifyBundle(text, keyring, policy);
  if (!result.valid) return printOutcome(file, result, flags.json);
  const { policy: identity, created_at } = result.statement.predicate;
  const facts = { ...identity, created_at };
  printOutcome(file, { valid: true, ...facts }, flags.json);
}

function inspect(file: string): void {
  console.log(printableLines(prettyJson(parseFile(file, openBundle).statement).trimEnd()));
}

const bundle: Definition = (command: Command) => {
  command.addHelpText(
    'after',
    examples(
      'policy bundle create policy.yaml --key policy.key.pem -o policy.bundle.json',
      'policy bundle verify policy.bundle.json --keyring keyring.json -p policy.yaml',
    ),
  );
  command
    .command('create <policy>')
    .description('Put a resolved policy and its chain in one signed file')
    .option('--key <file>', 'an Ed25519 private key in PEM')
    .option(...KEYRING_OPTION)
    .option('--created-at <time>', 'a fixed time, for a reproducible bundle', parseTime)
    .option('-o, --output <file>', 'the bundle to write (default: FILE.bundle.json)')
    .action(create);
  command
    .command('verify <bundle>')
    .description('Check its signature and its digest')
    .requiredOption('--keyring <file>', 'a keyring or a public key')
    .option('-p, --policy <policy>', 'the policy that it must attest')
    .option('--json', 'print {valid, reason}')
    .action(verify);
  command.command('inspect <bundle>').description('Print its statement, verifying nothing').action(inspect);
};

export default bundle;
