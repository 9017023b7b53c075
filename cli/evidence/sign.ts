import { sourcesOf } from '../../compiler/files.js';
import { signHash } from '../../guard/evidence/sign.js';
import { type Definition, examples } from '../command.js';
import { isProgram, openPolicy } from '../open-policy.js';
import { printable } from '../terminal.js';
import { announce, writeOutput } from '../write-file.js';
import { prettyJson, readSigningKey } from './files.js';
import { parseCount, parseDuration } from './options.js';

interface Flags {
  key: string;
  expiresIn?: number;
  policyVersion?: number;
  signer?: string;
  output?: string;
}

function filesOf(name: string): string[] {
  if (isProgram(name)) return [name];
  return sourcesOf(name).map((source) => {
    if (!source.file) throw new Error(`${source.name} is not a file, so a signature has no place beside it`);
    return source.name;
  });
}

async function run(names: string[], flags: Flags): Promise<void> {
  const key = readSigningKey(flags.key);
  const files = names.flatMap(filesOf);
  if (flags.output && files.length > 1)
    throw new Error('--output takes one signature, but there are several files');
  for (const file of files) {
    const policy = await openPolicy([file]);
    const [info, another] = policy.program.info.policies;
    const { name, version } = (!another && info) || {};
    const now = Date.now();
    const envelope = signHash(key, policy.attestedHash, {
      signed_at: new Date(now).toISOString(),
      expires_at: flags.expiresIn ? new Date(now + flags.expiresIn).toISOString() : undefined,
      policy_name: name || undefined,
      policy_version: flags.policyVersion ?? version,
      signer: flags.signer || undefined,
    });
    const output = flags.output ?? `${file}.sig`;
    writeOutput(output, prettyJson(envelope), [...policy.files, flags.key]);
    announce(output, `signed ${policy.attestedHash} in ${printable(output)}`);
  }
}

const sign: Definition = (command) =>
  command
    .argument('<policy...>', 'files, folders of packs or .pvm programs')
    .requiredOption('--key <file>', 'an Ed25519 private key in PEM')
    .option('--expires-in <duration>', 'for example 90d', parseDuration)
    .option('--policy-version <number>', "for rollback protection (default: the policy's own)", parseCount)
    .option('--signer <name>', 'who approves')
    .option('-o, --output <file>', 'where to write the signature (default: FILE.sig)')
    .addHelpText('after', examples('policy sign policy.yaml --key policy.key.pem --expires-in 90d'))
    .action(run);

export default sign;
