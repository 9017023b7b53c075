import { type Command, Option } from 'commander';
import { readFiles } from '../../compiler/compile-file.js';
import { openBase, sourcesOf } from '../../compiler/files.js';
import { hashOf } from '../../compiler/hash.js';
import { canonicalOf, policyHashOf } from '../../compiler/policies.js';
import { canonicalDocument, readTexts } from '../../compiler/texts.js';
import { examples } from '../command.js';
import { writeLine } from '../descriptors.js';
import { expectHash, isProgram, openProgram } from '../open-policy.js';

interface Options {
  expect?: string;
  canonical?: boolean;
  own?: boolean;
  raw?: boolean;
}

export default function define(command: Command): void {
  command
    .argument('<policy...>', 'a file, a folder of packs, a .pvm (for its program hash) or builtin:NAME')
    .option('--expect <hash>', 'exit 1 unless this is the hash')
    .option('--canonical', 'print the text that is hashed')
    .option('--own', 'hash the document alone, unmerged with its bases, as a #sha256: pin does')
    .addOption(new Option('--raw', 'hash the RFC 8785 form of any JSON or YAML document').conflicts('own'))
    .addHelpText(
      'after',
      examples('policy hash policy.yaml', 'policy hash policy.yaml --expect "$APPROVED_HASH"'),
    )
    .action((names: string[], options: Options) => {
      const { hash, canonical } = identify(names, options);
      expectHash(hash, options.expect);
      if (options.canonical) {
        // Piped, the canonical text has no final newline, so that its SHA-256 is the hash.
        process.stdout.write(canonical + (process.stdout.isTTY ? '\n' : ''));
        return;
      }
      writeLine(1, hash);
      // A launcher is waiting, and Node would take milliseconds to tidy its heap.
      process.exit();
    });
}

function identify(names: string[], options: Options): { hash: string; canonical?: string } {
  if (options.own || options.raw) {
    const canonical = canonicalAlone(names, options);
    return { hash: hashOf(canonical), canonical };
  }
  if (names.length === 1 && !options.canonical && isProgram(names[0]!))
    return { hash: openProgram(names[0]!).programHash };
  const policies = readFiles(names);
  return { hash: policyHashOf(policies), canonical: options.canonical ? canonicalOf(policies) : undefined };
}

function canonicalAlone(names: string[], { raw }: Options): string {
  const [source, ...others] = names.flatMap(sourcesOf);
  if (others.length > 0) throw new Error('--own and --raw take one document');
  return raw
    ? canonicalDocument(source!)
    : readTexts(source!, { open: openBase })[0]!.chain.at(-1)!.canonical;
}
