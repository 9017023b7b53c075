import type { JsonObject } from '../../../vm/json.js';
import type { Program } from '../../../vm/program.js';
import type { Condition } from '../../ir/expressions.js';
import { push, when } from '../../ir/statements.js';
import { type Formula, not } from '../logic/formulas.js';
import { memo } from '../memo.js';
import type { Prover } from '../prover.js';
import { programOf } from '../side.js';
import { formulaOf } from './conditions.js';
import type { Check, Flaw } from './finding.js';

/** A pattern or a name in a policy. */
export interface Entry {
  /** Its path, by which it is located. */
  readonly rule: string;
  readonly text: string;
  readonly matches: Condition;
}

export interface List {
  readonly entries: readonly Entry[];
  /** A request that is put to this list. Examples are made from it. */
  readonly action: JsonObject;
  /** `first` if the first entry that matches decides, `any` if the order is of no account. */
  readonly order: 'first' | 'any';
  /** Entries of other lists that overrule this one's, and what to call an entry that they always overrule. */
  readonly overruledBy?: { readonly entries: readonly Entry[]; readonly kind: 'shadowed' | 'hidden_allow' };
  /** Another list that an entry must overlap to have any effect, and what to say of one that does not. */
  readonly needs?: {
    readonly entries: readonly Entry[];
    readonly kind: Flaw['kind'];
    readonly complaint: string;
  };
  /** What the author of an entry that matches nothing seems to have meant. */
  meant?(text: string): JsonObject;
}

/** The entries of the list at `rule`. */
export function entriesOf(
  rule: string,
  texts: readonly string[] | undefined,
  matcher: (text: string) => Condition,
): Entry[] {
  return (texts ?? []).map((text, at) => ({ rule: `${rule}[${at}]`, text, matches: matcher(text) }));
}

/** A target that a glob or host pattern would match if it were matched as it is written. */
export const literally = (pattern: string): JsonObject => ({ target: pattern.replace(/\*+|\?/g, 'a') });

type Eligibility = (other: Entry) => boolean;

const named = (entries: readonly Entry[]): string =>
  entries.map(({ text, rule }) => `\`${text}\` (${rule})`).join(' and ');

/** A check for each entry of each list. */
export function listChecks(lists: readonly List[], prover: Prover): Check[] {
  const { formulas } = prover.atoms;
  const known = new Map<Entry, Formula>();
  const matching = (entry: Entry): Formula => memo(known, entry, () => formulaOf(entry.matches, prover));
  const programs = new Map<readonly Entry[], Program>();

  /** The entries that match a request. One program finds them all in one scan. */
  function hitsAmong(entries: readonly Entry[], request: JsonObject): Entry[] {
    const compile = () =>
      programOf(entries.map(({ matches }, at) => when(matches, push('hits', at)))).program;
    const { hits = [] } = memo(programs, entries, compile).decide(request);
    return (hits as number[]).map((at) => entries[at]!);
  }

  /** A few of the eligible `others` that between them match all that the entry does, if they do. */
  function coverOf(
    entry: Entry,
    others: readonly Entry[],
    isEligible: Eligibility = () => true,
  ): Entry[] | undefined {
    for (const cover: Entry[] = []; ; ) {
      const request = prover.find(formulas.and(matching(entry), not(formulas.any(cover.map(matching)))));
      if (!request) return cover;
      const other = hitsAmong(others, request).find(isEligible);
      if (!other) return undefined;
      cover.push(other);
    }
  }

  function flawOf(entry: Entry, list: List, isRival: Eligibility): Flaw | undefined {
    const { action, overruledBy, needs, meant } = list;
    const found = prover.find(matching(entry));
    const flaw = (kind: Flaw['kind'], complaint: string, example = found): Flaw => ({
      kind,
      message: `\`${entry.text}\` ${complaint}`,
      request: example && { ...action, ...example },
    });
    if (!found) {
      const why = meant ? ', since a target is normalised before it is matched' : '';
      return flaw('never_fires', `can never match${why}`, meant?.(entry.text));
    }
    if (needs && !prover.isPossible(formulas.and(matching(entry), formulas.any(needs.entries.map(matching)))))
      return flaw(needs.kind, needs.complaint);
    const overruling = overruledBy && coverOf(entry, overruledBy.entries);
    if (overruling) return flaw(overruledBy.kind, `is always overruled by ${named(overruling)}`);
    const cover = coverOf(entry, list.entries, isRival);
    return cover && flaw('shadowed', `matches nothing that is not matched by ${named(cover)}`);
  }

  return lists.flatMap((list) => {
    // Going backwards, and leaving out what has been reported, blames only the later of two equal entries.
    const flawed = new Set<Entry>();
    const checkOf = (entry: Entry, at: number): Check => ({
      rule: entry.rule,
      run() {
        const isRival = (other: Entry): boolean =>
          list.order === 'first' ? list.entries.indexOf(other) < at : other !== entry && !flawed.has(other);
        const flaw = flawOf(entry, list, isRival);
        if (flaw) flawed.add(entry);
        return flaw;
      },
    });
    return list.entries.map(checkOf).reverse();
  });
}
