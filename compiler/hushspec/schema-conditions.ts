import * as v from 'valibot';
import { offsetsOf } from '../../vm/primitives/clock.js';
import { dictionary, integer, mapping } from '../documents/schema.js';

export const DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const MAX_NESTING = 8;

const SHORT_IANA_NAMES = /^(UTC|UCT|GMT|[EMH]ST|[CEMW]ET|PRC|RO[CK])$/;

/** `Intl` also takes names in any case, and ICU's own such as `PST`, which other implementations would not. */
function isPortableZone(name: string): boolean {
  if (!offsetsOf(name)) return false;
  if (/^[+-]/.test(name) || SHORT_IANA_NAMES.test(name)) return true;
  const { timeZone } = new Intl.DateTimeFormat('en-US', { timeZone: name }).resolvedOptions();
  return (
    name.length !== 3 &&
    /^[A-Z]/.test(name) &&
    (timeZone === name || timeZone.toLowerCase() !== name.toLowerCase())
  );
}

const identifier = v.pipe(
  v.string(),
  v.regex(
    /^[a-z][a-z0-9_]*(\.[a-z][a-z0-9_]*)*$/,
    'must be lower-case words joined by dots, such as audit.reads',
  ),
);
const time = v.pipe(v.string(), v.regex(/^([01]\d|2[0-3]):[0-5]\d$/, 'must be a time from 00:00 to 23:59'));
const zone = v.pipe(
  v.string(),
  v.check(isPortableZone, 'must be an IANA time zone, or an offset such as +05:30'),
);
const day = v.pipe(
  v.string(),
  v.check((name) => DAYS.includes(name.toLowerCase()), `must be one of ${DAYS.join(', ')}`),
);

const timeWindow = mapping({
  start: time,
  end: time,
  timezone: v.optional(zone, 'UTC'),
  days: v.optional(v.array(day)),
});
const rate = mapping({ counter: identifier, threshold: integer(0), comparison: v.picklist(['gte', 'lt']) });

export type TimeWindow = v.InferOutput<typeof timeWindow>;

export interface When {
  time_window?: TimeWindow | undefined;
  context?: Record<string, unknown> | undefined;
  all_of?: When[] | undefined;
  any_of?: When[] | undefined;
  not?: When | undefined;
  capability?: string | undefined;
  rate?: v.InferOutput<typeof rate> | undefined;
}

const nested = v.lazy(() => condition);

const condition: v.GenericSchema<unknown, When> = mapping({
  time_window: v.optional(timeWindow),
  context: v.optional(dictionary(v.unknown())),
  all_of: v.optional(v.array(nested)),
  any_of: v.optional(v.array(nested)),
  not: v.optional(nested),
  capability: v.optional(identifier),
  rate: v.optional(rate),
});

function nesting({ all_of = [], any_of = [], not }: When): number {
  return [...all_of, ...any_of, ...(not ? [not] : [])].reduce(
    (deepest, part) => Math.max(deepest, 1 + nesting(part)),
    0,
  );
}

/** A block's `when`. */
export const gate = v.pipe(
  condition,
  v.check((when) => nesting(when) <= MAX_NESTING, `nests conditions more than ${MAX_NESTING} deep`),
);
