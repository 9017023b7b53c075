import { type Interpreter, type Language, Lifting } from './lifting.js';
import { LimitError } from './limits.js';
import { liftTool } from './tools.js';
import type { Lifted, LiftOptions, ToolCall } from './types.js';

export type { CommandDescription, CommandTable } from './commands/description.js';
export type * from './types.js';

const LOADERS: Record<Language, () => Promise<{ interpret: Interpreter }>> = {
  shell: () => import('./shell/walk.js'),
  python: () => import('./code/python.js'),
  javascript: () => import('./code/javascript.js'),
};

const interpreters: Partial<Record<Language, Interpreter>> = {};

/** Works out what a tool call would do. It looks at the disk, but runs and changes nothing. */
export async function lift(call: ToolCall, options: LiftOptions = {}): Promise<Lifted> {
  const lifting = new Lifting(options, options.workspace || call.cwd || process.cwd(), interpreters);
  try {
    liftTool(lifting, call);
    if (lifting.jobs.length > 0) for (const job of lifting.jobs.splice(0)) job();
  } catch (error) {
    // A RangeError is the stack running out on code that is nested too deeply.
    if (!(error instanceof LimitError || error instanceof RangeError)) throw error;
    lifting.unresolved(`too much to follow: ${error.message}`, ['limit']);
  }
  if (lifting.wanted.length === 0) return lifting.result;

  // Starting again once a parser has loaded keeps the whole walk synchronous and in order.
  for (const language of lifting.wanted) interpreters[language] = (await LOADERS[language]()).interpret;
  return lift(call, options);
}
