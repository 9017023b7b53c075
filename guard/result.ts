import { textOf } from './call.js';
import { holdsSecret } from './lift/secrets.js';
import { withReportedCost } from './limits.js';
import { returnsOutsideText, withProvenance } from './provenance.js';
import { withoutQuestions } from './sessions/questions.js';
import type { Change, Question, Session } from './sessions/session.js';
import { agreed, harnessKey } from './step.js';
import type { Call } from './types.js';

const RESTRICTED = 3;

/** What it means for a session that a call ran. If the harness was to ask first, a person has agreed. */
export function afterResult(
  call: Call,
  output: unknown,
  now: number,
): Change<{ session: Session; answered?: Question }> {
  const leaked = holdsSecret(textOf(output));
  return (stored) => {
    const session = {
      ...withProvenance(withReportedCost(stored, call), call, returnsOutsideText(call)),
      // Most results then change nothing, and so need no write.
      updated_at: stored.updated_at || now,
      max_sensitivity: Math.max(stored.max_sensitivity, leaked ? RESTRICTED : 0),
    };
    const key = session.questions.length > 0 && harnessKey(call);
    const answered = session.questions.find((question) => question.key === key);
    if (!answered) return { session };
    return { session: agreed(withoutQuestions(session, answered.key), answered), answered };
  };
}
