import { from, parentOf } from './files/disk.js';
import { needles } from './files/search.js';
import type { Use } from './files/use.js';
import { quote } from './holes.js';
import type { Lifting } from './lifting.js';
import { byName, lazilyByName } from './names.js';
import { localPath, reach } from './network.js';
import { liftPatch } from './patch.js';
import { type Input, liftRegistered, mcpName, registered } from './registry.js';
import { Call, PATH } from './tool-call.js';
import type { ToolCall } from './types.js';

const CHECKPOINTED = ['harness_checkpointed'];
const INTERRUPT = '\x03';
const orHere = (paths: string[]): string[] => (paths.length > 0 ? paths : ['.']);

function shell(call: Call): void {
  const { command, argv, action } = call.input;
  if (action instanceof Object) {
    shell(new Call(call.lifting, call.name, action as Input, call.cwd));
    return;
  }
  const folder = call.all('cwd', 'workdir', 'dir_path', 'directory', 'working_directory')[0];
  const cwd = folder ? from(call.cwd, call.expand(folder)) : call.cwd;
  const words = argv ?? command;
  const source = Array.isArray(words)
    ? words.map(String).map(quote).join(' ')
    : call.required('command', 'argv', 'cmd', 'commands').join('\n');
  call.lifting.line = Array.isArray(words) ? words.join(' ') : source;
  if (call.name === 'PowerShell') call.lifting.unresolved('PowerShell is not understood', ['unparseable']);
  else call.lifting.interpret('shell', source, { cwd, argv: ['/bin/bash'] });
}

function terminal(call: Call): void {
  // Keystrokes go to whatever program is running; only an interrupt or a bare return is sure to be harmless.
  if (String(call.input.is_input).toLowerCase() !== 'true') shell(call);
  else if (/^(?:C-[cdz])?$/.test(String(call.input.command).trim())) nothing(call);
  else call.notUnderstood('input to a running program');
}

const read = (call: Call): void => call.touch({ access: 'read' });
const list = (call: Call): void =>
  call.touch({ access: 'list' }, orHere(call.all(...PATH, 'target_directory')));
const nothing = ({ lifting, name }: Call): void => lifting.add('none', name, 'internal');
const patch = (call: Call): void =>
  liftPatch(call.lifting, call.all('command', 'patch', 'input').join('\n'), call.cwd);

function write(call: Call): void {
  call.touch({
    access: 'write',
    content: call.all('content', 'contents', 'file_text').join('\n'),
    tags: CHECKPOINTED,
  });
}

function edit(call: Call): void {
  const edits = [call.input, ...[call.input.edits].flat()] as (Input | undefined)[];
  const content = edits
    .flatMap((one) => one?.new_string ?? one?.new_str ?? one?.new_source ?? one?.code_edit ?? [])
    .join('\n');
  call.touch({ access: 'edit', content, tags: CHECKPOINTED });
}

function search(call: Call): void {
  // Claude Code's Grep lists file names unless told otherwise; the others print lines.
  const usual = call.name === 'Grep' && !call.input.file_path ? 'files_with_matches' : 'content';
  const printsLines = call.input.target !== 'files' && (call.input.output_mode ?? usual) === 'content';
  const globs = call.all('glob', 'include', 'include_pattern', 'file_glob');
  const filter = { include: globs.filter((glob) => glob[0] !== '!') };
  const use: Use = {
    access: printsLines ? 'read' : 'digest',
    recursive: true,
    filter,
    needles: needles(call.all('pattern', 'query')),
  };
  call.touch(use, orHere(call.all(...PATH)));
}

function readMany(call: Call): void {
  for (const pattern of call.required('include', 'paths')) {
    const wild = pattern.search(/[*?[{]/);
    if (wild < 0) call.touch({ access: 'read', recursive: true }, [pattern]);
    else
      call.touch({ access: 'read', recursive: true, filter: { include: [pattern] } }, [
        parentOf(from(call.cwd, call.expand(pattern.slice(0, wild)))),
      ]);
  }
}

function fetch(
  call: Call,
  urls = call.required('url', 'urls'),
  tags = ['http_get', 'untrusted_source'],
): void {
  const payload = JSON.stringify(call.input.body ?? '');
  for (const url of urls) {
    const path = localPath(url);
    if (path !== undefined) call.touch({ access: 'read' }, [path]);
    else reach(call.lifting, url, { tags, payload, reversible: !tags.includes('upload') });
  }
}

/** Gemini's fetch tool takes its URLs inside a prompt. */
function fetchFromPrompt(call: Call): void {
  const urls = call
    .all('prompt')
    .flatMap((prompt) => prompt.match(/\b(?:https?|file):\/\/[^\s"'<>]+/gi) ?? []);
  fetch(call, call.input.url || urls.length === 0 ? undefined : urls);
}

function webSearch(call: Call): void {
  const payload = call.all('query', 'search_term').join(' ');
  reach(call.lifting, 'search-provider', { tags: ['search', 'untrusted_source'], payload, reversible: true });
}

function delegate(call: Call): void {
  call.lifting.add('delegate', call.all('subagent_type')[0] ?? 'subagent', 'delegation', {
    tags: ['subagent'],
  });
}

/** For a tool that does one of several things, chosen by an argument. */
function switching(argument: string, actions: Record<string, (call: Call) => void>): (call: Call) => void {
  const index = byName(actions);
  return (call) => {
    const action = index.get(String(call.input[argument]));
    if (action) action(call);
    else call.notUnderstood(`with ${argument} ${String(call.input[argument])}`);
  };
}

const remove = (call: Call): void => call.touch({ access: 'delete', recursive: true });

/** OpenAI's Agents SDK patches one file a call. */
const patchOneFile = switching('type', {
  create_file: (call) =>
    call.touch({
      access: 'write',
      content: call.all('diff').join('').replace(/^\+/gm, ''),
      tags: CHECKPOINTED,
    }),
  update_file: (call) => {
    const destinations = call.all('moveTo');
    if (destinations.length > 0) call.touch({ access: 'move' });
    call.touch(
      { access: 'edit', patch: call.all('diff').join(''), tags: CHECKPOINTED },
      destinations.length > 0 ? destinations : undefined,
    );
  },
  delete_file: remove,
});

function applyPatch(call: Call): void {
  const operation = (call.input.operation ?? call.input) as Input;
  if (operation.type) patchOneFile(new Call(call.lifting, call.name, operation, call.cwd));
  else patch(call);
}

function python(call: Call): void {
  for (const code of call.required('code')) call.lifting.interpret('python', code, { cwd: call.cwd });
}

function monitor(call: Call): void {
  const url = (call.input.ws as Input | undefined)?.url;
  if (typeof url === 'string') fetch(call, [url]);
  if (typeof url !== 'string' || call.input.command) shell(call);
}

const builtInTool = lazilyByName<(call: Call) => void>(() => ({
  'Bash PowerShell Shell bash shell local_shell shell_command exec_command exec shell.exec run_shell run_shell_command run_terminal_cmd':
    shell,
  'terminal execute_bash': terminal,
  write_stdin: (call) =>
    call.input.chars && call.input.chars !== INTERRUPT
      ? call.notUnderstood('input to a running program')
      : nothing(call),
  Monitor: monitor,
  'execute_code run_code execute_ipython_cell': python,
  'Read NotebookRead read_file view_image': read,
  read_many_files: readMany,
  'Glob LS glob list_directory list_dir file_search glob_file_search codebase_search SemanticSearch': list,
  'Grep grep grep_files grep_search search_file_content search_files': search,
  'Write write_file': write,
  'Edit MultiEdit NotebookEdit EditNotebook StrReplace replace edit_file edit_notebook search_replace': edit,
  'Delete delete_file': remove,
  'file_editor str_replace_editor str_replace_based_edit_tool': switching('command', {
    view: read,
    create: write,
    'str_replace insert undo_edit': edit,
  }),
  apply_patch: applyPatch,
  patch: (call) => (call.input.patch ? patch(call) : edit(call)),
  save_memory: (call) =>
    call.touch({ access: 'edit', content: call.all('fact').join(''), tags: CHECKPOINTED }, [
      '~/.gemini/GEMINI.md',
    ]),
  'WebFetch web_extract fetch_url read_url browser_navigate http.get': fetch,
  'http.post': (call) => fetch(call, undefined, ['upload', 'untrusted_source']),
  web_fetch: fetchFromPrompt,
  'WebSearch web_search google_web_search': webSearch,
  'Agent Task task delegate delegate_task spawn_agent send_input resume_agent': delegate,
  CronCreate: ({ lifting }) => lifting.add('delegate', 'schedule', 'delegation', { tags: ['persistence'] }),
  'ReadMcpResourceTool read_mcp_resource': (call) =>
    call.all('uri').some(localPath)
      ? fetch(call, call.all('uri'))
      : call.lifting.add('read', call.required('uri').join(' '), 'protocol', { tags: ['untrusted_source'] }),
  'TodoWrite TodoRead TaskCreate TaskGet TaskList TaskUpdate TaskOutput TaskStop BashOutput KillShell KillBash':
    nothing,
  'AskUserQuestion SlashCommand EnterPlanMode ExitPlanMode Skill ToolSearch LSP CronList CronDelete ListMcpResourcesTool ReadLints':
    nothing,
  'think finish task_tracker update_plan write_todos todo_write read_lints ask_user todo clarify skills_list skill_view session_search':
    nothing,
  'request_user_input list_mcp_resources list_mcp_resource_templates wait wait_agent close_agent AskQuestion':
    nothing,
  'browser_snapshot browser_scroll browser_get_state browser_get_content browser_list_tabs': nothing,
}));

/** Cursor sends an MCP tool's arguments as JSON text, and Codex a patch as bare text. */
function inputOf(given: unknown): Input {
  if (typeof given !== 'string') return given instanceof Object ? (given as Input) : {};
  try {
    return Object(JSON.parse(given));
  } catch {
    return { command: given };
  }
}

export function liftTool(lifting: Lifting, toolCall: ToolCall): void {
  const { tool_name: name } = toolCall;
  const input = inputOf(toolCall.tool_input);
  const cwd = from(lifting.disk.workspace, toolCall.cwd || '.');
  const mcp = mcpName(toolCall);
  // A bare name in the registry means an MCP or custom tool, never a harness's own.
  const builtIn = mcp ? undefined : builtInTool(name);
  const entries = builtIn
    ? undefined
    : registered(lifting.options.tools ?? {}, mcp?.tool ?? name, mcp?.server);
  if (builtIn) builtIn(new Call(lifting, name, input, cwd));
  else if (entries)
    for (const entry of entries) liftRegistered(lifting, entry, mcp?.tool ?? name, input, cwd);
  else if (mcp)
    lifting.unresolved(
      `unregistered MCP tool: ${mcp.server ?? '*'}/${mcp.tool}`,
      ['unregistered_mcp_tool'],
      'protocol',
    );
  else lifting.unresolved(`unknown tool: ${name}`, ['unknown_tool'], 'protocol');
}
