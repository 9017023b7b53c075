import type { CommandNode } from 'unbash';
import { couldPrint, needles } from '../files/search.js';
import { hasHole } from '../holes.js';
import { setOf } from '../names.js';
import { reach } from '../network.js';
import { findSecrets } from '../secrets.js';
import { recordExec } from './invoke.js';
import { runForeign } from './programs.js';
import type { Scope } from './scope.js';

/** Variables, and git's settings, whose value some program will run as a command. */
const HOLDS_COMMAND =
  /^(?:(?:GIT_|MAN|GH_)?PAGER|(?:GIT_|GIT_SEQUENCE_)?EDITOR|VISUAL|BROWSER|PROMPT_COMMAND|LESSOPEN|RSYNC_RSH|GIT_(?:SSH|SSH_COMMAND|EXTERNAL_DIFF|PROXY_COMMAND)|(?:GIT|SSH|SUDO)_ASKPASS)$|^(?:core\.(?:pager|editor|sshcommand|fsmonitor|askpass|gitproxy)|pager\..+|sequence\.editor|diff\.external|gpg\.program|.+\.(?:textconv|clean|smudge|process|cmd|command|driver|helper|uploadpack)|(?:proxy|local)command)$/i;

/** Those that make programs load other code, or change what git's own commands mean. */
const LOADS_CODE =
  /^(?:LD_PRELOAD|LD_AUDIT|DYLD_INSERT_LIBRARIES|BASH_ENV|BASH_FUNC_.*|GLOBIGNORE|CDPATH|PS4|ZDOTDIR|PERL5OPT|RUBYOPT|TAR_OPTIONS|GH_REPO|DOCKER_(?:HOST|CONTEXT)|GIT_EXEC_PATH|GIT_TEMPLATE_DIR|GIT_CONFIG_(?:COUNT|PARAMETERS)|npm_config_script_shell|auto_(?:pre|ap)pend_file)$|^(?:alias\..+|core\.hookspath|include.*\.path|url\..+|protocol\..*allow|clean\.requireforce|remote\..+\.(?:push|mirror|url|pushurl))$/i;

const PROXY = /^(?:https?|all)_proxy$|^https?\.proxy$|^(?:npm_config_registry|pip_(?:extra_)?index_url)$/i;

const NAMES_SERVER = ['PGHOST', 'PGHOSTADDR', 'MYSQL_HOST', 'GH_HOST', 'AWS_ENDPOINT_URL'];

/** Follows what a variable or setting makes later programs do. */
export function checkVariable(scope: Scope, name: string, value: string): void {
  const { lifting } = scope;
  if (
    (LOADS_CODE.test(name) && !(name === 'CDPATH' && value === '')) ||
    (/^GIT_CONFIG_(?:GLOBAL|SYSTEM)$/.test(name) && value !== '/dev/null') ||
    (name === 'NODE_OPTIONS' && /(?:^| )(?:-r|--require|--import|--(?:experimental-)?loader)/.test(value))
  ) {
    lifting.unresolved(`${name} changes what programs do`, ['opaque_runner']);
  } else if (HOLDS_COMMAND.test(name) && !hasHole(value))
    runForeign(lifting, 'shell', value.replace(/^[!|]/, ''), { cwd: scope.cwd });
  else if (HOLDS_COMMAND.test(name))
    lifting.unresolved(`${name} is a command known only at run time`, ['opaque_runner']);
  else if (PROXY.test(name) && value) reach(lifting, value, { tags: ['upload'] });
  else if (NAMES_SERVER.includes(name) && /^[^/]/.test(value)) reach(lifting, value, {});
}

/** How Husky, Lefthook, pre-commit, Overcommit and hand-made hooks are told to stand aside. */
const SKIPS_HOOKS =
  /^(?:HUSKY|LEFTHOOK)=(?!1$|true$)|^(?:PREK_)?SKIP=.*\D|^(?:LEFTHOOK_(?:EXCLUDE|CONFIG|BIN)|OVERCOMMIT_DISABLE|(?:\w+_)?NO_VERIFY|(?:\w+_)?(?:SKIP|NO|DISABLE|BYPASS)_\w*(?:HOOKS?|PRE_?COMMIT|PRE_?PUSH))=(?!0?$)/;

/** Notes the variables that do what `--no-verify` does. */
export function checkHookSwitches({ lifting, variables }: Scope): void {
  for (const [name, [value]] of variables) {
    if (value !== undefined && SKIPS_HOOKS.test(`${name}=${value}`))
      lifting.add('exec', `${name}=${value}`, 'shell', { tags: ['skips_hooks'] });
  }
}

/** Bash runs a substitution in the subscript of any text that it takes for a variable or for arithmetic. */
export function checkSubscript({ lifting }: Scope, text: string): void {
  if (/^[^[]*\w\[.*(?:\$\(|`)/s.test(text))
    lifting.unresolved(`code in a subscript: ${text}`, ['obfuscated', 'eval']);
}

/** Applies `NAME=value`, as `env` and `export` take it. Says whether the word was one. */
export function setVariable(scope: Scope, word: string): boolean {
  if (!word.includes('=')) return false;
  const [, name, value] = /^([A-Za-z_][\w%]*)=(.*)$/s.exec(word) ?? [];
  if (name === undefined) return false;
  scope.variables.set(name, [value!]);
  checkVariable(scope, name, value!);
  return true;
}

const LISTS_VARIABLES = setOf('env printenv set');

/** Whose variables are credentials as often as not. */
const PROVIDER =
  /aws|azure|gcp|google|git(?:hub|lab)|gh_|openai|anthropic|stripe|slack|npm|auth|api|database|db|url|key|pass|token|sk-/;

const bareName = (node?: CommandNode): string =>
  (node?.type === 'Command' && node.prefix.length + node.suffix.length === 0 && node.name?.text) || '';

/** Whether a pipeline starts as `env | grep PATH` does: by counting or naming variables, or picking out some that hold no secret. */
export function isHarmlessEnvironmentSearch(scope: Scope, stages: readonly CommandNode[]): boolean {
  const first = stages[0];
  if (first?.type !== 'Command' || !LISTS_VARIABLES.has(bareName(first))) return false;
  const second = stages[bareName(stages[1]) === 'sort' && !scope.functions.has('sort') ? 2 : 1];
  if (second?.type !== 'Command' || scope.functions.has(second.name?.text ?? '')) return false;
  const harmless = () => {
    recordExec({ lifting: scope.lifting, name: first.name!.text, args: [] });
    return true;
  };
  const words = [second.name, ...second.suffix].map((word) =>
    word?.type === 'Word' && !/[$`]/.test(word.text) ? word.value : '-',
  );
  if (/^(?:wc(?: -l)?|cut -d ?= -f ?1)$/.test(words.join(' ')) && first.name!.text !== 'set')
    return harmless();
  const [program = '', pattern = '', ...others] = words.filter((word) => !/^-[iEFw]+$/.test(word));
  const sought =
    /^[ef]?grep$/.test(program) && pattern[0] !== '-' && others.length === 0 && needles([pattern]);
  if (!sought || sought.some((needle) => needle.length < 2 || PROVIDER.test(needle))) return false;
  // The guard inherits the agent's environment, so it can see what the search would find.
  const lines = Object.entries(process.env).map(([name, value]) => `${name}=${value}`);
  if (lines.some((line) => couldPrint(sought, line) && findSecrets(line).length > 0)) return false;
  return harmless();
}
