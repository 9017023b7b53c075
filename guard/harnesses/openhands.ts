import { commonFields, type Dialect, REFUSED } from './dialect.js';

export const openHands: Dialect = {
  read: (payload) => ({
    call: { ...commonFields(payload), cwd: payload.working_dir },
    result: payload.event_type === 'PostToolUse' ? { output: payload.tool_response } : undefined,
  }),

  projectVariable: 'OPENHANDS_PROJECT_DIR',

  canAsk: () => false,

  reply: ({ kind, message, notice }) =>
    kind === 'deny'
      ? { body: { decision: 'deny', reason: message, additionalContext: notice }, status: REFUSED }
      : { body: { decision: 'allow', reason: notice }, status: 0 },
};
