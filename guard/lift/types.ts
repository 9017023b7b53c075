import type { CommandTable } from './commands/description.js';

/** One call as a harness reports it. Fields that lifting does not read, such as ids, may come along. */
export interface ToolCall {
  tool_name: string;
  tool_input?: unknown;
  /** Where relative paths start. Defaults to the workspace. */
  cwd?: string;
  /** The MCP server, for harnesses that report it beside the tool's name rather than in it. */
  mcp_server?: string;
}

export type Verb = 'read' | 'write' | 'delete' | 'exec' | 'egress' | 'delegate' | 'none';
export type Surface = 'shell' | 'file' | 'network' | 'protocol' | 'delegation' | 'internal';

/** One thing that a call does. */
export interface Effect {
  /** Left out, as is `reversible`, when the effect is not understood: rules that test it are then unknown. */
  verb?: Verb;
  /** An absolute path with its symlinks followed, a host, a simple command's text, or a name. */
  object: string;
  surface: Surface;
  /** 0 public, 1 internal, 2 confidential, 3 restricted. */
  sensitivity: number;
  reversible?: boolean | null;
  in_workspace: boolean | null;
  /** 1 for one thing, 100 for a tree or a pattern, 1000 for a catastrophe. */
  blast: number;
  external: boolean;
  resolved: boolean;
  /** With `recursive`, a file effect may reach anything below its object. */
  tags: string[];
  /** Files: the absolute path as spelled, when a symlink makes it differ from `object`. */
  spelled?: string;
  /** Writes: the new text, when it is known. */
  content?: string;
  /** Writes: the patch for this file, when the tool takes one. */
  patch?: string;
  /** Egress: the URL and the port, when they are known. */
  url?: string;
  port?: number;
  /** Exec: the words of the command, without its wrappers. */
  argv?: string[];
}

/** A simple command of a shell line. A wrapper (`sudo`, `xargs`) is listed, and so is what it runs. */
export interface SimpleCommand {
  /** The program, without its folder. */
  name: string;
  argv: string[];
  /** The words joined by spaces. */
  text: string;
}

export interface Lifted {
  effects: Effect[];
  /** What was not understood. Each entry has an unresolved effect. */
  unknown: string[];
  commands: SimpleCommand[];
  /** The whole text of a shell tool's call. */
  line?: string;
  swept: SweptFile[];
}

/** A file that is used along with its tree. Its name means nothing to the lifter, but may to a policy. */
export interface SweptFile {
  verb: 'read' | 'write' | 'delete';
  path: string;
  /** False if the use is a search that would print nothing of it. */
  isAffected(): boolean;
}

/** What an MCP or custom tool does. In `object`, `{name}` stands for that argument's text. */
export interface ToolEffect {
  verb: Verb;
  object?: string;
  /** With `file` the object is judged as a path, and with `network` as a URL. */
  surface?: Surface;
  sensitivity?: number;
  reversible?: boolean | null;
  blast?: number;
  external?: boolean;
  tags?: string[];
}

/** Keyed by `server/tool`, by `server/*`, or by a bare tool name, which stands for that tool on any server. */
export type ToolRegistry = Record<string, ToolEffect | ToolEffect[]>;

export interface LiftOptions {
  /** Defaults to the current user's. */
  home?: string;
  /** Defaults to the call's `cwd`. */
  workspace?: string;
  tools?: ToolRegistry;
  /** Added to the built-in descriptions, replacing any of the same name. */
  commands?: CommandTable;
  /** Files and folders that get an effect of their own when a pattern (`find -name`) reaches them. */
  watched?: () => string[];
}
