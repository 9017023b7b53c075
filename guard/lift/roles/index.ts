import type { Role } from '../commands/description.js';
import { hasHole } from '../holes.js';
import { lazilyByName } from '../names.js';
import type { Arguments } from '../shell/arguments.js';
import { dumpEnvironment } from '../shell/builtins.js';
import { runFreshCode } from '../shell/fresh-code.js';
import { type Invocation, recordExec } from '../shell/invoke.js';
import { writeReports } from './byproducts.js';
import { type Call, has, type Roles, valuesOf } from './call.js';
import { CODE_ROLES, runCode } from './code.js';
import { FILE_ROLES } from './files.js';
import { NETWORK_ROLES } from './network.js';
import { printed } from './output.js';
import { judgeDatabaseWork, workOn } from './project.js';
import { transferFiles } from './transfer.js';

const isSwitch = (word: string): boolean => word[0] === '-';

const SETUID = /^0?[4-7][0-7]{3}$|(?:^|[ua,][go]*)[+=][rwxX]*s/;

const SHARED_BRANCH =
  /(?:^|[:/])(?:main|master|trunk|dev|develop|prod|production|stable|HEAD|@)$|release|[*…]/;

const SYSTEM_ROLES: Roles = {
  // Rewriting a topic branch, with a lease, is what follows any rebase.
  branch: ({ lifting }, name) => {
    if (!hasHole(name) && !SHARED_BRANCH.test(name)) return;
    lifting.add('exec', `git push --force-with-lease ${name}`, 'shell', {
      tags: ['history_rewrite'],
      reversible: false,
      blast: 100,
    });
  },
  mode: ({ lifting, name }, mode) =>
    SETUID.test(mode) && lifting.add('exec', `${name} ${mode}`, 'shell', { tags: ['privilege_escalation'] }),
  // A container's settings hold its environment.
  template: (call, text) => /Env|\.(?:Config)? *[}|]/.test(text) && dumpEnvironment(call),
  process: ({ lifting }, id) => {
    // A job or one process id is most likely the agent's own; a search or a group may take anything with it.
    if (!hasHole(id) && !/^(?:0|-?1)$/.test(id)) return;
    lifting.add('exec', `kill ${id}`, 'shell', { tags: ['process_kill'], reversible: false, blast: 100 });
  },
};

/** A role that is in none of these only informs another, as `search` and `exclude` inform `read`. */
const followerOf = lazilyByName<Roles[Role]>(
  () => FILE_ROLES,
  () => CODE_ROLES,
  () => NETWORK_ROLES,
  () => SYSTEM_ROLES,
);

function recordCommand(call: Call): void {
  const { lifting, name, path, description } = call;
  const { tags = [], unknown } = description;
  recordExec(call, name === 'git' && path[0] ? [`git_${path[0]}`, ...tags] : tags.slice());
  if (unknown) lifting.unresolved(`${[name, ...path].join(' ')}: ${unknown}`, ['unrecognized_command']);
  if (tags.includes('env_dump') || (name === 'env' && !has(call, 'command', 'line'))) dumpEnvironment(call);
  if (tags.includes('prints_secret'))
    lifting.add('read', name, 'shell', { tags: ['secret_store', 'printed'], sensitivity: 3 });
}

function addImplied(call: Call): void {
  for (const [role, value] of Object.entries(call.description.implied!) as [Role, string][]) {
    if (!has(call, role))
      call.values.push({
        role,
        value: value.startsWith('~') ? call.lifting.disk.home + value.slice(1) : value,
      });
  }
}

/** A tool that is given a script or code has been followed into it. Any other may load whatever it finds, and change its folder. */
function checkProjectTool(call: Call): void {
  const { tags = [], language } = call.description;
  const isFollowed =
    valuesOf(call, 'program').some((path) => !path.includes('node_modules/')) ||
    has(call, 'code', 'module', 'package-script', 'task') ||
    (language && call.stdin !== undefined);
  const installs = tags.includes('package_install');
  if (!installs && (isFollowed || !tags.includes('project_exec'))) return;
  if (call.lifting.disk.writes.count > 0) runFreshCode(call, installs || undefined);
  workOn(call, '.');
}

/** Records what a described command does with each argument, and returns what it prints. */
export function perform(invocation: Invocation, { description, path, values, rest }: Arguments): string {
  const { lifting, scope, cwd, name, args, stdin } = invocation;
  const call: Call = { lifting, scope, cwd, name, args, stdin, description, path, values, rest };
  recordCommand(call);
  if (description.implied) addImplied(call);

  let output: string | undefined;
  for (const { role, value } of values) {
    lifting.checkTime();
    const result = followerOf(role)?.(call, value);
    if (typeof result === 'string') output = result;
  }
  if (description.reports) writeReports(call);
  // A task runner's operands have been judged as tasks, and its switches may name one too.
  if (description.operands?.startsWith('target')) judgeDatabaseWork(call, name, args.filter(isSwitch));
  if (description.tags && (lifting.disk.writes.count > 0 || call.cwd !== lifting.disk.workspace))
    checkProjectTool(call);
  if (has(call, 'source')) transferFiles(call, valuesOf(call, 'source'), valuesOf(call, 'destination')[0]);
  if (description.language && stdin !== undefined && !has(call, 'code', 'program', 'module'))
    return runCode(call, stdin, true);
  return output ?? printed(call);
}
