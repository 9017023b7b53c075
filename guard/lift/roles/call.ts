import type { Role } from '../commands/description.js';
import type { Arguments } from '../shell/arguments.js';
import type { Invocation } from '../shell/invoke.js';

/** A described command being followed. */
export type Call = Invocation & Arguments;

/** How arguments in some roles are followed. Text that comes back is what the command prints. */
export type Roles = Partial<Record<Role, (call: Call, value: string) => unknown>>;

export function valuesOf({ values }: Call, ...roles: Role[]): string[] {
  const found: string[] = [];
  for (const { role, value } of values) if (roles.includes(role)) found.push(value);
  return found;
}

export const has = ({ values }: Call, ...roles: Role[]): boolean =>
  values.some(({ role }) => roles.includes(role));
