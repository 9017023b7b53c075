import type { JsonObject } from '../../../vm/json.js';
import { type Entry, type List, literally } from './lists.js';

/* The kinds of list that more than one format has, and what overrules the entries of each. */

export const READ = { type: 'file_read' };
export const WRITE = { type: 'file_write', target: 'notes.txt' };
export const PATCH = { type: 'patch_apply', target: 'notes.txt' };
export const SHELL = { type: 'shell_command' };

export function forbiddenLists(patterns: Entry[], exceptions: Entry[]): List[] {
  const paths = { action: READ, order: 'any', meant: literally } as const;
  const complaint = 'excepts nothing: no pattern forbids what it matches';
  return [
    { ...paths, entries: patterns, overruledBy: { entries: exceptions, kind: 'shadowed' } },
    { ...paths, entries: exceptions, needs: { entries: patterns, kind: 'idle_exception', complaint } },
  ];
}

export function pathAllowlist(
  entries: Entry[],
  action: JsonObject,
  patterns: Entry[],
  exceptions: Entry[],
): List {
  return {
    entries,
    action,
    order: 'any',
    meant: literally,
    overruledBy: { entries: patterns, exceptions, kind: 'hidden_allow' },
  };
}

interface Access {
  readonly allow: Entry[];
  readonly block: Entry[];
  readonly confirm?: Entry[];
}

/** An origin's block can only narrow the policy's own, its `base`, whose entries are checked separately. */
export function accessLists(
  action: JsonObject,
  { allow, block, confirm = [] }: Access,
  base?: Access,
): List[] {
  const shared = { action, order: 'any', meant: action.type === 'egress' ? literally : undefined } as const;
  const entries = [...(base?.block ?? []), ...block];
  const complaint = "is outside the policy's own allow list, which an origin can only narrow";
  const needs = base?.allow.length
    ? ({ entries: base.allow, kind: 'hidden_allow', complaint } as const)
    : undefined;
  return [
    { ...shared, entries: block },
    { ...shared, entries: allow, needs, overruledBy: { entries, kind: 'hidden_allow' } },
    { ...shared, entries: confirm, overruledBy: { entries, kind: 'shadowed' } },
  ];
}
