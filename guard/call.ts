import { isObject } from '../vm/json.js';
import type { Call } from './types.js';

const MAX_NAME_LENGTH = 4096;

function checkName(key: string, value: unknown): void {
  if (value == null) return;
  if (typeof value !== 'string') throw new Error(`${key} must be a string`);
  if (value.length > MAX_NAME_LENGTH) throw new Error(`${key} is longer than ${MAX_NAME_LENGTH} characters`);
}

function checkCost(key: string, value: unknown): void {
  if (value != null && !(Number.isFinite(value) && (value as number) >= 0))
    throw new Error(`${key} must be a number, 0 or more`);
}

function checkObject(key: string, value: unknown): void {
  if (value != null && !isObject(value)) throw new Error(`${key} must be an object`);
}

/** Calls come from outside, so their types are checked here, once. A member is read several times faster by its name. */
export function checkedCall(call: unknown): Call {
  if (!isObject(call)) throw new Error('a tool call must be a JSON object');
  if (!call.tool_name) throw new Error('the tool call has no tool_name');
  checkName('tool_name', call.tool_name);
  checkName('session_id', call.session_id);
  checkName('tool_use_id', call.tool_use_id);
  checkName('agent_type', call.agent_type);
  checkName('cwd', call.cwd);
  checkName('workspace', call.workspace);
  checkName('mcp_server', call.mcp_server);
  checkName('guard_id', call.guard_id);
  checkCost('cost_usd', call.cost_usd);
  checkCost('total_cost_usd', call.total_cost_usd);
  checkObject('origin', call.origin);
  checkObject('context', call.context);
  checkObject('signals', call.signals);
  checkObject('event', call.event);
  return call as unknown as Call;
}

export function sessionIdOf(call: { session_id?: string }): string {
  return call.session_id || 'default';
}

/** All the text in a value, a member to a line. In JSON, escapes would hide quotes and newlines from patterns. */
export function textOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  if (ArrayBuffer.isView(value)) return new TextDecoder().decode(value);
  // A model is shown a database's row as its JSON. Its members may hide that, or lead in a circle.
  if ('toJSON' in value && typeof value.toJSON === 'function') return textOf(value.toJSON());
  if (Array.isArray(value)) return value.map(textOf).join('\n');
  return Object.entries(value)
    .map(([key, member]) => `${key}: ${textOf(member)}`)
    .join('\n');
}
