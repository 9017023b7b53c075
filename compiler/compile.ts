import { decode } from '../vm/decode.js';
import { Unreadable } from '../vm/errors.js';
import { verify } from '../vm/verify.js';
import { emit } from './bytecode/emit.js';
import { encode } from './bytecode/encode.js';
import type { Place } from './documents/problems.js';
import type { Link } from './format.js';
import { hashOf } from './hash.js';
import { type Code, fromSource } from './ir/statements.js';
import { canonicalOf, infoOf, type ReadPolicy } from './policies.js';
import { refuseUnreadable } from './unreadable.js';

export interface Compiled {
  /** The `.pvm` program. */
  readonly bytes: Uint8Array;
  readonly policyHash: string;
  readonly programHash: string;
  /** The text that `policyHash` covers. */
  readonly canonical: string;
  /** Every document that was read, bases first. */
  readonly chain: readonly Link[];
  /** The real paths of those that are files. */
  readonly files: readonly string[];
  /** Where a decision's `matched_rule` is written. With several policies, give its `source` too. */
  locate(matchedRule: string, source?: string): Place | undefined;
}

type Unit = [ReadPolicy, ...ReadPolicy[]];

/** Compiles policies of any formats into one program, in which the strictest decision wins. */
export function compilePolicies(policies: readonly ReadPolicy[]): Compiled {
  if (policies.length === 0) throw new Error('there is no policy to compile');
  if (policies.filter(({ info }) => info.settings?.posture).length > 1) {
    throw new Error(
      'two of the policies have a posture, but a session is in one state: merge them with `extends`',
    );
  }
  const info = infoOf(policies);
  const units = unitsOf(policies);
  const code = units.map((unit) => (units.length > 1 ? fromSource(nameOf(unit), lower(unit)) : lower(unit)));
  const bytes = encode(emit(code, info));
  verify(decode(bytes));

  const hops = policies.flatMap(({ chain }) => chain.map(({ hop }) => hop));
  return {
    bytes,
    policyHash: info.policy_hash,
    programHash: hashOf(bytes),
    canonical: canonicalOf(policies),
    chain: hops.map(({ source, ownHash }) => ({ source, content_hash: ownHash })),
    files: hops.flatMap(({ file }) => file ?? []),
    locate: (matchedRule, source) =>
      units
        .filter((unit) => source === undefined || nameOf(unit) === source)
        .flatMap((unit) => unit.flatMap((policy) => policy.locate(matchedRule) ?? []))[0],
  };
}

function lower(unit: Unit): Code {
  try {
    return unit[0].format.lower(unit);
  } catch (error) {
    if (error instanceof Unreadable) refuseUnreadable(error, unit);
    throw error;
  }
}

/** Policies that add up are lowered together, in the place of the first. */
function unitsOf(policies: readonly ReadPolicy[]): Unit[] {
  const units: Unit[] = [];
  for (const policy of policies) {
    const unit = policy.format.addsUp && units.find(([{ format }]) => format === policy.format);
    if (unit) unit.push(policy);
    else units.push([policy]);
  }
  return units;
}

/** A path would make the program depend on the host, so a nameless policy goes by its hash. */
function nameOf(unit: Unit): string {
  return unit.map(({ info, hash }) => info.name || hash.slice(0, 'sha256:'.length + 12)).join(' + ');
}
