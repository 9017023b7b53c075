import { isList, isString } from './json.js';
import type { Machine, Notes } from './machine.js';
import type { Decision } from './program.js';
import {
  Answer,
  type Asked,
  answerIn,
  answerTo,
  gatherQuestions,
  keyOf,
  type Question,
  questionOf,
} from './questions.js';
import type { Request } from './request.js';
import { LONG_TEXT, TREE_PAYS_AFTER_RUNS } from './tuning.js';

/** Where an answer leads: to another row, to a decision, to the machine (null), or where no run has been yet. */
type Next = number | Decision | null | undefined;

/**
 * Decides by the paths that earlier runs took through the program, reduced to what they asked of the request. Truths,
 * jumps, scores and outputs all follow from the answers, so a request that gives the same answers needs none of them.
 * The tree is to the machine what the DFA is to the NFA: it grows as it is used, until it has taken `bytes`.
 */
export function decisionTree(machine: Machine, bytes: number): (request: Request) => Decision {
  /** The way to the first row, then the rows: each a question amid the `Next`s for its answers. */
  const table: (Question | Next)[] = [undefined];
  const questions = new Map<string, Question>();
  const decisions = new Map<string, Decision>();
  let room = bytes;
  let runs = 0;

  function decide(request: Request): Decision {
    let next = table[0] as Next;
    while (typeof next === 'number') next = table[next + answerIn(request, table[next] as Question)] as Next;
    if (next !== undefined) return next ?? machine.run(request);
    return room > 0 && ++runs > TREE_PAYS_AFTER_RUNS ? learn(request) : machine.run(request);
  }

  /** What a run asks next depends only on the answers so far, so its path follows the tree until it leaves it. */
  function learn(request: Request): Decision {
    const notes: Notes = { steps: [], outputs: [] };
    const decision = machine.run(request, undefined, notes);
    const asked: Asked[] = [];
    let isSettled = gatherQuestions(notes.steps, asked);
    let slot = 0;
    for (const each of asked) {
      // One path can be larger than the whole tree may be. Nothing is learnt after this.
      if (room < 0) return decision;
      const { loaded } = each.source.found;
      let answer: number;
      do {
        table[slot] ??= addRow(each);
        const row = table[slot] as number;
        const question = table[row] as Question;
        // The machine would only scan it again.
        if (!isSettled && isString(loaded) && loaded.length > LONG_TEXT) question.longest = LONG_TEXT;
        answer = answerTo(question, loaded);
        slot = row + answer;
      } while (answer === Answer.otherKind);
      if (answer === Answer.tooVaried) {
        isSettled = false;
        break;
      }
    }
    table[slot] = isSettled ? shared(decision, `${notes.outputs}`) : null;
    return decision;
  }

  /** Paths outnumber decisions, and one copy of each stays in the processor's cache. */
  function shared(decision: Decision, key: string): Decision {
    if (!decisions.has(key)) {
      decisions.set(key, decision);
      room -= 64 + key.length + seal(decision);
    }
    return decisions.get(key)!;
  }

  function addRow(asked: Asked): number {
    const key = keyOf(asked);
    if (!questions.has(key)) {
      questions.set(key, questionOf(machine, asked));
      room -= 256;
    }
    const question = questions.get(key)!;
    const row = table.length - Answer.otherKind;
    table.length = row + question.width;
    table[row] = question;
    room -= 12 * (question.width - Answer.otherKind);
    return row;
  }

  return decide;
}

/** Freezes what a run built, since it will be shared, and estimates its bytes. Constants and lists of names are frozen already. */
function seal(value: unknown): number {
  if (isString(value)) return value.length;
  if (Object.isFrozen(value)) return isList(value) ? 8 * value.length : 0;
  return Object.values(Object.freeze(value as object)).reduce((bytes, each) => bytes + 16 + seal(each), 64);
}
