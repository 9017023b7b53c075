import { commonFields, type Dialect, members } from './dialect.js';

const AFTER: unknown[] = ['PostToolUse', 'PostToolUseFailure'];
const UNATTENDED: unknown[] = ['bypassPermissions', 'dontAsk'];
const PERMISSIONS = { pass: undefined, grant: 'allow', ask: 'ask', deny: 'deny' };

export const claudeCode: Dialect = {
  read: (payload) => ({
    call: { ...commonFields(payload), mcp_server: members(payload.mcp_server).name },
    result: AFTER.includes(payload.hook_event_name)
      ? { output: [payload.tool_response, payload.error] }
      : undefined,
  }),

  projectVariable: 'CLAUDE_PROJECT_DIR',

  canAsk: ({ permission_mode }) => !UNATTENDED.includes(permission_mode),

  canRewrite: true,

  reply({ kind, message, notice, ruling }) {
    const permissionDecision = PERMISSIONS[kind];
    const hookSpecificOutput = permissionDecision && {
      hookEventName: 'PreToolUse',
      permissionDecision,
      permissionDecisionReason: message,
      updatedInput: ruling.rewrite?.tool_input,
    };
    return {
      body: hookSpecificOutput || notice ? { hookSpecificOutput, systemMessage: notice } : undefined,
      status: 0,
    };
  },
};

/** Codex borrows this dialect, but runs the call on `ask`, and counts a bare `allow` as a broken hook. */
export const codex: Dialect = {
  read: claudeCode.read,
  canAsk: () => false,
  reply: (answer, payload) =>
    claudeCode.reply(answer.kind === 'grant' ? { ...answer, kind: 'pass' } : answer, payload),
};
