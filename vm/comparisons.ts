import { isList, type Json, jsonEquals } from './json.js';
import { Op, Truth } from './opcodes.js';
import { kindOf } from './request.js';

export const known = (holds: boolean): Truth => (holds ? Truth.true : Truth.false);

/** What `equals` and `has` say of a value. */
export function compareValue(op: Op, value: unknown, literal: Json): Truth {
  if (op === Op.has)
    return isList(value) ? known(value.some((item) => jsonEquals(literal, item))) : Truth.unknown;
  return kindOf(value) === kindOf(literal) ? known(jsonEquals(literal, value)) : Truth.unknown;
}

enum Order {
  less,
  equal,
  greater,
  unknown,
}

export function orderOf(number: number, bound: number): Order {
  if (number < bound) return Order.less;
  if (number > bound) return Order.greater;
  return number === bound ? Order.equal : Order.unknown;
}

/** What `lt`, `le`, `gt` and `ge` say of a number that stands so to their bound. */
export function compareNumber(op: Op, order: Order): Truth {
  if (order === Order.unknown) return Truth.unknown;
  if (order === Order.equal) return known(op === Op.le || op === Op.ge);
  return known(order === (op <= Op.le ? Order.less : Order.greater));
}
