import { constants } from 'node:os';
import type { Layer } from './landlock.js';
import { type Reach, seccompFilter } from './seccomp.js';
import { type Farewell, type Limit, type System, words } from './system.js';

// The values below are those of the kernel's headers, and are alike on x86-64 and arm64.
const [F_SETFD, F_GETFL, F_SETFL, O_NONBLOCK] = [2, 3, 4, 0o4000];
const CLOSE_RANGE_CLOEXEC = 1 << 2;
const [SIG_DFL, SIG_SETMASK, SIGSET_BYTES] = [0, 2, 8];
const PR_SET_NO_NEW_PRIVS = 38;
const SECCOMP_SET_MODE_FILTER = 1;
const [RLIMIT_NPROC, RLIMIT_AS] = [6, 9];
const CAPABILITY_VERSION_3 = 0x20080522;
/** CHOWN, DAC_OVERRIDE, FOWNER, FSETID, KILL, SETGID, SETUID and NET_BIND_SERVICE: none gets round Landlock. */
const KEPT_CAPABILITIES = 0b100_1111_1011;

export interface Sandbox {
  /** From `createRuleset`, one for each layer. */
  readonly rulesets: readonly number[];
  readonly reach: Reach;
  readonly maxMemoryMb?: number;
  readonly maxPids?: number;
}

/** How much of the network all the layers leave. */
export function reachOf(layers: readonly Layer[]): Reach {
  if (layers.some(({ ports }) => ports.length === 0)) return 'none';
  return layers.every(({ ports }) => ports === 'any') ? 'any' : 'ports';
}

/**
 * Restricts this thread and replaces the process with the command, so that streams, signals and the exit status
 * need no relay. Node's other threads end there. After a throw, the process is fit only to exit.
 */
export function launch(
  system: System,
  sandbox: Sandbox,
  command: readonly Uint8Array[],
  farewell: Farewell,
): never {
  const argv = command.map((word) => Buffer.concat([word, Buffer.of(0)]));
  const filter = seccompFilter(sandbox.reach, system.architecture);
  resetDescriptors(system);
  resetSignals(system);
  system.call('prctl', PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  dropCapabilities(system);
  for (const ruleset of sandbox.rulesets) system.call('landlock_restrict_self', ruleset, 0);
  system.call('seccomp', SECCOMP_SET_MODE_FILTER, 0, words(filter.length / 2, system.addressOf(filter)));
  const limits: Limit[] = [];
  if (sandbox.maxPids !== undefined) limits.push(lowered(system, RLIMIT_NPROC, sandbox.maxPids));
  if (sandbox.maxMemoryMb !== undefined)
    limits.push(lowered(system, RLIMIT_AS, sandbox.maxMemoryMb * 2 ** 20));
  return system.execute(argv, limits, farewell);
}

/** Only the three streams pass. Node has marked them close-on-exec, and made pipes non-blocking. */
function resetDescriptors(system: System): void {
  system.call('close_range', 3, 0xffffffff, CLOSE_RANGE_CLOEXEC);
  for (const stream of [0, 1, 2]) {
    system.call('fcntl', stream, F_SETFD, 0);
    system.call('fcntl', stream, F_SETFL, system.call('fcntl', stream, F_GETFL) & ~O_NONBLOCK);
  }
}

/** Handlers end at exec, but the mask and the two signals that Node ignores would stay. */
function resetSignals(system: System): void {
  for (const signal of [constants.signals.SIGPIPE, constants.signals.SIGXFSZ]) {
    system.call('rt_sigaction', signal, words(SIG_DFL, 0, 0, 0), 0, SIGSET_BYTES);
  }
  system.call('rt_sigprocmask', SIG_SETMASK, words(0), 0, SIGSET_BYTES);
}

/** Otherwise root could load a module, make a disk's device node or raise its limits. `no_new_privs` makes it last. */
function dropCapabilities(system: System): void {
  const header = Uint32Array.of(CAPABILITY_VERSION_3, 0);
  // Effective, permitted and inheritable for capabilities 0 to 31, then the same for the rest.
  const sets = new Uint32Array(6);
  system.call('capget', header, sets);
  system.call(
    'capset',
    header,
    sets.map((set, index) => (index < 3 ? set & KEPT_CAPABILITIES : 0)),
  );
}

function lowered(system: System, resource: number, value: number): Limit {
  const current = words(0, 0);
  system.call('prlimit64', 0, resource, 0, current);
  const cap = BigInt(Math.floor(value));
  return [resource, current.map((limit) => (limit < cap ? limit : cap))];
}
