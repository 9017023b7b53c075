import { resolve, sep } from 'node:path';
import QuickLRU from 'quick-lru';
import { actionsOf } from './actions.js';
import type { Case, Policy } from './assess.js';
import { normalise } from './lift/files/disk.js';
import { lift } from './lift/index.js';
import { type Protection, protectionFinding, protectionOf } from './protection.js';
import { findSentinel, sentinelPlaces } from './sentinel.js';
import { countsOf } from './sessions/counters.js';
import { homeFolder } from './state.js';
import { panicked } from './step.js';
import { withGravestOf } from './swept.js';
import type { Call, GuardOptions } from './types.js';

export type Prepare = (call: Call, policy: Policy, incident: string) => Promise<Case>;

/** The folders that a call is made in, with the paths that follow from them. */
interface Site {
  cwd: string;
  workspace: string;
  sentinels: string[];
  protection: Protection;
}

const absolute = (path: string): string =>
  sep === '/' && path.startsWith('/') ? normalise(path) : resolve(path);

/** Gives the part of a check that looks at the disk, and so is done before the session is locked. */
export function preparer(options: GuardOptions, latched: Set<string>): Prepare {
  const { home = homeFolder(), now = Date.now, log = [], protect = [] } = options;
  const sites = new QuickLRU<string, Site>({ maxSize: 64, maxAge: 1000 });

  function siteOf(call: Call): Site {
    const named = call.workspace || options.workspace;
    const cwd = absolute(call.cwd || named || '');
    const workspace = named ? absolute(named) : cwd;
    const key = workspace === cwd ? cwd : `${workspace}\0${cwd}`;
    const known = sites.get(key);
    if (known) return known;
    const site = {
      cwd,
      workspace,
      sentinels: [...new Set([...sentinelPlaces(cwd), ...sentinelPlaces(workspace)])],
      protection: protectionOf(workspace, home, [log, protect].flat()),
    };
    sites.set(key, site);
    return site;
  }

  return async (call, { program, provenance, settings }, incident) => {
    const { cwd, workspace, sentinels, protection } = siteOf(call);
    const { tools, commands } = settings;
    const lifted = await lift(
      { tool_name: call.tool_name, tool_input: call.tool_input, mcp_server: call.mcp_server, cwd },
      { home, workspace, tools, commands, watched: protection.fixed },
    );
    const sentinel = findSentinel(sentinels, latched);
    const objection = sentinel
      ? panicked(`${sentinel} exists`)
      : protectionFinding(lifted.effects, protection);
    const actions = actionsOf(call, lifted, settings, workspace);
    return withGravestOf(lifted.swept, {
      program,
      provenance,
      settings,
      call,
      incident,
      guardName: options.name,
      cwd,
      workspace,
      home,
      now: now(),
      actions,
      counts: countsOf(actions),
      objection,
      effects: lifted.effects,
      unknown: lifted.unknown,
      commands: lifted.commands,
      line: lifted.line,
    });
  };
}
