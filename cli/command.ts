import type { Command } from 'commander';

/** Gives a command its arguments, options, example and action. Each command's file exports one. */
export type Definition = (command: Command) => void;

export interface CommandGroup {
  heading: string;
  commands: Record<string, [summary: string, load: () => Promise<{ default: Definition }>]>;
}

/** Help text that shows a command in use: `command.addHelpText('after', examples(…))`. */
export function examples(...lines: string[]): string {
  return `\n${lines.length > 1 ? 'Examples' : 'Example'}:\n${lines.map((line) => `  ${line}`).join('\n')}`;
}

/** Collects an option that may be repeated. */
export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

export const POLICY_OPTION = [
  '-p, --policy <policy>',
  'a file, a folder of packs, a .pvm or builtin:NAME (repeatable)',
  repeated,
] as const;
