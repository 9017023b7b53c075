import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { generateKeyPair } from '../../guard/evidence/sign.js';
import { type Definition, examples } from '../command.js';
import { printable } from '../terminal.js';

const keygen: Definition = (command) =>
  command
    .option('--name <name>', 'write NAME.key.pem and NAME.pub.pem', 'policy')
    .option('-o, --output-dir <folder>', 'where to write them', '.')
    .addHelpText('after', examples('policy keygen --name security -o ~/keys'))
    .action(({ name, outputDir }: { name: string; outputDir: string }) => {
      const privateFile = join(outputDir, `${name}.key.pem`);
      const publicFile = join(outputDir, `${name}.pub.pem`);
      const taken = [privateFile, publicFile].find((file) => existsSync(file));
      if (taken) throw new Error(`${taken} exists, and a key is never overwritten: choose another --name`);
      const { id, privateKey, publicKey } = generateKeyPair();
      mkdirSync(outputDir, { recursive: true, mode: 0o700 });
      writeFileSync(privateFile, privateKey, { mode: 0o600, flag: 'wx' });
      writeFileSync(publicFile, publicKey, { flag: 'wx' });
      console.log(
        `private key  ${printable(privateFile)}\npublic key   ${printable(publicFile)}\nkey id       ${id}`,
      );
    });

export default keygen;
