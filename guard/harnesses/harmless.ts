import { setOf } from '../lift/names.js';
import type { Effect } from '../lift/types.js';
import type { Call, Ruling } from '../types.js';
import { members } from './dialect.js';

/** Programs that do nothing beyond the reads and writes that lifting reports for them. */
const VIEWERS = setOf(
  'basename cat cd cmp comm cut df diff dirname du echo false find git grep head jq ls nl pwd readlink ' +
    'realpath rg sed sort stat tac tail test tr tree true uniq wc which whoami',
);
const VIEWING_TAGS = setOf(
  'builtin git_blame git_diff git_grep git_log git_ls-files git_rev-parse git_show git_status',
);
/** Syntax that can set a variable, such as `PATH`, and so change what a program's name stands for. */
const MAY_ASSIGN = /[$`(){}]|\b(?:for|select)\b|(?<![\w-])\w+(?:\[|\+?=)/;

/**
 * Whether a call may skip the harness's own prompt. Being allowed is not enough: an allowed call may still
 * run the project's code or change a file.
 */
export function isHarmless({ enforcement, unknown, score, effects }: Ruling, { tool_input }: Call): boolean {
  const { command = '', dangerouslyDisableSandbox, allowed_domains } = members(tool_input);
  if (dangerouslyDisableSandbox || allowed_domains) return false;
  if (MAY_ASSIGN.test(String(command)) || mayChooseRepository(effects)) return false;
  const allowed = enforcement.mode === 'enforce' && enforcement.outcome === 'allowed';
  return allowed && unknown.length === 0 && score === 0 && effects.length > 0 && effects.every(onlyLooks);
}

/** A repository's own settings name programs that Git then runs. */
function mayChooseRepository(effects: readonly Effect[]): boolean {
  const runs = (name: string) => effects.filter(({ argv }) => argv?.[0] === name);
  return runs('git').some(({ argv }) => runs('cd').length > 0 || /^-(?!-no-pager$)/.test(argv![1] ?? ''));
}

function onlyLooks({ verb, surface, in_workspace, sensitivity, tags, argv = [] }: Effect): boolean {
  if (verb === 'read') return surface === 'file' && in_workspace === true && sensitivity < 2;
  return verb === 'exec' && VIEWERS.has(argv[0]!) && tags.every((tag) => VIEWING_TAGS.has(tag));
}
