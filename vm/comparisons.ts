import { isList, type Json, jsonEquals } from './json.js';
import { Op, Truth } from './opcodes.js';
import { kindOf } from './request.js';

export const known = (holds: boolean): Truth => (holds ? Truth.true : Truth.false);

/** What `equals` and `has` say of a value. */
export function compareValue(op: Op, value: unknown, literal: Json): Truth {
  if (op === Op.has) return isList(value) ? known(has(value, literal)) : Truth.unknown;
  return kindOf(value) === kindOf(literal) ? known(jsonEquals(literal, value)) : Truth.unknown;
}

const has = (list: unknown[], wanted: Json): boolean => list.some((item) => jsonEquals(wanted, item));

/** What `lt`, `le`, `gt` and `ge` say of a number. */
export function compareNumber(op: Op, number: number, bound: number): Truth {
  if (Number.isNaN(number)) return Truth.unknown;
  if (number === bound) return known(op === Op.le || op === Op.ge);
  return known(number < bound === (op === Op.lt || op === Op.le));
}
