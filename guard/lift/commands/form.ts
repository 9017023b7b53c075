import { wildcard } from '../files/wildcard.js';
import { byName, lazilyByName } from '../names.js';
import type { CommandDescription, Role } from './description.js';

/** A description, indexed for matching when its command is first met. */
export interface Form {
  description: CommandDescription;
  roles: Role[];
  repeating: number;
  options: Map<string, Role>;
  variants: Variant[];
  subcommands?: (name: string) => CommandDescription | string | undefined;
  /** Every option that it or a variant names. */
  known: Set<string>;
  /** What it becomes under each change met so far. */
  changed: Map<CommandDescription, Form>;
}

export interface Variant {
  flags: string[];
  patterns: ((operand: string, position: number) => boolean)[];
  change: CommandDescription;
}

/** Descriptions are given every key, since objects of one shape are several times faster to read. */
const BLANK: Record<keyof CommandDescription, undefined> = {
  operands: undefined,
  default: undefined,
  options: undefined,
  attached: undefined,
  when: undefined,
  alone: undefined,
  subcommands: undefined,
  implied: undefined,
  tags: undefined,
  recursive: undefined,
  skipsHidden: undefined,
  summarises: undefined,
  inPlace: undefined,
  inverts: undefined,
  uploads: undefined,
  saves: undefined,
  reports: undefined,
  transfer: undefined,
  language: undefined,
  prints: undefined,
  bareOptions: undefined,
  unknown: undefined,
};

const forms = new WeakMap<CommandDescription, Form>();
const shorthands = new Map<string, Form>();

export function formOf(given: CommandDescription | string): Form {
  if (typeof given === 'string') {
    if (!shorthands.has(given)) shorthands.set(given, index({ operands: given }));
    return shorthands.get(given)!;
  }
  const form = forms.get(given);
  return form ?? forms.set(given, index(given)).get(given)!;
}

export function changedForm({ description, changed }: Form, change: CommandDescription): Form {
  const form = changed.get(change);
  if (form) return form;
  const options = { ...description.options, ...change.options };
  return changed.set(change, index({ ...description, ...change, options, when: change.when })).get(change)!;
}

function operandTest(key: string): (operand: string, position: number) => boolean {
  const place = key.startsWith('^^') ? 1 : key.startsWith('^') ? 0 : -1;
  const matches = wildcard(key.slice(place + 1));
  return (operand, position) => (place < 0 || position === place) && matches(operand);
}

function variantOf(keys: string[], change: CommandDescription): Variant {
  return {
    flags: keys.filter((key) => key.startsWith('-')),
    patterns: keys.filter((key) => !key.startsWith('-')).map(operandTest),
    change,
  };
}

function index(given: CommandDescription): Form {
  const { when = {}, subcommands } = given;
  const operands = given.operands?.split(' ') ?? [];
  const options = byName(given.options ?? {});
  const variants = Object.keys(when).map((keys) => variantOf(keys.split(' '), when[keys]!));
  return {
    description: Object.assign({ ...BLANK }, given),
    roles: operands.map((role) => (role.endsWith('*') ? role.slice(0, -1) : role) as Role),
    repeating: operands.findIndex((role) => role.endsWith('*')),
    options,
    variants,
    subcommands: subcommands && lazilyByName(() => subcommands),
    known: new Set([...options.keys()].concat(...variants.map(({ flags }) => flags))),
    changed: new Map(),
  };
}
