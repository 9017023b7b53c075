import { existsSync } from 'node:fs';
import { type KeyringDocument, parseKeyringDocument } from '../../guard/evidence/keyring.js';
import { type Definition, examples } from '../command.js';
import { writeOutput } from '../write-file.js';
import { parseFile, prettyJson, readKeyring } from './files.js';
import { parseTime } from './options.js';

type Entry = KeyringDocument['keys'][number];

function add(file: string, publicKey: string, { name }: { name?: string }): void {
  const document: KeyringDocument = existsSync(file)
    ? parseFile(file, parseKeyringDocument)
    : { keyring_version: '0.2', keys: [] };
  const added = readKeyring(publicKey);
  for (const [key_id, { key, ...standing }] of added) {
    if (document.keys.some((entry) => entry.key_id === key_id))
      throw new Error(`${file} has ${key_id} already`);
    const public_key = key.export({ type: 'spki', format: 'pem' }).toString();
    document.keys.push({ key_id, algorithm: 'ed25519', public_key, name, ...standing });
  }
  writeOutput(file, prettyJson(document));
  for (const id of added.keys()) console.log(`added ${id}`);
}

function amend(file: string, key: string, change: (entry: Entry) => Partial<Entry>): string {
  const document = parseFile(file, parseKeyringDocument);
  const [entry, ...others] = document.keys.filter(({ key_id, name }) => key === key_id || key === name);
  if (!entry || others.length > 0)
    throw new Error(`${file} has ${entry ? 'more than one' : 'no'} key called ${key}`);
  Object.assign(entry, change(entry));
  writeOutput(file, prettyJson(document));
  return entry.key_id;
}

const keyring: Definition = (command) => {
  command.addHelpText(
    'after',
    examples(
      'policy keyring add keyring.json policy.pub.pem --name security',
      'policy keyring revoke keyring.json security',
    ),
  );
  command
    .command('add <keyring> <public-key>')
    .description('Trust a key, creating the keyring if need be')
    .option('--name <name>', 'what to call the key')
    .action(add);
  command
    .command('retire <keyring> <id-or-name>')
    .description('Refuse what a key signs from now on')
    .option('--at <time>', 'from this time instead', parseTime)
    .action((file: string, key: string, { at }: { at?: Date }) => {
      const now = new Date().toISOString();
      // Retiring a key again must not accept what it has signed since the first time.
      const retire = ({ not_after = now }: Entry) => ({
        not_after: at?.toISOString() ?? (not_after < now ? not_after : now),
      });
      console.log(`retired ${amend(file, key, retire)}`);
    });
  command
    .command('revoke <keyring> <id-or-name>')
    .description('Refuse all that a key ever signed')
    .action((file: string, key: string) =>
      console.log(`revoked ${amend(file, key, () => ({ revoked: true }))}`),
    );
};

export default keyring;
