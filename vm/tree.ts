import type { Machine, Step } from './machine.js';
import type { Decision } from './program.js';
import { Answer, answerTo, type Question, questionsOf } from './questions.js';
import type { Request } from './request.js';
import { NODE_BYTES, TREE_PAYS_AFTER_RUNS } from './tuning.js';

/** A question, with a node for each answer that has been met; or a leaf. One with no decision is left to the machine. */
interface Node {
  readonly question: Question | undefined;
  readonly next: (Node | undefined)[];
  readonly decision: Decision | undefined;
}

/**
 * Decides by the paths that earlier runs took through the program, reduced to what they asked of the request. Truths,
 * jumps, scores and outputs all follow from the answers, so a request that gives the same answers needs none of them.
 * The tree is to the machine what the DFA is to the NFA: it grows as it is used, until it has taken `bytes`.
 */
export function decisionTree(machine: Machine, bytes: number): (request: Request) => Decision {
  const root: Node['next'] = [undefined];
  let room = bytes;
  let runs = 0;

  function decide(request: Request): Decision {
    for (let node = root[0]; node !== undefined; ) {
      const { question } = node;
      if (question === undefined) return node.decision ?? machine.run(request);
      node = node.next[answerTo(question, question.field.find(request))];
    }
    return room > 0 && ++runs > TREE_PAYS_AFTER_RUNS ? learn(request) : machine.run(request);
  }

  /** What a run asks next depends only on the answers so far, so its path follows the tree until it leaves it. */
  function learn(request: Request): Decision {
    const steps: Step[] = [];
    const decision = machine.run(request, undefined, steps);
    const [asked, isAll] = questionsOf(machine, steps);
    let nodes = root;
    let answer = 0;
    for (const [question, value] of asked) {
      do {
        const node = nodes[answer] ?? add(nodes, answer, question);
        nodes = node.next;
        answer = answerTo(node.question!, value);
      } while (answer === Answer.otherKind);
      if (answer === Answer.tooVaried) break;
    }
    add(nodes, answer, undefined, isAll && answer !== Answer.tooVaried ? decision : undefined);
    return decision;
  }

  function add(nodes: Node['next'], answer: number, question?: Question, decision?: Decision): Node {
    room -= NODE_BYTES + 12 * answer + seal(decision);
    nodes[answer] = { question, next: [], decision };
    return nodes[answer];
  }

  return decide;
}

/** Freezes what a run built, since it will be shared, and estimates its bytes. Constants are frozen already. */
function seal(value: unknown): number {
  if (typeof value === 'string') return value.length;
  if (Object.isFrozen(value)) return 0;
  return Object.values(Object.freeze(value as object)).reduce((bytes, each) => bytes + 16 + seal(each), 64);
}
