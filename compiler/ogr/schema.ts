import * as v from 'valibot';
import { dictionary, integer, mapping, parsedBy, uniqueBy } from '../documents/schema.js';
import { bracedGlobs } from '../patterns/braced-globs.js';
import { PYTHON_SYNTAX } from '../patterns/python-dialect.js';
import { parseRegex } from '../patterns/regex.js';
import { hostWildcard, wildcard } from '../patterns/wildcards.js';

const filled = v.pipe(v.string(), v.minLength(1));
const markers = v.optional(v.array(filled), []);
const hosts = v.optional(bracedGlobs(hostWildcard), []);
const paths = v.array(v.pipe(parsedBy(wildcard), v.minLength(1)));
const score = v.pipe(v.number(), v.minValue(0), v.maxValue(1));

/** One of `choices`. Other words that OGR knows are refused with the reason. */
function oneOf<const Choices extends string[]>(choices: Choices, refused: string[], why: string) {
  return v.pipe(
    v.string(),
    v.check(
      (word) => !refused.includes(word),
      ({ input }) => `cannot be \`${input}\` here: ${why}`,
    ),
    v.picklist(choices),
  );
}

const decision = oneOf(
  ['allow', 'require_approval', 'block'],
  ['modify', 'redact'],
  'a call is never rewritten, so use `require_approval` or `block`',
);

const commandRule = mapping({
  id: filled,
  regex: parsedBy((source) => parseRegex(source, PYTHON_SYNTAX)),
  category: v.pipe(
    v.string(),
    v.regex(
      /^(safety|security|x)\.[a-z0-9_.]+$/,
      'must be in lower case, below `security.`, `safety.` or `x.`',
    ),
  ),
  domain: v.optional(v.picklist(['security', 'safety']), 'security'),
  decision: v.optional(decision, 'block'),
  score: v.optional(score, 1),
  why: v.string(),
});

const compositionRule = mapping({
  strategy: v.optional(
    oneOf(['deny-wins', 'quorum', 'first-available'], ['weighted'], 'the detectors have no weights'),
    'deny-wins',
  ),
  quorum: v.optional(mapping({ count: v.optional(integer(1), 2), min_score: v.optional(score, 0) }), {}),
  on_all_failed: v.optional(decision, 'allow'),
  providers: v.optional(v.never('`providers` cannot be enforced: no outside detector is called')),
  timeout_ms: v.optional(integer(0)),
  on_timeout: v.optional(v.string()),
  short_circuit: v.optional(v.boolean()),
});

export const ogrSchema = mapping({
  $extends: v.optional(v.string()),
  version: v.optional(v.string()),
  composition: v.optional(dictionary(compositionRule), {}),
  config_rules: v.optional(
    mapping({
      command_rules: v.optional(uniqueBy('id', commandRule), []),
      secret_env_markers: markers,
      secret_read_markers: markers,
      egress_allowlist: hosts,
    }),
    {},
  ),
  content_rules: v.optional(
    mapping({
      redact_secrets: v.optional(v.boolean(), true),
      injection_from_untrusted: v.optional(decision, 'block'),
      injection_from_unverified: v.optional(decision, 'require_approval'),
    }),
  ),
  sandbox: v.optional(
    mapping({
      workspace_write: v.optional(paths, ['.', '/tmp']),
      deny_read: v.optional(paths, []),
      deny_write: v.optional(paths, []),
      egress_allowlist: hosts,
      deny_egress: hosts,
      resource_limits: v.optional(
        mapping({
          cpus: v.optional(v.pipe(v.number(), v.gtValue(0))),
          memory_mb: v.optional(integer(1)),
          pids: v.optional(integer(1)),
        }),
        {},
      ),
    }),
  ),
});

export type Ogr = Omit<v.InferOutput<typeof ogrSchema>, '$extends'>;
export type OgrDecision = v.InferOutput<typeof decision>;
