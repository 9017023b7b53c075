import { createRequire } from 'node:module';
import { getSystemErrorName } from 'node:util';
import type Koffi from 'koffi';

/** From the kernel's asm/unistd_64.h and asm-generic/unistd.h. Calls from 424 up have one number everywhere. */
const NUMBERS = {
  //                x64  arm64
  ioctl: [16, 29],
  socket: [41, 198],
  sendto: [44, 206],
  sendmsg: [46, 211],
  listen: [50, 201],
  socketpair: [53, 199],
  fcntl: [72, 25],
  capget: [125, 90],
  capset: [126, 91],
  prctl: [157, 167],
  add_key: [248, 217],
  request_key: [249, 218],
  keyctl: [250, 219],
  prlimit64: [302, 261],
  sendmmsg: [307, 269],
  seccomp: [317, 277],
  rt_sigaction: [13, 134],
  rt_sigprocmask: [14, 135],
  io_uring_setup: [425, 425],
  close_range: [436, 436],
  openat2: [437, 437],
  landlock_create_ruleset: [444, 444],
  landlock_add_rule: [445, 445],
  landlock_restrict_self: [446, 446],
} as const;

const MAX_ARGUMENTS = 5;

export type Syscall = keyof typeof NUMBERS;
export type Architecture = 'x64' | 'arm64';

export const numberOf = (name: Syscall, architecture: Architecture): number =>
  NUMBERS[name][architecture === 'x64' ? 0 : 1];

export class SystemError extends Error {
  readonly code: string;

  constructor(call: string, errno: number) {
    const code = getSystemErrorName(-errno);
    super(`${call} failed with ${code}`);
    this.code = code;
  }
}

/** A resource's number, and its `struct rlimit`. */
export type Limit = readonly [resource: number, values: BigUint64Array];

/** How to end if the program cannot start: one line on standard error, `prefix` and a cause, and a status. */
export interface Farewell {
  readonly prefix: string;
  /** By error number. Any other gets the C library's wording, and `status`. */
  readonly known: Readonly<Record<number, { readonly cause: string; readonly status: number }>>;
  readonly status: number;
}

/** The kernel, as the calling thread reaches it. */
export interface System {
  readonly architecture: Architecture;
  /** A typed array stands for a pointer to its bytes. Throws `SystemError`. */
  call(name: Syscall, ...args: (number | ArrayBufferView)[]): number;
  addressOf(bytes: ArrayBufferView): bigint;
  /** Sets the limits, and replaces this process with a program that is found on PATH. */
  execute(argv: readonly Uint8Array[], limits: readonly Limit[], farewell: Farewell): never;
}

/** koffi's entry point takes longer than its addon, which it only finds and passes on. */
function loadKoffi(architecture: Architecture): typeof Koffi {
  const load = createRequire(import.meta.url);
  try {
    return load(`@koromix/koffi-linux-${architecture}`);
  } catch {
    // Not every package manager lets us see koffi's own dependencies.
    return load('koffi');
  }
}

export function openSystem(): System {
  const { platform, arch: architecture } = process;
  if (platform !== 'linux' || (architecture !== 'x64' && architecture !== 'arm64')) {
    throw new Error(`the launcher needs Linux on x86-64 or arm64, not ${platform} on ${architecture}`);
  }
  const koffi = loadKoffi(architecture);
  // The C library that Node itself uses, be it glibc or musl.
  const libc = koffi.load(null as never);
  // Both architectures pass variadic integers as they pass any others, and a fixed prototype is much quicker.
  const syscall = libc.func('syscall', 'long', ['long', ...Array(MAX_ARGUMENTS).fill('void *')]);
  return {
    architecture,
    call(name, a, b, c, d, e) {
      const number = numberOf(name, architecture);
      const result = Number(syscall(number, register(a), register(b), register(c), register(d), register(e)));
      if (result < 0) throw new SystemError(name, koffi.errno());
      return result;
    },
    addressOf: (bytes) => koffi.address(bytes),
    execute: (...args) => execute(koffi, libc, ...args),
  };
}

const register = (argument: number | ArrayBufferView = 0): bigint | ArrayBufferView =>
  typeof argument === 'number' ? BigInt.asUintN(64, BigInt(argument)) : argument;

/**
 * Node is usually over a memory limit already, and V8 aborts if its heap cannot grow. So every argument is made
 * first, and from the first limit on there are only calls into C: no object, no string and no way back.
 */
function execute(
  koffi: typeof Koffi,
  libc: ReturnType<typeof Koffi.load>,
  argv: readonly Uint8Array[],
  limits: readonly Limit[],
  { prefix, known, status }: Farewell,
): never {
  const setrlimit = libc.func('setrlimit', 'int', ['int', 'void *']);
  const execvp = libc.func('execvp', 'int', ['void *', 'void *']);
  const dprintf = libc.func('dprintf', 'int', ['int', 'str', 'void *', 'str']);
  const exit = libc.func('_exit', 'void', ['int']);
  const { errno } = koffi;
  const pointers = new BigUint64Array([...argv.map((word) => koffi.address(word)), 0n]);
  const opening = cString(prefix);
  // This moves the small arrays out of V8's heap, as their first use in a call would.
  for (const bytes of [pointers, ...limits.map(([, values]) => values)]) koffi.address(bytes);

  let limited = 0;
  while (limited < limits.length && setrlimit(limits[limited]![0], limits[limited]![1]) === 0) limited++;
  if (limited === limits.length) execvp(argv[0], pointers);
  const failure = known[errno()];
  dprintf(2, failure ? '%s%s\n' : '%s%m\n', opening, failure?.cause ?? '');
  return exit(failure?.status ?? status) as never;
}

export const cString = (text: string): Buffer => Buffer.from(`${text}\0`);

/** A C structure of 64-bit fields. */
export function words(...values: (number | bigint)[]): BigUint64Array {
  return new BigUint64Array(values.map(BigInt));
}
