import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from './digest.js';
import { parseJson } from './json.js';
import { type Keyring, refusal, type Verification, type VerifyOptions, verifyEnvelope } from './keyring.js';
import type { SignatureStatus } from './schemas.js';

/** One document of a policy, as the compiler's `onDocument` reports it. */
export interface Hop {
  readonly source: string;
  readonly file: string | undefined;
  /** Its hash with its bases merged in, which is what a signature covers. */
  readonly contentHash: string;
  readonly pinned: boolean;
}

export interface TrustOptions {
  keyring: Keyring | undefined;
  now?: Date;
  /** A folder in which to remember the highest version of each policy, so that an older one is refused. */
  versions?: string;
}

/** A policy was refused. `signature` is what a receipt should say of it. */
export class UnverifiedPolicy extends Error {
  readonly signature: SignatureStatus;

  constructor(message: string, signature: SignatureStatus) {
    super(message);
    this.signature = signature;
  }
}

/** `policy.yaml.sig`, or else `policy.sig`. */
export function findSignature(file: string): string | undefined {
  return [`${file}.sig`, file.replace(/(\.[^./\\]+)?$/, '.sig')].find((name) => existsSync(name));
}

export function verifySignatureFile(
  file: string,
  contentHash: string | undefined,
  options: VerifyOptions,
): Verification {
  if (statSync(file).isDirectory()) return refusal('malformed_envelope', `${file} is a folder`);
  const envelope = parseJson(new TextDecoder().decode(readFileSync(file)));
  if (envelope === undefined) return refusal('malformed_envelope', `${file} is not JSON`);
  return verifyEnvelope(envelope, contentHash, options);
}

/**
 * Throws `UnverifiedPolicy` unless every document is built in, pinned by its hash, or signed by a trusted key.
 * `tops` are the hashes of the policies themselves, as opposed to their bases. Returns a status for each
 * document that had to be signed.
 */
export function requireSignatures(
  hops: readonly Hop[],
  tops: readonly string[],
  { keyring, now = new Date(), versions }: TrustOptions,
): (SignatureStatus | undefined)[] {
  const seen: [folder: string, version: number][] = [];
  const statuses = hops.map((hop) => {
    if (hop.pinned || (!hop.file && hop.source.startsWith('builtin:'))) return undefined;
    // A base may share its child's name, and the child's signature fixes the base anyway.
    const store = tops.includes(hop.contentHash) ? versions : undefined;
    const folderOf = (name: string): string => join(store!, sha256(name || hop.file!).slice(-32));
    const lastSeenVersion = store ? (name: string) => highestVersion(folderOf(name)) : undefined;
    const result = keyring
      ? verifyHop(hop, { keyring, now, lastSeenVersion })
      : refusal('no_keyring', 'a signature is required, but there is no keyring');
    const verified_at = now.toISOString();
    if (!result.valid) {
      const { reason, detail } = result;
      throw new UnverifiedPolicy(`${hop.source}: ${detail} (${reason})`, {
        verified: false,
        reason,
        verified_at,
      });
    }
    const { key_id, policy_name = '', policy_version } = result.envelope;
    if (store && policy_version) seen.push([folderOf(policy_name), policy_version]);
    return { verified: true, key_id, verified_at };
  });
  for (const [folder, version] of seen) remember(folder, version);
  return statuses;
}

function verifyHop({ source, file, contentHash }: Hop, options: VerifyOptions): Verification {
  const signature = file && (findSignature(source) ?? findSignature(file));
  if (signature) return verifySignatureFile(signature, contentHash, options);
  return refusal('missing_signature', 'it is neither signed nor pinned by its hash');
}

// Each version seen is an empty file, so processes need no lock and the highest can only rise.
function highestVersion(folder: string): number {
  return existsSync(folder)
    ? readdirSync(folder).reduce((top, name) => Math.max(top, Number(name) || 0), 0)
    : 0;
}

function remember(folder: string, version: number): void {
  if (version <= highestVersion(folder)) return;
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, String(version)), '');
}
