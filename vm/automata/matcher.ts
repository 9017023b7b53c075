import { type Automaton, StateKind } from '../image.js';
import { isList, isString } from '../json.js';
import { Names } from '../names.js';
import { FORMS, type Form } from '../primitives/forms.js';
import {
  DFA_PAYS_AFTER_TEXT,
  LONG_TEXT,
  MAX_NUMBERED,
  MAX_WALK,
  MIN_WALK,
  NAME_BYTES,
  PREFILTER_PAYS_AFTER_TEXT,
} from '../tuning.js';
import type { Cache } from './cache.js';
import { Dfa } from './dfa.js';
import { Nfa } from './nfa.js';
import { PREFILTER_BYTES, Prefilter } from './prefilter.js';
import { areEqual, merge, type Ranges, union } from './ranges.js';

export type Labels = Ranges;

const NOTHING: Labels = [];

/** Finds the labels of one automaton in a string, by the quickest means that it has earned and the cache allows. */
export class Matcher {
  /** If the form's strings repeat: for some that were met, the number of their labels. */
  readonly names: Names | undefined;
  readonly #nfa: Nfa;
  readonly #form: Form;
  readonly #cache: Cache;
  readonly #numbered = [NOTHING];
  #searched = 0;
  #dfa: Dfa | undefined;
  #prefilter: Prefilter | undefined;

  constructor({ form, states }: Automaton, classes: readonly Ranges[], cache: Cache) {
    this.#nfa = new Nfa(states, classes);
    this.#form = FORMS[form]!;
    this.#cache = cache;
    this.names = this.#form.repeats && new Names();
  }

  /** `undefined` unless `text` is a string. */
  scan(text: unknown): Labels | undefined {
    if (!isString(text)) return undefined;
    const number = this.names?.numberOf(text) ?? -1;
    return number < 0 ? this.#search(text) : this.#numbered[number];
  }

  /** `undefined` unless `items` is a list. */
  scanItems(items: unknown): Labels | undefined {
    return isList(items) ? unionOver(items, (item) => this.scan(item) ?? NOTHING) : undefined;
  }

  /** A number that only equal sets of labels ever have, or -1 once there are too many. */
  numberOf(labels: Labels): number {
    const numbered = this.#numbered;
    for (let at = 0; at < numbered.length; at++) if (areEqual(numbered[at]!, labels)) return at;
    return numbered.length + labels.length < MAX_NUMBERED ? numbered.push(labels) - 1 : -1;
  }

  /** How many sets of labels it could ever number. */
  mostSets(): number {
    return Math.min(2 ** (union(this.#nfa.classesOf(StateKind.accept)).at(-1) ?? 0), MAX_NUMBERED);
  }

  forget(): void {
    this.names?.forget();
    this.#prefilter = undefined;
    this.#searched = 0;
  }

  #search(text: string): Labels {
    if (this.#cache.full) this.#cache.forget();
    const dfa = this.#dfa;
    if (!dfa || text.length >= LONG_TEXT) return this.#searchNormalised(text);
    // Most text is already normal, and the walk itself finds that out.
    const labels = dfa.finish(dfa.walk(text, 0, text.length, dfa.start)) ?? this.#searchNormalised(text);
    const number = this.names?.isCrowded(text) === false ? this.numberOf(labels) : -1;
    if (number >= 0 && this.#cache.reserve(this, NAME_BYTES)) this.names!.remember(text, number);
    return labels;
  }

  #searchNormalised(text: string): Labels {
    const subjects = this.#form.normalise(text);
    if (isString(subjects)) return this.#searchSubject(subjects);
    return unionOver(subjects, (subject) => this.#searchSubject(subject));
  }

  #searchSubject(subject: string): Labels {
    this.#searched += subject.length + 1;
    if (this.#searched < DFA_PAYS_AFTER_TEXT) return this.#nfa.search(subject);
    this.#dfa ??= new Dfa(this.#nfa, this.#form.shape, this.#cache);
    const dfa = this.#dfa;
    const prefilter = subject.length >= LONG_TEXT && (this.#prefilter ?? this.#earnPrefilter());
    const end = prefilter
      ? walkCandidates(dfa, prefilter, subject)
      : dfa.walk(subject, 0, subject.length, dfa.trustedStart);
    return dfa.finish(end)!;
  }

  #earnPrefilter(): Prefilter | undefined {
    if (this.#searched >= PREFILTER_PAYS_AFTER_TEXT && this.#cache.reserve(this, PREFILTER_BYTES))
      this.#prefilter = new Prefilter(this.#nfa);
    return this.#prefilter;
  }
}

function unionOver<Item>(items: readonly Item[], labelsOf: (item: Item) => Labels): Labels {
  let all = NOTHING;
  for (let at = 0; at < items.length; at++) {
    const labels = labelsOf(items[at]!);
    if (labels.length > 0 && labels !== all) all = all === NOTHING ? labels : merge(all, labels);
  }
  return all;
}

/** Walks the subject once, skipping the stretches where no match is under way and none can start. */
function walkCandidates(dfa: Dfa, prefilter: Prefilter, subject: string): number {
  let state = dfa.trustedStart;
  let length = MIN_WALK;
  prefilter.reset();
  for (let at = 0; at < subject.length && state >= 0; at = dfa.position) {
    if (dfa.isIdle(state)) {
      const candidate = prefilter.skip(subject, at);
      if (candidate === subject.length) break;
      // The walk resumes one code point early, to learn what precedes the candidate.
      let resume = candidate - 1;
      if (resume > at && subject.codePointAt(resume - 1)! > 0xffff) resume--;
      length = resume - at < MIN_WALK ? Math.min(2 * length, MAX_WALK) : MIN_WALK;
      at = Math.max(at, resume);
    }
    state = dfa.walk(subject, at, Math.min(at + length, subject.length), state);
  }
  return state;
}
