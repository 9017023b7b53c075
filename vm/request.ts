import { Unreadable } from './errors.js';
import { isList, isObject } from './json.js';
import { MAX_REQUEST_BYTES } from './limits.js';
import { interned } from './names.js';

/** Bits, so that an operand can hold a set of kinds. */
export enum Kind {
  missing = 1,
  null = 2,
  boolean = 4,
  number = 8,
  string = 16,
  list = 32,
  map = 64,
}

export const ANY_KIND = 127;
export const KIND_NAMES = ['missing', 'null', 'boolean', 'number', 'string', 'list', 'map'] as const;

export const kindNames = (kinds: number): string[] => KIND_NAMES.filter((_, bit) => kinds & (1 << bit));

/** Zero for what JSON cannot hold. */
export function kindOf(value: unknown): Kind | 0 {
  if (typeof value === 'string') return Kind.string;
  if (value === undefined) return Kind.missing;
  if (typeof value === 'number') return Number.isNaN(value) ? 0 : Kind.number;
  if (typeof value === 'object') return value === null ? Kind.null : isList(value) ? Kind.list : Kind.map;
  return typeof value === 'boolean' ? Kind.boolean : 0;
}

export type Request = Readonly<Record<string, unknown>>;

/** A place in the request. */
export class Field {
  readonly #path: readonly string[];
  /** Only a name such as `constructor` needs the slower test for an own property. */
  readonly #mayBeInherited: boolean;

  constructor(path: readonly string[]) {
    this.#path = Array.from(path, interned);
    this.#mayBeInherited = path.some((key) => key in Object.prototype);
  }

  findIn(request: Request): unknown {
    const path = this.#path;
    let value: unknown = request;
    for (let depth = 0; depth < path.length; depth++) {
      const key = path[depth]!;
      if (!isObject(value) || (this.#mayBeInherited && !Object.hasOwn(value, key))) return undefined;
      value = value[key];
    }
    return value;
  }

  /** As `findIn`, but the request is unreadable unless the value is of one of the `kinds`. */
  readIn(request: Request, kinds: number): unknown {
    const value = this.findIn(request);
    const kind = kindOf(value);
    if ((kind & kinds) === 0) throw this.#refusal(complaint(kind, kinds));
    if (kind === Kind.string && (value as string).length > MAX_REQUEST_BYTES)
      throw this.#refusal('longer than the limit of 16 MiB');
    return value;
  }

  #refusal(complaint: string): Unreadable {
    return new Unreadable(`request field '${this.#path.join('.')}' is ${complaint}`);
  }
}

function complaint(kind: number, kinds: number): string {
  if (kind === Kind.missing) return 'missing';
  const wanted = kindNames(kinds & ~(Kind.missing | Kind.null)).join(' or ') || 'nothing';
  return `${kind ? `a ${kindNames(kind)}` : 'not JSON'}, where the policy reads a ${wanted}`;
}
