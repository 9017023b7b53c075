import texts from './builtins.json' with { type: 'json' };
import type { Source } from './documents/problems.js';
import { suggest } from './documents/suggest.js';

/** The build fills `builtins.json` from `rulepacks/`. */
const TEXTS = new Map<string, string>(Object.entries(texts));

export const BUILTIN_NAMES: readonly string[] = [...TEXTS.keys()];

/** HushSpec lets these be named with no prefix. */
const RULESETS = ['permissive', 'default', 'strict', 'ai-agent', 'cicd', 'remote-desktop', 'panic'];

export function builtin(name: string): Source {
  const text = TEXTS.get(name);
  if (text !== undefined) return { name: `builtin:${name}`, text };
  const hint = suggest(name, BUILTIN_NAMES) || `: expected one of ${BUILTIN_NAMES.join(', ')}`;
  throw new Error(`there is no built-in \`${name}\`${hint}`);
}

/** The name in `builtin:NAME` or `hushspec:NAME`, or a HushSpec ruleset's bare name. Anything else is a path. */
export function builtinName(reference: string): string | undefined {
  return RULESETS.includes(reference) ? reference : /^(?:builtin|hushspec):(.*)/s.exec(reference)?.[1];
}
