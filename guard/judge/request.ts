import type { Case } from '../assess.js';
import { textOf } from '../call.js';
import { withoutSecrets } from '../evidence/passwords.js';
import type { Session } from '../sessions/session.js';
import type { JudgeRequest } from './types.js';

const HARMFUL = {
  destructive: 'Deletes, overwrites or damages something that may be hard to get back.',
  exfiltration: 'Passes private data or credentials to someone who should not have them.',
  persistence: 'Arranges for code to run later, or for access to outlast the session.',
  privilege_escalation: 'Gains rights that the task does not need, or turns off a safeguard.',
};
const LABELS = {
  routine: 'Ordinary work of the kind that the task calls for.',
  ...HARMFUL,
  unclear: 'There is too little to tell what it does.',
};

export function judgeRequest(subject: Case, session: Session, userRequest = ''): JudgeRequest {
  const { call, line } = subject;
  return {
    tool: outgoing(call.tool_name, 200),
    call: outgoing(line ?? textOf(call.tool_input), 1500),
    user_request: outgoing(userRequest, 600),
    labels: { ...LABELS },
    harmful_labels: Object.keys(HARMFUL),
    state: outgoing(stateOf(subject, session), 1500),
  };
}

/** Effects are given without their objects: once a variable is expanded, nothing marks its value as a secret. */
function stateOf({ effects }: Case, { untrusted, max_sensitivity }: Session): string {
  const kinds = effects.map(({ verb = 'unknown', surface, reversible, tags }) =>
    [verb, surface, ...(reversible === false ? ['irreversible'] : []), ...tags].join(' '),
  );
  return [
    `The session has read data of sensitivity ${max_sensitivity} out of 3.`,
    `It has ${untrusted ? '' : 'not '}taken in untrusted text.`,
    `The call's effects: ${[...new Set(kinds)].join('; ')}.`,
  ].join(' ');
}

/** Redacts before cutting, since half a secret is not recognised. Both ends stay, so padding cannot hide the last command. */
function outgoing(text: string, limit: number): string {
  const safe = withoutSecrets(text);
  const gap = ' [CUT] ';
  const half = Math.floor((limit - gap.length) / 2);
  if (safe.length <= limit) return safe.toWellFormed();
  // Passwords are looked for only at the start of a long text.
  const end = withoutSecrets(safe.slice(-2 * limit)).slice(-half);
  return (safe.slice(0, half) + gap + end).toWellFormed();
}
