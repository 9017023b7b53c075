import { VERDICTS } from '../vm/program.js';
import { actionsOf } from './actions.js';
import { type Case, judge, scoreOf } from './assess.js';
import { plainEffect } from './lift/effects.js';
import { isWithin, realRoot } from './lift/files/disk.js';
import type { Effect, SweptFile } from './lift/types.js';
import { countsOf } from './sessions/counters.js';
import { NEW_SESSION } from './sessions/session.js';

/** So many objectionable files are searched for what would be shown of them. The next counts as shown. */
const MAX_SEARCHED = 200;

/** The call with one more effect, if its policy objects to a file that it reaches only as part of a tree. */
export function withGravestOf(swept: readonly SweptFile[], subject: Case): Case {
  if (swept.length === 0) return subject;
  const { call, settings, workspace } = subject;
  const root = realRoot(workspace);
  const effects = swept.map((file) => effectOf(file, isWithin(file.path, root)));
  const actions = actionsOf(call, { effects }, settings, workspace).filter(({ effect }) => effect);
  const objections = judge({ ...subject, actions }, NEW_SESSION)
    .map(({ decision }, at) => ({
      at,
      rank: VERDICTS.indexOf(decision.decision),
      score: scoreOf([decision]),
    }))
    .filter(({ rank, score }) => rank > 0 || score > 0)
    .sort((left, right) => right.rank - left.rank || right.score - left.score);
  const gravest = objections.find(({ at }, tried) => tried >= MAX_SEARCHED || swept[at]!.isAffected());
  if (!gravest) return subject;
  const all = [...subject.actions, actions[gravest.at]!];
  return {
    ...subject,
    effects: [...subject.effects, effects[gravest.at]!],
    actions: all,
    counts: countsOf(all),
  };
}

function effectOf({ verb, path }: SweptFile, inWorkspace: boolean): Effect {
  const effect = plainEffect(verb, path, 'file', ['in_tree']);
  effect.sensitivity = Number(inWorkspace);
  effect.in_workspace = inWorkspace;
  return effect;
}
