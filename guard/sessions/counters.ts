import type { Action } from '../actions.js';
import type { Counts, Session } from './session.js';

const NAMES = Object.keys(countsOf([])).map((name) => [name, `${name}_per_minute`] as const);

/** What a call adds: one call, at most one shell line, and each file and destination. */
export function countsOf(actions: readonly Action[]): Counts {
  const counts = {
    tool_calls: 1,
    shell_commands: 0,
    file_reads: 0,
    file_writes: 0,
    patches: 0,
    egress_calls: 0,
  };
  for (const { type, effect } of actions) {
    if (type === 'shell_command') counts.shell_commands = 1;
    else if (!effect) continue;
    else if (type === 'file_read') counts.file_reads++;
    else if (type === 'file_write') counts.file_writes++;
    else if (type === 'patch_apply') counts.patches++;
    else if (type === 'egress') counts.egress_calls++;
  }
  return counts;
}

/** The counters that `when.rate` reads, as they stand before a call. */
export function countersOf(session: Session, now: number): Counts {
  const counters: Record<string, number> = { denials: session.denies };
  const recent = lastMinute(session, now);
  for (const [name, perMinute] of NAMES) {
    counters[name] = session.counters[name] ?? 0;
    counters[perMinute] = recent.reduce((total, [, counts]) => total + (counts[name] ?? 0), 0);
  }
  return counters;
}

export function counted(session: Session, counts: Counts, now: number): Pick<Session, 'counters' | 'recent'> {
  const second = Math.floor(now / 1000);
  const counters = sum(session.counters, counts);
  const recent = lastMinute(session, now);
  const latest = recent.at(-1);
  if (!latest) return { counters, recent: [[second, counts]] };
  // Parallel hooks read their clocks before they queue, so time may seem to step back.
  if (latest[0] < second) recent.push([second, counts]);
  else recent[recent.length - 1] = [latest[0], sum(latest[1], counts)];
  return { counters, recent };
}

function lastMinute({ recent }: Session, now: number): Session['recent'][number][] {
  return recent.filter(([second]) => second > now / 1000 - 61);
}

/** Written out, since a member is several times slower to reach by a name in a variable. */
function sum(left: Counts, right: Counts): Counts {
  return {
    tool_calls: (left.tool_calls ?? 0) + (right.tool_calls ?? 0),
    shell_commands: (left.shell_commands ?? 0) + (right.shell_commands ?? 0),
    file_reads: (left.file_reads ?? 0) + (right.file_reads ?? 0),
    file_writes: (left.file_writes ?? 0) + (right.file_writes ?? 0),
    patches: (left.patches ?? 0) + (right.patches ?? 0),
    egress_calls: (left.egress_calls ?? 0) + (right.egress_calls ?? 0),
  };
}
