import * as v from 'valibot';
import { integer, mapping } from '../documents/schema.js';
import { bracedGlobs } from '../patterns/braced-globs.js';
import { type Purpose, pathPattern } from './paths.js';
import { CATEGORIES } from './secrets.js';

const paths = (purpose: Purpose) =>
  v.optional(
    bracedGlobs((glob) => pathPattern(glob, purpose)),
    [],
  );
const entries = v.optional(v.array(v.pipe(v.string(), v.regex(/\S/, 'must not be blank'))), []);

const files = v.optional(
  mapping({
    read_allowlist: paths('allow'),
    read_denylist: paths('deny'),
    write_allowlist: paths('allow'),
    write_denylist: paths('deny'),
  }),
);

const commands = v.optional(
  mapping({ allowlist: entries, denylist: entries, block_network_access: v.optional(v.boolean(), false) }),
);

/** Makes a short way to write a value into the long one. */
const orShort = <Schema extends v.GenericSchema>(short: unknown, long: unknown, schema: Schema) =>
  v.pipe(
    v.unknown(),
    v.transform((value) => (value === short ? long : value)),
    schema,
  );

const categories = v.pipe(
  orShort('all', ['all'], v.array(v.picklist([...CATEGORIES, 'all']))),
  v.transform((names) => CATEGORIES.filter((name) => names.includes(name) || names.includes('all'))),
);

const secrets = v.optional(
  orShort(
    true,
    {},
    mapping({
      enabled: v.optional(v.boolean(), true),
      action: v.optional(v.picklist(['block', 'warn']), 'block'),
      categories: v.optional(
        categories,
        CATEGORIES.filter((name) => name !== 'github_token'),
      ),
    }),
  ),
);

export const tealTigerSchema = mapping({
  mode: v.optional(
    v.pipe(v.string(), v.toUpperCase(), v.picklist(['ENFORCE', 'MONITOR', 'OBSERVE'])),
    'ENFORCE',
  ),
  file_policy: files,
  files,
  command_policy: commands,
  commands,
  secret_scan: secrets,
  secrets,
  budget: v.optional(
    mapping({
      per_session_usd: v.optional(v.pipe(v.number(), v.minValue(0))),
      max_iterations: v.optional(integer(0), 0),
    }),
    {},
  ),
});

export const ALIASES = { files: 'file_policy', commands: 'command_policy', secrets: 'secret_scan' } as const;

export type TealTiger = Omit<v.InferOutput<typeof tealTigerSchema>, keyof typeof ALIASES>;
export type Section<Name extends keyof TealTiger> = NonNullable<TealTiger[Name]>;
