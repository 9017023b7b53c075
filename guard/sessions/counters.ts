import type { Action } from '../actions.js';
import type { Counts, Session } from './session.js';

const COUNTER_OF: Record<Action['type'], string> = {
  tool_call: 'tool_calls',
  shell_command: 'shell_commands',
  file_read: 'file_reads',
  file_write: 'file_writes',
  patch_apply: 'patches',
  egress: 'egress_calls',
};
const NAMES = Object.values(COUNTER_OF).map((name) => [name, `${name}_per_minute`] as const);

/** What a call adds: one call, at most one shell line, and each file and destination. */
export function countsOf(actions: readonly Action[]): Counts {
  const counts: Record<string, number> = { tool_calls: 1 };
  for (const { type, effect } of actions) {
    if (type === 'shell_command') counts.shell_commands = 1;
    else if (effect && type !== 'tool_call') counts[COUNTER_OF[type]] = (counts[COUNTER_OF[type]] ?? 0) + 1;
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
  const recent = lastMinute(session, now);
  const latest = recent.length - 1;
  // Parallel hooks read their clocks before they queue, so time may seem to step back.
  if (latest < 0 || recent[latest]![0] < second) recent.push([second, counts]);
  else recent[latest] = [recent[latest]![0], sum(recent[latest]![1], counts)];
  return { counters: sum(session.counters, counts), recent };
}

function lastMinute({ recent }: Session, now: number): Session['recent'][number][] {
  return recent.filter(([second]) => second > now / 1000 - 61);
}

function sum(left: Counts, right: Counts): Counts {
  const total = { ...left };
  for (const name in right) total[name] = (total[name] ?? 0) + right[name]!;
  return total;
}
