import { nfc } from '../../vm/primitives/text.js';
import type { Verdict } from '../../vm/program.js';
import { contentMatches, firstMatch } from '../hushspec/lower-shared.js';
import { ARGS_SIZE, CONTENT, IS_LIFTED, RELATIVE, TARGET } from '../ir/action.js';
import {
  all,
  any,
  type Condition,
  compare,
  FALSE,
  isTrue,
  matches,
  measure,
  not,
  ratio,
  TRUE,
} from '../ir/expressions.js';
import { type Arm, type Code, first, ruling, when } from '../ir/statements.js';
import { oncePer } from '../once-per.js';
import {
  ANY,
  ahead,
  anyOf,
  behind,
  choice,
  exactly,
  orEdge,
  type Pattern,
  repeat,
  sequence,
} from '../patterns/pattern.js';
import { parseRegex } from '../patterns/regex.js';
import { hostWildcard } from '../patterns/wildcards.js';
import {
  addsLine,
  inAnyHome,
  pathPattern,
  rustRegex,
  toolPattern,
  WORD_BREAKS,
  withoutSign,
  wordRegex,
} from './patterns.js';
import type { Guards, Profile, Secret } from './schema.js';
import { SEVERITIES } from './schema-guards.js';

/** Gives a guard's ruling. `field` completes the rule's path; without one, the ruling names no rule. */
export type Rule = (decision: Verdict, field: string | undefined, reason: string) => Code;

export function rulingsAt(block: string, path = `guards.${block}`): Rule {
  return (decision, field, reason) => ruling(block, decision, field && `${path}.${field}`, reason);
}

/** The guard's targets are absolute, so a relative glob is also tried from the workspace root. */
export const pathMatches = oncePer((globs: readonly string[]): Condition => {
  const relative = globs.filter((glob) => !/^[/*]/.test(glob));
  return any([
    matches(TARGET, 'path', globs.map(pathPattern)),
    isTrue(matches(RELATIVE, 'path', relative.map(pathPattern))),
  ]);
});

const inAnyHomes = oncePer((globs: readonly string[]): string[] => globs.map(inAnyHome));

export function forbiddenPath({ patterns, exceptions }: Guards['forbidden_path'], rule: Rule): Code {
  return first(
    [
      [pathMatches(exceptions), rule('allow', 'exceptions', 'the path is an exception')],
      [pathMatches(inAnyHomes(patterns)), rule('deny', 'patterns', 'the path is forbidden')],
    ],
    rule('allow', undefined, 'the path is not forbidden'),
  );
}

export function pathAllowlist(guard: Required<Guards>['path_allowlist'], rule: Rule, type: string): Code {
  const writing = type === 'patch_apply' && guard.patch_allow.length > 0 ? 'patch_allow' : 'file_write_allow';
  const list = type === 'file_read' ? 'file_access_allow' : writing;
  return when(
    pathMatches(guard[list]),
    rule('allow', list, 'the path is in the allowlist'),
    rule('deny', list, 'the path is not in the allowlist'),
  );
}

export const blocks = ({ severity }: Secret, { severity_threshold }: Guards['secret_leak']): boolean =>
  SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(severity_threshold);

export function secretLeak(guard: Guards['secret_leak'], rule: Rule): Code {
  const gravestFirst = guard.patterns.toSorted(
    (left, right) => SEVERITIES.indexOf(right.severity) - SEVERITIES.indexOf(left.severity),
  );
  return when(
    pathMatches(guard.skip_paths),
    rule('allow', 'skip_paths', 'the path is not scanned for secrets'),
    firstMatch(
      contentMatches,
      gravestFirst.map((secret) => [
        rustRegex(secret.pattern),
        rule(
          blocks(secret, guard) ? 'deny' : 'warn',
          `patterns.${secret.name}`,
          `the text holds a secret (${secret.name})`,
        ),
      ]),
      rule('allow', undefined, 'the text holds no secret'),
    ),
  );
}

export function patchIntegrity(guard: Guards['patch_integrity'], rule: Rule): Code {
  const additions = measure(CONTENT, 'additions');
  const deletions = measure(CONTENT, 'deletions');
  const imbalanced = any([
    all([compare(additions, '>', 0), compare(deletions, '<=', 0)]),
    compare(ratio(additions, deletions), '>', guard.max_imbalance_ratio),
  ]);
  return firstMatch(
    addsLine,
    guard.forbidden_patterns.map((source, at) => [
      choice(withoutSign(source).map(rustRegex)),
      rule('deny', `forbidden_patterns[${at}]`, 'the patch adds a forbidden line'),
    ]),
    first(
      [
        [
          compare(additions, '>', guard.max_additions),
          rule('deny', 'max_additions', 'the patch adds too many lines'),
        ],
        [
          compare(deletions, '>', guard.max_deletions),
          rule('deny', 'max_deletions', 'the patch deletes too many lines'),
        ],
        [
          guard.require_balance ? imbalanced : FALSE,
          rule('deny', 'max_imbalance_ratio', 'the patch adds far more than it deletes'),
        ],
      ],
      rule('allow', undefined, 'the patch is within its limits'),
    ),
  );
}

export function shellCommand(
  guard: Guards['shell_command'],
  rule: Rule,
  paths: Guards['forbidden_path'],
): Code {
  const passes = rule('allow', undefined, 'the command is not forbidden');
  const words = when(
    namesForbiddenPath(paths),
    rule('deny', 'enforce_forbidden_paths', 'the command names a forbidden path'),
    passes,
  );
  return firstMatch(
    (patterns) => matches(TARGET, 'text', patterns),
    guard.forbidden_patterns.map((source, at) => [
      rustRegex(source),
      rule('deny', `forbidden_patterns[${at}]`, 'the command is forbidden'),
    ]),
    // The guard asks about the files that a line really uses, which is better than guessing from its words.
    when(guard.enforce_forbidden_paths && paths.enabled ? IS_LIFTED : TRUE, passes, words),
  );
}

/** An exception excuses only its own word, so a line with both is let through only if they are one word. */
function namesForbiddenPath({ patterns, exceptions }: Guards['forbidden_path']): Condition {
  const wordOf = (glob: string): Pattern =>
    sequence([
      behind(orEdge(anyOf(WORD_BREAKS))),
      parseRegex(wordRegex(glob)),
      ahead(orEdge(anyOf(`${WORD_BREAKS}:`))),
    ]);
  const [forbidden, excepted] = [patterns.map(wordOf), exceptions.map(wordOf)];
  const holds = (words: Pattern[]): Condition => matches(TARGET, 'text', words);
  if (excepted.length === 0) return holds(forbidden);
  const apart = (left: Pattern[], right: Pattern[]): Pattern =>
    sequence([choice(left), repeat(ANY, 1), choice(right)]);
  return any([
    all([holds(forbidden), not(holds(excepted))]),
    holds([apart(forbidden, excepted), apart(excepted, forbidden)]),
  ]);
}

export function egressAllowlist(
  { allow, block, default_action }: Guards['egress_allowlist'],
  rule: Rule,
): Code {
  const among = (hosts: string[]): Condition => matches(TARGET, 'host', hosts.map(hostWildcard));
  return first(
    [
      [among(block), rule('deny', 'block', 'the host is blocked')],
      [among(allow), rule('allow', 'allow', 'the host is allowed')],
    ],
    rule(default_action === 'block' ? 'deny' : 'allow', 'default_action', 'the host is in no list'),
  );
}

/** A profile's allowlist takes wildcards, and comes before its confirmations. A guard's does neither. */
export function toolAccess(guard: NonNullable<Profile['mcp']>, rule: Rule, inProfile = false): Code {
  const { allow, max_args_size: limit, default_action } = guard;
  const among = (patterns: Pattern[]): Condition => matches(TARGET, 'nfc', patterns);
  const confirm: Arm = [
    among(guard.require_confirmation.map(toolPattern)),
    rule('warn', 'require_confirmation', 'the tool needs confirmation'),
  ];
  const refuse: Arm =
    allow.length > 0
      ? [
          not(among(allow.map((name) => (inProfile ? toolPattern(name) : exactly(nfc(name)))))),
          rule('deny', 'allow', 'the tool is not in the allowlist'),
        ]
      : [default_action === 'block' ? TRUE : FALSE, rule('deny', 'default_action', 'the tool is in no list')];
  return first(
    [
      [
        limit === undefined ? FALSE : compare(measure(ARGS_SIZE), '>', limit),
        rule('deny', 'max_args_size', "the tool's arguments are too large"),
      ],
      [among(guard.block.map(toolPattern)), rule('deny', 'block', 'the tool is blocked')],
      ...(inProfile ? [refuse, confirm] : [confirm, refuse]),
    ],
    allow.length > 0
      ? rule('allow', 'allow', 'the tool is allowed')
      : rule('allow', undefined, 'the tool is in no list'),
  );
}
