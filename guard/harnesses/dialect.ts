import type { Program } from '../../vm/program.js';
import type { Call, Ruling } from '../types.js';

/** An event as a harness sends it. Its fields are checked by the guard, once they have their common names. */
export type Payload = Readonly<Record<string, unknown>>;

export interface HookEvent {
  call: Partial<Record<keyof Call, unknown>>;
  /** Present once the call has run. */
  result?: { output: unknown };
}

export interface Answer {
  /** A `pass` leaves the harness's own prompts in place; a `grant` skips them. */
  kind: 'pass' | 'grant' | 'ask' | 'deny';
  /** Why the call is denied or asked about. */
  message: string;
  /** Something for the person rather than the agent. */
  notice?: string;
  ruling: Ruling;
}

export interface Reply {
  /** JSON for standard output. */
  body?: object;
  status: number;
}

/** How one harness speaks. */
export interface Dialect {
  read(payload: Payload, program?: Program): HookEvent;
  /** The variable in which the harness tells a hook's process the project's root. */
  projectVariable?: string;
  /** Whether an `ask` is sure to reach a person. */
  canAsk(payload: Payload): boolean;
  /** Whether an `ask` can carry the ruling's `rewrite`, to run in place of the call. */
  canRewrite?: boolean;
  reply(answer: Answer, payload: Payload): Reply;
  /** What to print after a call has run, if silence will not do. */
  acknowledge?(payload: Payload): object;
}

/** The one status that every harness takes for a refusal, given a reason on standard error. */
export const REFUSED = 2;

/** The fields that most harnesses name as Claude Code does. */
export function commonFields(payload: Payload): HookEvent['call'] {
  const { tool_name, tool_input, tool_use_id, session_id, agent_type, cwd, cost_usd, total_cost_usd } =
    payload;
  return { tool_name, tool_input, tool_use_id, session_id, agent_type, cwd, cost_usd, total_cost_usd };
}

/** The members of what should be an object. */
export function members(value: unknown): Payload {
  return typeof value === 'object' && value !== null ? (value as Payload) : {};
}

/** An MCP tool under one name in every harness, so that it cannot pass for the harness's own tool of that name. */
export function mcpToolName(server: unknown, tool: unknown): string | undefined {
  return tool ? `mcp__${server || 'unnamed'}__${tool}` : undefined;
}
