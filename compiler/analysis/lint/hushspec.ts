import type { JsonObject } from '../../../vm/json.js';
import { nfc } from '../../../vm/primitives/text.js';
import { Kind } from '../../../vm/request.js';
import { lowerWhen } from '../../hushspec/lower-conditions.js';
import { contentMatches } from '../../hushspec/lower-shared.js';
import type { HushSpec } from '../../hushspec/schema.js';
import type { Posture } from '../../hushspec/schema-extensions.js';
import { optionalField, TARGET } from '../../ir/action.js';
import { type Condition, matches } from '../../ir/expressions.js';
import { pathGlob } from '../../patterns/glob.js';
import { matchesHost } from '../../patterns/host.js';
import { exactly } from '../../patterns/pattern.js';
import { parseRegex } from '../../patterns/regex.js';
import type { Prover } from '../prover.js';
import { formulaOf } from './conditions.js';
import { accessLists, forbiddenLists, PATCH, pathAllowlist, READ, SHELL, WRITE } from './families.js';
import type { Check, Flaw } from './finding.js';
import { type Entry, entriesOf, type List, listChecks, literally } from './lists.js';

const glob = (text: string): Condition => matches(TARGET, 'path', [pathGlob(text)]);
const host = (text: string): Condition => matchesHost(TARGET, [text]);
const tool = (text: string): Condition => matches(TARGET, 'nfc', [exactly(nfc(text))]);
const inContent = (text: string): Condition => contentMatches([parseRegex(text)]);

const ACCESS = { egress: [{ type: 'egress' }, host], tool_access: [{ type: 'tool_call' }, tool] } as const;

type Access = Partial<Record<'allow' | 'block' | 'require_confirmation', string[]>>;

export function hushspecChecks(policy: HushSpec, prover: Prover): Check[] {
  const enabled = Object.entries(policy.rules ?? {}).filter(([, block]) => block?.enabled);
  const posture = policy.extensions?.posture as Posture | undefined;
  const gates = enabled.flatMap(([name, block]): Check[] => {
    const run = (): Flaw | undefined =>
      prover.isPossible(formulaOf(lowerWhen(block!.when!, posture), prover))
        ? undefined
        : {
            kind: 'never_fires',
            message: 'it is never true, so the block applies only where it cannot be evaluated',
          };
    return block?.when ? [{ rule: `rules.${name}.when`, run }] : [];
  });
  return [...gates, ...listChecks(listsOf({ ...policy, rules: Object.fromEntries(enabled) }), prover)];
}

/** A block with a `when` overrules no other block, since it may be inert. */
function listsOf({ rules = {}, extensions }: HushSpec): List[] {
  const {
    forbidden_paths: forbidden,
    path_allowlist: allowed,
    secret_patterns: secrets,
    browser_automation: browser,
  } = rules;
  const patterns = entriesOf('rules.forbidden_paths.patterns', forbidden?.patterns, glob);
  const exceptions = entriesOf('rules.forbidden_paths.exceptions', forbidden?.exceptions, glob);
  const inOrder = (entries: Entry[], action: JsonObject): List => ({ entries, action, order: 'first' });
  const domains = (list: 'allowed_domains' | 'blocked_domains'): Entry[] =>
    entriesOf(`rules.browser_automation.${list}`, browser?.[list], (text) =>
      matchesHost(optionalField(['url'], Kind.string), [text]),
    );
  return [
    ...forbiddenLists(patterns, exceptions),
    ...Object.entries({ read: READ, write: WRITE, patch: PATCH }).map(([list, action]) =>
      pathAllowlist(
        entriesOf(`rules.path_allowlist.${list}`, allowed?.[list as 'read'], glob),
        action,
        forbidden?.when ? [] : patterns,
        exceptions,
      ),
    ),
    ...(['egress', 'tool_access'] as const).flatMap((name) => {
      const [action, matcher] = ACCESS[name];
      const listsAt = (path: string, lists: Access = {}) => ({
        allow: entriesOf(`${path}.${name}.allow`, lists.allow, matcher),
        block: entriesOf(`${path}.${name}.block`, lists.block, matcher),
        confirm: entriesOf(`${path}.${name}.require_confirmation`, lists.require_confirmation, matcher),
      });
      const base = listsAt('rules', rules[name]);
      const overlays = (extensions?.origins?.profiles ?? []).flatMap((profile) => {
        const fromThere = { ...action, origin: (profile.match ?? {}) as JsonObject };
        return accessLists(
          fromThere,
          listsAt(`extensions.origins.profiles.${profile.id}`, profile[name]),
          base,
        );
      });
      return [...accessLists(action, base), ...overlays];
    }),
    inOrder(
      ['critical', 'error', 'warn']
        .flatMap((level) => secrets?.patterns.filter(({ severity }) => severity === level) ?? [])
        .map(({ name, pattern }) => ({
          rule: `rules.secret_patterns.patterns.${name}`,
          text: pattern,
          matches: inContent(pattern),
        })),
      WRITE,
    ),
    {
      entries: entriesOf('rules.secret_patterns.skip_paths', secrets?.skip_paths, glob),
      action: WRITE,
      order: 'any',
      meant: literally,
    },
    inOrder(
      entriesOf(
        'rules.patch_integrity.forbidden_patterns',
        rules.patch_integrity?.forbidden_patterns,
        inContent,
      ),
      PATCH,
    ),
    inOrder(
      entriesOf('rules.shell_commands.forbidden_patterns', rules.shell_commands?.forbidden_patterns, (text) =>
        matches(TARGET, 'text', [parseRegex(text)]),
      ),
      SHELL,
    ),
    ...accessLists(
      { type: 'browser_action', target: browser?.allowed_verbs[0] ?? 'navigate' },
      { allow: domains('allowed_domains'), block: domains('blocked_domains') },
    ),
  ];
}
