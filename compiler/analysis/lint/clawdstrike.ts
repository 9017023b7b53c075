import { nfc } from '../../../vm/primitives/text.js';
import { pathMatches } from '../../clawdstrike/lower-guards.js';
import { addsLine, inAnyHome, rustRegex, toolPattern, withoutSign } from '../../clawdstrike/patterns.js';
import type { Clawdstrike, Guards } from '../../clawdstrike/schema.js';
import { SEVERITIES } from '../../clawdstrike/schema-guards.js';
import { contentMatches } from '../../hushspec/lower-shared.js';
import { TARGET } from '../../ir/action.js';
import { type Condition, matches } from '../../ir/expressions.js';
import { exactly } from '../../patterns/pattern.js';
import { hostWildcard } from '../../patterns/wildcards.js';
import type { Prover } from '../prover.js';
import { accessLists, forbiddenLists, PATCH, pathAllowlist, READ, SHELL, WRITE } from './families.js';
import type { Check } from './finding.js';
import { type Entry, entriesOf, listChecks } from './lists.js';

const glob = (text: string): Condition => pathMatches([text]);
const host = (text: string): Condition => matches(TARGET, 'host', [hostWildcard(text)]);
const tools = (text: string): Condition => matches(TARGET, 'nfc', [toolPattern(text)]);
const oneTool = (text: string): Condition => matches(TARGET, 'nfc', [exactly(nfc(text))]);
const command = (text: string): Condition => matches(TARGET, 'text', [rustRegex(text)]);
const addedLine = (text: string): Condition => addsLine(withoutSign(text).map(rustRegex));

export function clawdstrikeChecks({ guards }: Clawdstrike, prover: Prover): Check[] {
  function entries<Name extends keyof Guards>(
    name: Name,
    list: keyof NonNullable<Guards[Name]> & string,
    matcher: (text: string) => Condition,
  ): Entry[] {
    const guard = guards[name];
    return guard?.enabled
      ? entriesOf(`guards.${name}.${list}`, Reflect.get(guard, list) as string[], matcher)
      : [];
  }
  const patterns = entries('forbidden_path', 'patterns', (text) => glob(inAnyHome(text)));
  const exceptions = entries('forbidden_path', 'exceptions', glob);
  // In a shell line, `~/` stands only for itself.
  const mayShadow = (other: Entry, entry: Entry): boolean =>
    !(guards.shell_command.enabled && guards.shell_command.enforce_forbidden_paths) ||
    !other.text.startsWith('~/') ||
    entry.text.startsWith('~/');
  const secrets = (guards.secret_leak.enabled ? guards.secret_leak.patterns : [])
    .toSorted((left, right) => SEVERITIES.indexOf(right.severity) - SEVERITIES.indexOf(left.severity))
    .map(({ name, pattern }) => ({
      rule: `guards.secret_leak.patterns.${name}`,
      text: pattern,
      matches: contentMatches([rustRegex(pattern)]),
    }));
  return listChecks(
    [
      ...forbiddenLists(patterns, exceptions).map((list) => ({ ...list, mayShadow })),
      pathAllowlist(entries('path_allowlist', 'file_access_allow', glob), READ, patterns, exceptions),
      pathAllowlist(entries('path_allowlist', 'file_write_allow', glob), WRITE, patterns, exceptions),
      pathAllowlist(entries('path_allowlist', 'patch_allow', glob), PATCH, patterns, exceptions),
      ...accessLists(
        { type: 'egress' },
        {
          allow: entries('egress_allowlist', 'allow', host),
          block: entries('egress_allowlist', 'block', host),
        },
      ),
      ...accessLists(
        { type: 'tool_call' },
        {
          allow: entries('mcp_tool', 'allow', oneTool),
          block: entries('mcp_tool', 'block', tools),
          confirm: entries('mcp_tool', 'require_confirmation', tools),
        },
      ),
      { entries: secrets, action: WRITE, order: 'first' },
      { entries: entries('patch_integrity', 'forbidden_patterns', addedLine), action: PATCH, order: 'first' },
      { entries: entries('shell_command', 'forbidden_patterns', command), action: SHELL, order: 'first' },
    ],
    prover,
  );
}
