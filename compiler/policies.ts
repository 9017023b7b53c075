import { canonicalJson } from '../vm/json.js';
import type { ProgramInfo } from '../vm/program.js';
import { Document } from './documents/document.js';
import type { Syntax } from './documents/syntax.js';
import type { CompileOptions, Format, Policy } from './format.js';
import { formatOf } from './formats.js';
import { hashOf } from './hash.js';
import { startCountingGlobs } from './patterns/braced-globs.js';

export interface ReadPolicy extends Policy {
  readonly format: Format;
  readonly hash: string;
  readonly chain: NonNullable<Policy['chain']>;
}

/** Validates and resolves a policy of any format. Throws `PolicyError`. */
export function readPolicy(syntax: Syntax, options: CompileOptions = {}): ReadPolicy {
  const { source } = syntax;
  const format = formatOf(syntax);
  startCountingGlobs();
  const policy = format.read(new Document(syntax, format.dialect), options);
  const hash = policy.chain?.at(-1)?.hop.contentHash ?? hashOf(policy.canonical);
  const hop = { source: source.name, file: source.file, contentHash: hash, ownHash: hash, pinned: false };
  const chain = policy.chain ?? [{ source, canonical: policy.canonical, hop }];
  for (const link of chain) options.onDocument?.(link.hop);
  return { ...policy, format, hash, chain };
}

/** The text that the policy hash covers: one policy's canonical form, or the list of several policies' hashes. */
export function canonicalOf(policies: readonly ReadPolicy[]): string {
  return policies.length === 1
    ? policies[0]!.canonical
    : canonicalJson({ policies: policies.map(({ hash }) => hash) });
}

export function policyHashOf(policies: readonly ReadPolicy[]): string {
  return policies.length === 1 ? policies[0]!.hash : hashOf(canonicalOf(policies));
}

/** What a program compiled from these policies says of them. */
export function infoOf(policies: readonly ReadPolicy[]): ProgramInfo {
  return {
    policy_hash: policyHashOf(policies),
    policies: policies.map(({ format, hash, info }) => ({ format: format.name, hash, ...info })),
  };
}
