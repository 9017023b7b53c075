import { textOf } from './call.js';
import { isWithin, realRoot } from './lift/files/disk.js';
import { isUrl } from './lift/network.js';
import type { Effect, Lifted } from './lift/types.js';
import type { Settings } from './settings.js';
import type { Call } from './types.js';

/** A HushSpec action. Rule packs look only at those that carry an effect, and each effect is carried once. */
export interface Action {
  type: 'tool_call' | 'shell_command' | 'file_read' | 'file_write' | 'patch_apply' | 'egress';
  target: string;
  content?: string;
  args_size?: number;
  /** On the call itself: the shell line or code that it runs. */
  code?: string;
  /** On a simple command: its program. */
  command?: string;
  /** On a file in the workspace: its path from there. */
  relative?: string;
  effect?: Effect & { allowlisted: boolean };
}

/** What a call is asked about: itself first, then its whole shell line, then each effect. */
export function actionsOf(
  call: Call,
  lifted: Pick<Lifted, 'effects' | 'line'>,
  settings: Settings,
  workspace: string,
): Action[] {
  const leavesTheMachine = lifted.effects.some(
    ({ surface }) => surface === 'network' || surface === 'protocol',
  );
  const { line } = lifted;
  const onTheCall = plainAction('tool_call', call.tool_name);
  const code = line ?? Object(call.tool_input).code;
  if (typeof code === 'string') onTheCall.code = code;
  if (leavesTheMachine) onTheCall.content = textOf(call.tool_input);
  // Canonical JSON differs only in the order of keys.
  if (!settings.unread?.args_size)
    onTheCall.args_size = Buffer.byteLength(JSON.stringify(call.tool_input ?? {}));
  const actions = [onTheCall];
  if (line !== undefined) actions.push(plainAction('shell_command', line));
  // A program that looks only at effects has no use for the other spellings of a path.
  const root = settings.unread?.targets ? undefined : workspace;
  for (const effect of lifted.effects) {
    const type = typeOf(effect);
    const target = type === 'tool_call' ? call.tool_name : targetOf(effect);
    const action = actionOn(type, target, effect, root);
    action.effect = asRulesSeeIt(effect, effect.verb === 'egress' && settings.isAllowlisted(effect.object));
    actions.push(action);
    if (!root) continue;
    if (effect.spelled) actions.push(actionOn(type, effect.spelled, effect, root));
    // A rule on `**/.ssh/**` must also stop what takes the whole folder.
    if (effect.surface === 'file' && effect.tags.includes('recursive')) {
      actions.push(actionOn(type, `${effect.object}/*`, effect, root));
    }
  }
  return actions;
}

/** All actions have one shape, which makes them several times faster to read. */
function plainAction(type: Action['type'], target: string): Action {
  return {
    type,
    target,
    content: undefined,
    args_size: undefined,
    code: undefined,
    command: undefined,
    relative: undefined,
    effect: undefined,
  };
}

function actionOn(type: Action['type'], target: string, effect: Effect, workspace?: string): Action {
  const action = plainAction(type, target);
  if (type === 'shell_command') action.command = effect.argv?.[0];
  else if (type !== 'tool_call' && type !== 'egress') {
    if (type !== 'file_read') action.content = effect.patch ?? effect.content;
    if (workspace) action.relative = pathFrom(workspace, target);
  }
  return action;
}

/** Written out, since a spread would be slower. It leaves behind the text that is written. */
function asRulesSeeIt(effect: Effect, allowlisted: boolean): Action['effect'] {
  const { verb, object, surface, sensitivity, reversible, in_workspace, blast, external, resolved } = effect;
  const { tags, spelled, url, port, argv } = effect;
  return {
    verb,
    object,
    surface,
    sensitivity,
    reversible,
    in_workspace,
    blast,
    external,
    resolved,
    tags,
    spelled,
    url,
    port,
    argv,
    allowlisted,
  };
}

/** A path may be spelt through the workspace's name or through what that name links to. */
function pathFrom(workspace: string, path: string): string | undefined {
  const real = realRoot(workspace);
  const root = isWithin(path, real)
    ? real
    : workspace !== real && isWithin(path, workspace)
      ? workspace
      : undefined;
  return root && (path.slice(root === '/' ? 1 : root.length + 1) || '.');
}

/** An effect without the text that it writes, which may be long or secret. */
export function withoutText(effect: Effect): Effect {
  if (effect.content === undefined && effect.patch === undefined) return effect;
  const { content, patch, ...rest } = effect;
  return rest;
}

function typeOf({ verb, surface, patch }: Effect): Action['type'] {
  if (verb === 'egress') return 'egress';
  if (surface === 'file' && verb === 'read') return 'file_read';
  if (surface === 'file' && (verb === 'write' || verb === 'delete'))
    return patch === undefined ? 'file_write' : 'patch_apply';
  return surface === 'shell' && (verb === 'exec' || !verb) ? 'shell_command' : 'tool_call';
}

const targetOf = ({ object, url }: Effect): string => (url && isUrl(url) ? url : object);
