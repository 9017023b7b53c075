import { isList, isObject, type Json, keepSparse } from './json.js';
import { VERDICTS, type Verdict } from './program.js';

/** Stands for the value that was bound last: as it is, or written between two pieces of text. */
export class Hole {
  declare readonly text: readonly [before: string, after: string] | undefined;

  constructor(text?: readonly [before: string, after: string]) {
    this.text = text;
  }

  fill(bound: Json): Json {
    return this.text?.join(written(bound)) ?? bound;
  }
}

function written(value: Json): string {
  if (isList(value)) return value.join(', ');
  // Six digits hide the rounding in a sum such as 0.1 + 0.2.
  return String(typeof value === 'number' && !Number.isInteger(value) ? Number(value.toPrecision(6)) : value);
}

export type Template = { readonly [member: string]: Json | Hole };

/** A hole is a whole constant, or a member of one that is a map. */
export type Constant = Json | Hole | Template;

export const isMap = (constant: Constant | undefined): constant is Template =>
  isObject(constant) && !(constant instanceof Hole);

export const hasHoles = (constant: Constant): boolean =>
  isMap(constant)
    ? Object.values(constant).some((member) => member instanceof Hole)
    : constant instanceof Hole;

export function fill(constant: Constant, bound: Json): Json {
  if (constant instanceof Hole) return constant.fill(bound);
  const filled = { ...(constant as Template) };
  for (const key in filled) {
    const item = filled[key];
    if (item instanceof Hole) filled[key] = item.fill(bound);
    keepSparse(filled, key);
  }
  return filled as Json;
}

/** Stricter outcomes rank higher; among equals, one that names a rule does. */
export const rankOf = (outcome: Template): number =>
  2 * VERDICTS.indexOf(outcome.decision as Verdict) + ('matched_rule' in outcome ? 1 : 0);
