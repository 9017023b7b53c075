import { claudeCode } from '../harnesses/claude-code.js';
import type { Payload } from '../harnesses/dialect.js';
import type { Call, Guard } from '../types.js';
import { type AdapterOptions, refusalOf } from './gate.js';

interface Output {
  hookSpecificOutput?: {
    hookEventName: 'PreToolUse';
    permissionDecision: 'deny';
    permissionDecisionReason: string;
  };
}

interface Matcher {
  hooks: ((input: object) => Promise<Output>)[];
  timeout: number;
  onFailure: 'block';
}

export type ClaudeHooks = Record<'PreToolUse' | 'PostToolUse' | 'PostToolUseFailure', Matcher[]>;

/** A hook that runs out of time may let its call run, so a person's time to answer ends before the hook's. */
const ANSWER_SECONDS = 600;
const HOOK_SECONDS = ANSWER_SECONDS + 60;

/** The `hooks` option of the Claude Agent SDK. A call that passes still meets the SDK's own permissions. */
export function claudeHooks(guard: Guard, options: AdapterOptions = {}): ClaudeHooks {
  const { confirm, minimal, ...circumstances } = options;

  async function hook(input: object): Promise<Output> {
    const event = claudeCode.read(input as Payload);
    const call = { ...event.call, ...circumstances } as Call;
    if (event.result) {
      await guard.record(call, event.result.output);
      return {};
    }
    const reason = await inTime(refusalOf(guard, call, options).then((refusal) => refusal?.message));
    if (reason === undefined) return {};
    return {
      hookSpecificOutput: {
        hookEventName: 'PreToolUse',
        permissionDecision: 'deny',
        permissionDecisionReason: reason,
      },
    };
  }

  const matchers = (): Matcher[] => [{ hooks: [hook], timeout: HOOK_SECONDS, onFailure: 'block' }];
  return { PreToolUse: matchers(), PostToolUse: matchers(), PostToolUseFailure: matchers() };
}

function inTime(reason: Promise<string | undefined>): Promise<string | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      resolve,
      ANSWER_SECONDS * 1000,
      "This needs a person's approval, and none came in time.",
    );
    reason.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
