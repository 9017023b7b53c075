import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { nameOf, parentOf } from './lift/files/disk.js';
import type { Effect } from './lift/types.js';
import { SENTINEL } from './sentinel.js';
import { stateFiles, stateFolder } from './state.js';
import type { Finding } from './types.js';
import { isQuarantined, QUARANTINE } from './undo/place.js';

export const SELF_PROTECTION = 'guard.self_protection';

/** Wherever one of these stands, a harness may read it and lose its hooks. */
const HOOK_SETTINGS = [
  '.claude/settings.json',
  '.claude/settings.local.json',
  '.codex/config.toml',
  '.codex/hooks.json',
  '.cursor/hooks.json',
  '.gemini/settings.json',
  '.hermes/config.yaml',
  '.hermes/shell-hooks-allowlist.json',
  '.openhands/hooks.json',
];
const HOOK_FOLDERS = new Set(HOOK_SETTINGS.map(parentOf));
const HOOK_FILES = new Set(HOOK_SETTINGS.map(nameOf));

/** What no call in one workspace may touch, whatever the policy says. Each list is made when a call first needs it. */
export interface Protection {
  /** Files and folders that may not be changed. */
  fixed(): string[];
  /** Files that may not be opened: they tell of other sessions, and of what a minimal denial withholds. */
  closed(): string[];
}

export function protectionOf(workspace: string, home: string, more: readonly string[]): Protection {
  let fixed: string[] | undefined;
  let closed: string[] | undefined;
  return {
    fixed() {
      fixed ??= fixedIn(workspace, home, more);
      return fixed;
    },
    closed() {
      if (closed) return closed;
      const { sessions, log } = stateFiles();
      closed = withTargets([sessions, log]);
      return closed;
    },
  };
}

function fixedIn(workspace: string, home: string, more: readonly string[]): string[] {
  const state = stateFolder();
  const settings = [workspace, home].flatMap((root) => HOOK_SETTINGS.map((file) => join(root, file)));
  const given = more.map((path) => resolve(path));
  const own = [
    state,
    ...Object.values(stateFiles(state)),
    ...settings,
    join(workspace, QUARANTINE),
    ...given,
  ];
  // A folder that holds the whole workspace cannot be fixed; the guard's files in it still are.
  return withTargets(own).filter((path) => !contains(path, workspace));
}

export function protectionFinding(effects: readonly Effect[], protection: Protection): Finding | undefined {
  if (effects.some(({ tags }) => tags.includes('guard_control'))) {
    return { decision: 'deny', matched_rule: SELF_PROTECTION, reason: 'only a person may control the guard' };
  }
  let first: Finding | undefined;
  for (const effect of effects) {
    if (effect.surface !== 'file' || !effect.verb) continue;
    const onObject = examine(effect, effect.object, protection);
    const onSpelled = effect.spelled ? examine(effect, effect.spelled, protection) : undefined;
    if (onObject?.decision === 'deny') return onObject;
    if (onSpelled?.decision === 'deny') return onSpelled;
    first ??= onObject ?? onSpelled;
  }
  return first;
}

function examine(effect: Effect, path: string, protection: Protection): Finding | undefined {
  const { verb, tags, reversible } = effect;
  if (verb === 'read')
    return !tags.includes('listing') && protection.closed().includes(path) ? refusal(path) : undefined;
  if (isQuarantined(path)) {
    // A sweep for build products, such as `find . -name '*.pyc' -delete`, may take those in the quarantine too.
    const isSwept = tags.includes('find') && tags.includes('generated') && verb === 'delete';
    return isSwept ? undefined : refusal(path);
  }
  const fixed = protection.fixed();
  const name = basename(path).toLowerCase();
  if (isHookSettings(name, path) || fixed.some((each) => contains(each, path))) return refusal(path);
  // An empty folder is harmless; one that is moved, copied or linked into place brings its settings along.
  if (HOOK_FOLDERS.has(name) && !tags.includes('empty_folder')) {
    return fixed.some((each) => contains(path, each)) ? refusal(path) : doubt(path);
  }

  const reachesBelow = verb === 'delete' ? tags.includes('recursive') : reversible === false;
  const below = reachesBelow && fixed.find((each) => contains(path, each) && existsSync(each));
  if (!below) return undefined;
  // `rm -r` takes a whole tree; `find -delete`, `git clean` and `tar x` pick from it.
  const picks = verb !== 'delete' || tags.some((tag) => tag === 'find' || tag.startsWith('git_'));
  return picks ? doubt(below) : refusal(below);
}

function doubt(path: string): Finding {
  return {
    decision: 'warn',
    matched_rule: SELF_PROTECTION,
    reason: `this may change ${path}, part of the guard`,
  };
}

function refusal(path: string): Finding {
  const reason = `${path} is part of the guard, which is for a person to handle`;
  return { decision: 'deny', matched_rule: SELF_PROTECTION, reason };
}

function isHookSettings(name: string, path: string): boolean {
  if (name === SENTINEL) return true;
  return HOOK_FILES.has(name) && HOOK_SETTINGS.includes(`${basename(dirname(path)).toLowerCase()}/${name}`);
}

/** The paths, and where their symlinks lead. */
function withTargets(paths: string[]): string[] {
  return [...new Set([...paths, ...paths.filter(existsSync).map((path) => realpathSync.native(path))])];
}

/** Case is ignored, as macOS and Windows ignore it. */
function contains(folder: string, path: string): boolean {
  if (path.length < folder.length) return false;
  const atBoundary =
    path.length === folder.length || path[folder.length] === sep || folder[folder.length - 1] === sep;
  return atBoundary && path.slice(0, folder.length).toLowerCase() === folder.toLowerCase();
}
