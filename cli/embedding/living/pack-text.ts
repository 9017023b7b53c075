import { stringify } from 'yaml';
import { announce, writeOutput } from '../../write-file.js';

/** A pack as YAML 1.1, which is how packs are read, or as JSON if the file's name asks for that. */
export function packText(pack: object, file = ''): string {
  if (file.endsWith('.json')) return `${JSON.stringify(pack, null, 2)}\n`;
  return stringify(pack, { version: '1.1', aliasDuplicateObjects: false, lineWidth: 100 });
}

/** Writes a pack to its file, or else to standard output. The report goes wherever the pack does not. */
export function deliver(
  text: string,
  report: string,
  file: string | undefined,
  inputs: readonly string[],
): void {
  writeOutput(file ?? '-', text, inputs);
  announce(file ?? '-', report);
}
