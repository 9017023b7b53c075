import type { JsonObject } from '../../../vm/json.js';
import type { Program } from '../../../vm/program.js';
import { any, type Condition } from '../../ir/expressions.js';
import { type Code, push, when } from '../../ir/statements.js';
import { type Formula, not } from '../logic/formulas.js';
import { groupBy, memo } from '../memo.js';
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
  readonly overruledBy?: {
    readonly entries: readonly Entry[];
    readonly exceptions?: readonly Entry[];
    readonly kind: 'shadowed' | 'hidden_allow';
  };
  /** Another list that an entry must overlap to have any effect, and what to say of one that does not. */
  readonly needs?: {
    readonly entries: readonly Entry[];
    readonly kind: Flaw['kind'];
    readonly complaint: string;
  };
  /** False where the list has a further use, in which `other` may match less than `entry`. */
  mayShadow?(other: Entry, entry: Entry): boolean;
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

const NONE: readonly Entry[] = [];

type Eligibility = (other: Entry) => boolean;

const named = (entries: readonly Entry[]): string =>
  entries.map(({ text, rule }) => `\`${text}\` (${rule})`).join(' and ');

/** As `any`, with one test for all the patterns that look at the same subject. */
function anyInFewTests(conditions: readonly Condition[]): Condition {
  const scans = groupBy(
    conditions.filter((condition) => 'scan' in condition),
    ({ scan, subject, form }) => JSON.stringify([scan, subject, form]),
  ).map((alike) => ({ ...alike[0]!, patterns: alike.flatMap(({ patterns }) => patterns) }));
  return any([...scans, ...conditions.filter((condition) => !('scan' in condition))]);
}

const RUN = 256;

/** Pushes the index of each condition that holds, passing over every run in which none does. */
function pushHits(conditions: readonly Condition[]): Code {
  const tests = conditions.map((condition, at) => when(condition, push('hits', at)));
  if (tests.length <= RUN) return tests;
  return Array.from({ length: Math.ceil(tests.length / RUN) }, (_, run) => {
    const bounds = [run * RUN, (run + 1) * RUN];
    return when(anyInFewTests(conditions.slice(...bounds)), tests.slice(...bounds));
  });
}

/** A check for each entry of each list. */
export function listChecks(lists: readonly List[], prover: Prover): Check[] {
  const { formulas } = prover.atoms;
  const known = new Map<Entry, Formula>();
  const matching = (entry: Entry): Formula => memo(known, entry, () => formulaOf(entry.matches, prover));
  const programs = new Map<readonly Entry[], Program>();

  /** The entries that match a request. One program finds them all in one scan. */
  function hitsAmong(entries: readonly Entry[], request: JsonObject): Entry[] {
    const compile = () => programOf(pushHits(entries.map(({ matches }) => matches))).program;
    const { hits = [] } = memo(programs, entries, compile).decide(request);
    return (hits as number[]).map((at) => entries[at]!);
  }

  /** A few of the eligible `others` that between them match all that the entry does, if they do. */
  function coverOf(
    entry: Entry,
    example: JsonObject,
    others: readonly Entry[],
    isEligible: Eligibility = () => true,
  ): Entry[] | undefined {
    const cover: Entry[] = [];
    for (let request: JsonObject | undefined = example; request; ) {
      const other = hitsAmong(others, request).find(isEligible);
      if (!other) return undefined;
      cover.push(other);
      request = prover.find(formulas.and(matching(entry), not(formulas.any(cover.map(matching)))));
    }
    return cover;
  }

  /** Whether one of `others` matches something that the entry does. Mostly one matches its `example`. */
  function overlaps(entry: Entry, example: JsonObject, others: readonly Entry[]): boolean {
    return (
      hitsAmong(others, example).length > 0 ||
      prover.isPossible(formulas.and(matching(entry), formulas.any(others.map(matching))))
    );
  }

  function flawOf(entry: Entry, list: List, isRival: Eligibility): Flaw | undefined {
    const { action, overruledBy, needs, meant, mayShadow = () => true } = list;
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
    if (needs && !overlaps(entry, found, needs.entries)) return flaw(needs.kind, needs.complaint);
    const overruling = overruledBy && coverOf(entry, found, overruledBy.entries);
    if (overruling && !overlaps(entry, found, overruledBy.exceptions ?? NONE))
      return flaw(overruledBy.kind, `is always overruled by ${named(overruling)}`);
    const cover = coverOf(entry, found, list.entries, (other) => isRival(other) && mayShadow(other, entry));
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
