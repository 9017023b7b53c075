import { readdirSync, readFileSync } from 'node:fs';
import { attempt } from '../../guard/errors.js';
import { sha256 } from '../../guard/evidence/digest.js';
import type { Provenance } from '../../guard/evidence/receipt.js';

/** What an installed program was compiled from. */
export interface Sources {
  /** The policies as they were named, with paths made absolute. */
  names: string[];
  /** The SHA-256 of each file that was read. */
  files: Record<string, string>;
  /** The SHA-256 of the names in each folder of packs, so that a pack added later is noticed. */
  folders?: Record<string, string>;
  /** The settings file that holds the hook, if the guard would not know it by its name. */
  settings?: string;
  policyHash: string;
  /** Their chain and signature as checked then, for receipts. */
  provenance: Provenance;
}

export function readSources(file: string): Sources {
  return JSON.parse(readFileSync(file, 'utf8'));
}

export function hashOfFile(file: string): string {
  return sha256(readFileSync(file));
}

export function hashOfListing(folder: string): string {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  return sha256(
    names
      .filter((name) => /(?<!\.test)\.ya?ml$/i.test(name))
      .sort()
      .join('\0'),
  );
}

/** What to tell the person, if a source is not as it was compiled. */
export function staleNotice({ files, folders = {} }: Sources): string | undefined {
  const changed =
    Object.entries(files).find(([file, hash]) => attempt(() => hashOfFile(file)) !== hash) ??
    Object.entries(folders).find(([folder, hash]) => attempt(() => hashOfListing(folder)) !== hash);
  return (
    changed &&
    `${changed[0]} has changed since \`policy install\`. The installed policy stays in force until you install again.`
  );
}
