import { commonFields, type Dialect, mcpToolName, members } from './dialect.js';

export const gemini: Dialect = {
  read(payload) {
    const mcp = members(payload.mcp_context);
    return {
      call: {
        ...commonFields(payload),
        tool_name: mcpToolName(mcp.server_name, mcp.tool_name) ?? payload.tool_name,
      },
      result: payload.hook_event_name === 'AfterTool' ? { output: payload.tool_response } : undefined,
    };
  },

  projectVariable: 'GEMINI_PROJECT_DIR',

  canAsk: () => true,

  canRewrite: true,

  reply({ kind, message, notice, ruling: { rewrite } }) {
    if (kind === 'deny')
      return { body: { decision: kind, reason: message, systemMessage: notice }, status: 0 };
    if (kind !== 'ask') return { body: { systemMessage: notice }, status: 0 };
    // The prompt shows only `systemMessage`.
    const systemMessage = notice ? `${message}\n${notice}` : message;
    const hookSpecificOutput = rewrite && { hookEventName: 'BeforeTool', tool_input: rewrite.tool_input };
    return { body: { decision: kind, reason: message, systemMessage, hookSpecificOutput }, status: 0 };
  },

  acknowledge: () => ({}),
};
