import type { OpenPolicy } from '../../open-policy.js';

export interface Case {
  readonly name: string;
  /** Only the members that are here are compared. */
  readonly expected: Readonly<Record<string, unknown>>;
  run(policy: OpenPolicy): Readonly<Record<string, unknown>>;
}

export interface Suite {
  readonly cases: readonly Case[];
  /** The policy that the suite names, which `-p` replaces. */
  ownPolicy(): OpenPolicy | undefined;
}
