import { isString } from '../json.js';

const MINUTE = 60_000;
export const MINUTES_PER_DAY = 24 * 60;
export const MINUTES_PER_WEEK = 7 * MINUTES_PER_DAY;

const TIMESTAMP = /^(\d{4}-\d\d-(\d\d)T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.\d+)?(?:Z|([+-]\d\d:\d\d))?$/;
const FIXED_OFFSET = /^([+-])([01]\d|2[0-3])(?::([0-5]\d))?$/;

/** Milliseconds east of UTC, or NaN. */
function fixedOffset(text: string): number {
  const [, sign, hours, minutes = 0] = FIXED_OFFSET.exec(text) ?? [];
  return (sign === '-' ? -MINUTE : MINUTE) * (Number(hours) * 60 + Number(minutes));
}

/** An RFC 3339 time in milliseconds, or NaN. One without an offset is in UTC. */
function instantOf(timestamp: string): number {
  const [, local, day, offset = '+00'] = TIMESTAMP.exec(timestamp) ?? [];
  const time = new Date(`${local}Z`);
  // `Date` would read 30 February as a day in March.
  return time.getUTCDate() === Number(day) ? time.getTime() - fixedOffset(offset) : Number.NaN;
}

/** A formatter holds some 30 KB, so all clocks share one for each zone that the host knows, in whatever case. */
const formats = new Map<string, Intl.DateTimeFormat>();

/** Gives a zone's offset at an instant; `undefined` unless it is a fixed offset or a name that the host knows. */
export function offsetsOf(zone: string): ((instant: number) => number) | undefined {
  const fixed = zone === 'UTC' ? 0 : fixedOffset(zone);
  if (!Number.isNaN(fixed)) return () => fixed;
  if (!/^[a-z][\w/+-]*$/i.test(zone)) return undefined;
  try {
    const key = zone.toLowerCase();
    const format =
      formats.get(key) ?? new Intl.DateTimeFormat('en-US', { timeZone: zone, timeZoneName: 'longOffset' });
    formats.set(key, format);
    return (instant) => fixedOffset(/GMT([+-]\d\d:\d\d)/.exec(format.format(instant))?.[1] ?? '+00');
  } catch {
    return undefined;
  }
}

/** Gives the minute of the week in `zone`, from 0 at the start of Monday; NaN if the time or zone is unknown. */
export function weekClock(zone: string): (timestamp: unknown) => number {
  let offsetAt: ReturnType<typeof offsetsOf>;
  // Asking the host for an offset takes longer than a whole decision, and requests come in order of time.
  let lastMinute = Number.NaN;
  let lastOffset = Number.NaN;
  return (timestamp) => {
    const minute = isString(timestamp) ? Math.floor(instantOf(timestamp) / MINUTE) : Number.NaN;
    if (minute !== lastMinute && !Number.isNaN(minute)) {
      offsetAt ??= offsetsOf(zone) ?? (() => Number.NaN);
      lastOffset = offsetAt(minute * MINUTE) / MINUTE;
      lastMinute = minute;
    }
    // 1970 began on a Thursday.
    const sinceMonday = minute + lastOffset + 3 * MINUTES_PER_DAY;
    return ((sinceMonday % MINUTES_PER_WEEK) + MINUTES_PER_WEEK) % MINUTES_PER_WEEK;
  };
}
