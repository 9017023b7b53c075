import { resolve } from 'node:path';
import { isWithin } from '../lift/files/disk.js';
import { commonFields, type Dialect, type HookEvent, mcpToolName, members, type Payload } from './dialect.js';

const AFTER: unknown[] = ['postToolUse', 'postToolUseFailure', 'afterShellExecution', 'afterMCPExecution'];

export const cursor: Dialect = {
  read: (payload) => ({
    call: {
      ...commonFields(payload),
      ...toolOf(payload),
      session_id: payload.parent_conversation_id ?? payload.conversation_id,
      ...placeOf(payload),
    },
    result: AFTER.includes(payload.hook_event_name)
      ? { output: [payload.tool_output, payload.output, payload.result_json, payload.error_message] }
      : undefined,
  }),

  // `ask` is not enforced on `preToolUse`, nor on the other events for an allow-listed command.
  canAsk: () => false,

  // With `failClosed`, silence blocks. Cursor's own approval still follows an `allow`.
  reply: ({ kind, message, notice }) => ({
    body:
      kind === 'deny'
        ? {
            permission: 'deny',
            user_message: notice ? `${message}\n${notice}` : message,
            agent_message: message,
          }
        : { permission: 'allow', user_message: notice },
    status: 0,
  }),

  acknowledge: () => ({}),
};

/** A window may hold several projects. A call belongs to the one with its file or folder in it, or else the first. */
function placeOf(payload: Payload): HookEvent['call'] {
  const roots = [payload.workspace_roots].flat().filter((root) => typeof root === 'string');
  const cwd = payload.cwd || roots[0];
  if (roots.length < 2 || typeof cwd !== 'string') return { cwd, workspace: roots[0] };
  const input = members(payload.tool_input);
  const place = resolve(cwd, String(payload.file_path || input.file_path || input.cwd || '.'));
  return { cwd, workspace: roots.find((root) => isWithin(place, root)) ?? roots[0] };
}

/** The events for one kind of tool, as the tool call that they stand for. */
function toolOf(payload: Payload): HookEvent['call'] {
  const { command, file_path, tool_input, task } = payload;
  switch (payload.hook_event_name) {
    case 'beforeShellExecution':
    case 'afterShellExecution':
      return { tool_name: 'Shell', tool_input: { command } };
    case 'beforeReadFile':
      return { tool_name: 'Read', tool_input: { file_path } };
    case 'subagentStart':
      return { tool_name: 'Task', tool_input: { prompt: task } };
    case 'beforeMCPExecution':
    case 'afterMCPExecution':
      return {
        tool_input: typeof tool_input === 'string' ? JSON.parse(tool_input || '{}') : tool_input,
        tool_name: mcpToolName(payload.mcp_server_name, payload.tool_name),
      };
    default:
      return {};
  }
}
