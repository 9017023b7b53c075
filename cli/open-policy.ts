import { realpathSync, statSync } from 'node:fs';
import type { Compiled } from '../compiler/compile.js';
import { readUpTo } from '../compiler/read-file.js';
import { sha256 } from '../guard/evidence/digest.js';
import type { Provenance } from '../guard/evidence/receipt.js';
import type { Hop } from '../guard/evidence/trust.js';
import { hasMagic, MAGIC } from '../vm/image.js';
import { load, type Program } from '../vm/index.js';
import { MAX_PROGRAM_BYTES } from '../vm/limits.js';

export interface OpenPolicy {
  readonly program: Program;
  readonly bytes: Uint8Array;
  readonly policyHash: string;
  readonly programHash: string;
  /** What `policy hash` prints: the program hash of a `.pvm`, and the policy hash of a source. */
  readonly attestedHash: string;
  /** The real paths of the files that were read. */
  readonly files: readonly string[];
  /** Its `extends` chain and who signed it, for receipts. */
  readonly provenance: Provenance;
  /** Present when the policy was compiled from its source just now. */
  readonly compiled?: Compiled;
}

export interface OpenOptions {
  /** The file of a keyring, whose keys must have signed the policy. */
  readonly keyring?: string;
}

export function isProgram(name: string): boolean {
  return (
    statSync(name, { throwIfNoEntry: false })?.isFile() === true && hasMagic(readUpTo(name, MAGIC.length))
  );
}

export function readProgram(path: string): Uint8Array {
  return readUpTo(path, MAX_PROGRAM_BYTES);
}

/** Opens what `-p` names: one `.pvm`, which needs no compiler, or any number of sources. */
export async function openPolicy(
  names: readonly string[],
  { keyring }: OpenOptions = {},
): Promise<OpenPolicy> {
  const hops: Hop[] = [];
  const source = names.length === 1 && isProgram(names[0]!) ? names[0] : undefined;
  const policy = source ? openProgram(source) : await openSources(names, hops);
  if (keyring === undefined) return policy;
  if (source) hops.push({ source, file: policy.files[0], contentHash: policy.programHash, pinned: false });
  const { verifiedProvenance } = await import('./evidence/signed-policy.js');
  return { ...policy, provenance: verifiedProvenance(policy, hops, keyring) };
}

async function openSources(names: readonly string[], hops: Hop[]): Promise<OpenPolicy> {
  const { compileFile } = await import('../compiler/compile-file.js');
  return openCompiled(compileFile(names, { onDocument: (hop) => hops.push(hop) }));
}

export function openCompiled(compiled: Compiled): OpenPolicy {
  const { policyHash: attestedHash, bytes, chain } = compiled;
  return { ...compiled, compiled, attestedHash, program: load(bytes), provenance: { chain } };
}

function loadFrom(path: string, bytes: Uint8Array): Program {
  try {
    return load(bytes);
  } catch (error) {
    throw new Error(`${path}: ${(error as Error).message}`);
  }
}

export function openProgram(path: string): OpenPolicy {
  const bytes = readProgram(path);
  const program = loadFrom(path, bytes);
  let hash: string | undefined;
  return {
    program,
    bytes,
    policyHash: program.info.policy_hash,
    files: [realpathSync.native(path)],
    provenance: {},
    get programHash() {
      hash ??= sha256(bytes);
      return hash;
    },
    get attestedHash() {
      return this.programHash;
    },
  };
}

/** Throws unless `expected`, if given, is `actual`. */
export function expectHash(actual: string, expected: string | undefined): void {
  if (expected === undefined || expected === actual) return;
  const hint = /^sha256:[0-9a-f]{64}$/.test(expected)
    ? ''
    : ' (a hash is sha256: and 64 lower-case hex digits)';
  throw new Error(`the hash is ${actual}, not the expected ${expected}${hint}`);
}
