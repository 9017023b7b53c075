import { join, resolve } from 'node:path';
import type { Harness } from '../../../guard/harnesses/index.js';
import { homeFolder } from '../../../guard/state.js';
import type { SettingsDocument } from './document.js';
import type { Path } from './syntax.js';

/** Longer than a hook waits for the store's lock and the log's together, so that it can always deny. */
const TIMEOUT_SECONDS = 30;

export type Installable = Exclude<Harness, 'ogr'>;

/** How one harness is told to run the hook. */
export interface Setup {
  /** The settings file, below the project or the home folder. */
  file: string;
  /** A project's second settings file, which is kept out of version control. */
  localFile?: string;
  /** The variable that moves the user's settings folder. */
  homeVariable?: string;
  userOnly?: boolean;
  /** The lists that the hook joins: the one before a call, then those after. */
  lists(settings: SettingsDocument): Path[];
  /** The matcher of a group that covers every tool, where hooks stand in groups. */
  matcher?: string;
  hook(command: string): object;
  failClosed?: object;
  /** Whether the command goes through a shell, which can turn any failure to start into a refusal. */
  shell: boolean;
  /** Members without which the file is not read. */
  required?: Record<string, unknown>;
  /** Settings that turn the hook off, by being or listing this value. */
  offSwitches?: [Path, unknown][];
  /** What the person must still do or know. */
  advice?: string;
  /** The event that the harness sends before it runs a shell command. */
  event(command: string, cwd: string, session_id: string): object;
}

const under =
  (...events: string[]) =>
  (): Path[] =>
    events.map((event) => ['hooks', event]);
const commandHook = (command: string): object => ({ type: 'command', command, timeout: TIMEOUT_SECONDS });
const eventOf =
  (hook_event_name: string, tool_name: string): Setup['event'] =>
  (command, cwd, session_id) => ({ hook_event_name, tool_name, tool_input: { command }, cwd, session_id });

export const SETUPS: Record<Installable, Setup> = {
  'claude-code': {
    file: '.claude/settings.json',
    localFile: '.claude/settings.local.json',
    homeVariable: 'CLAUDE_CONFIG_DIR',
    lists: under('PreToolUse', 'PostToolUse', 'PostToolUseFailure'),
    matcher: '*',
    hook: commandHook,
    failClosed: { onFailure: 'block' },
    shell: true,
    offSwitches: [[['disableAllHooks'], true]],
    event: eventOf('PreToolUse', 'Bash'),
  },
  codex: {
    file: '.codex/hooks.json',
    homeVariable: 'CODEX_HOME',
    lists: under('PreToolUse', 'PostToolUse'),
    matcher: '.*',
    hook: commandHook,
    shell: true,
    advice: 'Codex skips a new or changed hook until you trust it there.',
    event: eventOf('PreToolUse', 'Bash'),
  },
  cursor: {
    file: '.cursor/hooks.json',
    // Shell and MCP calls raise events of their own as well, which would charge them twice.
    lists: under('preToolUse', 'postToolUse'),
    hook: (command) => ({ command, timeout: TIMEOUT_SECONDS }),
    failClosed: { failClosed: true },
    shell: false,
    required: { version: 1 },
    event: (command, cwd, conversation_id) => ({
      ...eventOf('preToolUse', 'Shell')(command, cwd, ''),
      conversation_id,
    }),
  },
  gemini: {
    file: '.gemini/settings.json',
    lists: under('BeforeTool', 'AfterTool'),
    matcher: '.*',
    hook: (command) => ({ name: 'policyvm', type: 'command', command, timeout: TIMEOUT_SECONDS * 1000 }),
    shell: true,
    offSwitches: [
      [['hooksConfig', 'enabled'], false],
      [['hooksConfig', 'disabled'], 'policyvm'],
    ],
    advice: 'For headless runs, in which nobody can answer a prompt, install with --terminal-approval.',
    event: eventOf('BeforeTool', 'run_shell_command'),
  },
  hermes: {
    file: '.hermes/config.yaml',
    homeVariable: 'HERMES_HOME',
    userOnly: true,
    lists: under('pre_tool_call', 'post_tool_call'),
    hook: (command) => ({ command, timeout: TIMEOUT_SECONDS }),
    failClosed: { fail_closed: true },
    shell: false,
    advice:
      'Hermes skips a new or changed hook until you accept it: start Hermes in a terminal, or with --accept-hooks.',
    event: eventOf('pre_tool_call', 'terminal'),
  },
  openhands: {
    file: '.openhands/hooks.json',
    lists: openHandsLists,
    matcher: '*',
    hook: (command) => ({ command, timeout: TIMEOUT_SECONDS }),
    shell: true,
    advice: "OpenHands reads one hooks.json: a project's hides the one in your home folder.",
    event: (command, working_dir, session_id) => ({
      event_type: 'PreToolUse',
      tool_name: 'terminal',
      tool_input: { command },
      working_dir,
      session_id,
    }),
  },
};

/** OpenHands also reads Claude Code's wrapper and event names, so the file's own spelling is kept. */
function openHandsLists(settings: SettingsDocument): Path[] {
  const wrapper = settings.get(['hooks']) ? ['hooks'] : [];
  return Object.entries({ PreToolUse: 'pre_tool_use', PostToolUse: 'post_tool_use' }).map(
    ([borrowed, own]) => [...wrapper, settings.get([...wrapper, borrowed]) ? borrowed : own],
  );
}

export const INSTALLABLE = Object.keys(SETUPS) as Installable[];

export interface Scope {
  user?: boolean;
  settings?: string;
}

export function settingsFile({ file, homeVariable, userOnly }: Setup, { user, settings }: Scope): string {
  if (settings) return resolve(settings);
  if (!user && !userOnly) return resolve(file);
  const moved = homeVariable && process.env[homeVariable];
  return moved ? resolve(moved, file.split('/')[1]!) : join(homeFolder(), file);
}
