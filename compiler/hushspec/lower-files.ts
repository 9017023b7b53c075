import { CONTENT, TARGET } from '../ir/action.js';
import {
  all,
  any,
  type Condition,
  compare,
  FALSE,
  matches,
  measure,
  type Quantity,
  ratio,
} from '../ir/expressions.js';
import { type Code, first, when } from '../ir/statements.js';
import { oncePer } from '../once-per.js';
import { pathGlob } from '../patterns/glob.js';
import { parseRegex } from '../patterns/regex.js';
import { contentMatches, firstMatch, rulingsOf } from './lower-shared.js';
import type { Block } from './schema.js';

// These blocks are lowered for each type of action that they apply to.
const pathMatches = oncePer(
  (globs: readonly string[]): Condition => matches(TARGET, 'path', globs.map(pathGlob)),
);
const regexOf = oncePer(({ pattern }: { pattern: string }) => parseRegex(pattern));

export function forbiddenPaths({ patterns, exceptions }: Block<'forbidden_paths'>): Code {
  const rule = rulingsOf('forbidden_paths');
  return first(
    [
      [pathMatches(exceptions), rule('allow', '.exceptions', 'path matched an explicit exception')],
      [pathMatches(patterns), rule('deny', '.patterns', 'path matched a forbidden pattern')],
    ],
    rule('allow', undefined, 'path did not match any forbidden pattern'),
  );
}

export function pathAllowlist({ read, write, patch }: Block<'path_allowlist'>, type: string): Code {
  const rule = rulingsOf('path_allowlist');
  const allowed = type === 'file_read' ? read : type === 'patch_apply' && patch.length > 0 ? patch : write;
  return when(
    pathMatches(allowed),
    rule('allow', '', 'path matched allowlist'),
    rule('deny', '', 'path did not match allowlist'),
  );
}

const SEVERITIES = ['critical', 'error', 'warn'];

export function secretPatterns({ patterns, skip_paths }: Block<'secret_patterns'>, hasPath: boolean): Code {
  const rule = rulingsOf('secret_patterns');
  const gravestFirst = patterns.toSorted(
    (left, right) => SEVERITIES.indexOf(left.severity) - SEVERITIES.indexOf(right.severity),
  );
  return when(
    hasPath ? pathMatches(skip_paths) : FALSE,
    rule('allow', '.skip_paths', 'path is excluded from secret scanning'),
    firstMatch(
      contentMatches,
      gravestFirst.map((secret) => [
        regexOf(secret),
        rule(
          secret.severity === 'warn' ? 'warn' : 'deny',
          `.patterns.${secret.name}`,
          `content matched secret pattern '${secret.name}'`,
        ),
      ]),
      rule('allow', undefined, 'content did not match any secret pattern'),
    ),
  );
}

export function patchIntegrity(block: Block<'patch_integrity'>): Code {
  const rule = rulingsOf('patch_integrity');
  const additions = measure(CONTENT, 'additions');
  const deletions = measure(CONTENT, 'deletions');
  const eitherWay = (test: (larger: Quantity, smaller: Quantity) => Condition): Condition =>
    block.require_balance ? any([test(additions, deletions), test(deletions, additions)]) : FALSE;
  const sizes = first(
    [
      [
        compare(additions, '>', block.max_additions),
        rule('deny', '.max_additions', 'patch additions exceeded max_additions'),
      ],
      [
        compare(deletions, '>', block.max_deletions),
        rule('deny', '.max_deletions', 'patch deletions exceeded max_deletions'),
      ],
      [
        eitherWay((larger, smaller) => all([compare(larger, '>', 0), compare(smaller, '<=', 0)])),
        rule(
          'deny',
          '.max_imbalance_ratio',
          'patch has changes on only one side; the imbalance ratio is infinite',
        ),
      ],
      [
        eitherWay((larger, smaller) => compare(ratio(larger, smaller), '>', block.max_imbalance_ratio)),
        rule('deny', '.max_imbalance_ratio', 'patch exceeded max imbalance ratio'),
      ],
    ],
    rule('allow', undefined, 'patch passed integrity checks'),
  );
  return firstMatch(
    contentMatches,
    block.forbidden_patterns.map((pattern, index) => [
      parseRegex(pattern),
      rule('deny', `.forbidden_patterns[${index}]`, 'patch content matched a forbidden pattern'),
    ]),
    sizes,
  );
}

export function shellCommands({ forbidden_patterns }: Block<'shell_commands'>): Code {
  const rule = rulingsOf('shell_commands');
  return firstMatch(
    (patterns) => matches(TARGET, 'text', patterns),
    forbidden_patterns.map((pattern, index) => [
      parseRegex(pattern),
      rule('deny', `.forbidden_patterns[${index}]`, 'shell command matched a forbidden pattern'),
    ]),
    rule('allow', undefined, 'command did not match any forbidden pattern'),
  );
}
