import { touch } from './files/touch.js';
import type { Lifting } from './lifting.js';
import { reach } from './network.js';
import { holdsSecret } from './secrets.js';
import type { ToolCall, ToolEffect, ToolRegistry } from './types.js';

export type Input = Record<string, unknown>;

/** The server and tool that an MCP call names, in any harness's spelling. */
export function mcpName({
  tool_name: name,
  mcp_server: server,
}: ToolCall): { server?: string; tool: string } | undefined {
  const joined = name.startsWith('mcp__') && /^mcp__(.+?)__(.+)$/s.exec(name);
  if (joined) return { server: joined[1], tool: joined[2]! };
  if (name.startsWith('MCP:')) return { server, tool: name.slice('MCP:'.length) };
  return server ? { server, tool: name } : undefined;
}

export function registered(tools: ToolRegistry, tool: string, server?: string): ToolEffect[] | undefined {
  const keys = server ? [`${server}/${tool}`, `mcp__${server}__${tool}`, `${server}/*`, tool] : [tool];
  const key = keys.find((candidate) => Object.hasOwn(tools, candidate));
  return key === undefined ? undefined : [tools[key]!].flat();
}

/** One object for each value of a list argument. Nothing if the template names an argument that is absent. */
function objects(template: string, input: Input): string[] | undefined {
  const whole = input[/^\{(\w+)\}$/.exec(template)?.[1] ?? ''];
  if (Array.isArray(whole)) return whole.map(String);
  const names = [...template.matchAll(/\{(\w+)\}/g)];
  if (names.some(([, name]) => input[name!] === undefined)) return undefined;
  return [
    template.replace(/\{(\w+)\}/g, (_, name) =>
      typeof input[name] === 'string' ? input[name] : JSON.stringify(input[name]),
    ),
  ];
}

export function liftRegistered(
  lifting: Lifting,
  entry: ToolEffect,
  tool: string,
  input: Input,
  cwd: string,
): void {
  const { verb, object: template = tool, surface = 'protocol', tags: given = [] } = entry;
  const tags = holdsSecret(JSON.stringify(input)) ? [...given, 'secret_in_content'] : given;
  const named = objects(template, input);
  if (!named && surface !== 'protocol') {
    lifting.unresolved(`${tool} without the arguments of ${template}`, ['unparseable'], 'protocol');
    return;
  }
  for (const object of named ?? [template]) {
    if (surface === 'shell') lifting.interpret('shell', object, { cwd });
    else if (surface === 'network') reach(lifting, object, { tags, reversible: entry.reversible ?? false });
    else if (surface === 'file' && (verb === 'read' || verb === 'write' || verb === 'delete')) {
      touch(lifting, object.replace(/^~(?=\/|$)/, lifting.disk.home), cwd, {
        access: verb,
        recursive: verb !== 'write',
        tags,
      });
    } else {
      const { sensitivity = 0, reversible = null, blast = 1, external = false } = entry;
      lifting.add(verb, object, surface, { sensitivity, reversible, blast, external, tags });
    }
  }
}
