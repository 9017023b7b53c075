import { closeSync, constants } from 'node:fs';
import { cString, type System, SystemError, words } from './system.js';

/** The version of Landlock that first has each feature. */
export const ABI = { refer: 2, truncate: 3, tcp: 4, ioctl: 5, scope: 6, unix: 9, udp: 10 } as const;

// The values below are those of linux/landlock.h, linux/openat2.h and asm-generic/fcntl.h.
const EXECUTE = 1 << 0;
const WRITE_FILE = 1 << 1;
const READ_FILE = 1 << 2;
const READ_DIR = 1 << 3;
/** From REMOVE_DIR to MAKE_SYM. */
const REMOVE_AND_MAKE = 0x1ff0;
const REFER = 1 << 13;
const TRUNCATE = 1 << 14;
const IOCTL_DEV = 1 << 15;
const RESOLVE_UNIX = 1 << 16;

const BIND_TCP = 1 << 0;
const CONNECT_TCP = 1 << 1;
const BIND_UDP = 1 << 2;
const CONNECT_SEND_UDP = 1 << 3;
const SCOPE_SOCKETS_AND_SIGNALS = 0b11;

const CREATE_RULESET_VERSION = 1;
const RULE_PATH_BENEATH = 1;
const RULE_NET_PORT = 2;

const AT_FDCWD = -100;
const O_PATH_CLOEXEC = 0o10000000 | 0o2000000;
const RESOLVE_NO_SYMLINKS = 4;

const DNS_PORT = 53;

const RIGHTS = {
  read: READ_FILE | READ_DIR,
  exec: EXECUTE,
  write: WRITE_FILE | REMOVE_AND_MAKE | REFER | TRUNCATE | IOCTL_DEV | RESOLVE_UNIX,
};
const FILE_RIGHTS = EXECUTE | WRITE_FILE | READ_FILE | TRUNCATE | IOCTL_DEV | RESOLVE_UNIX;

/** What one policy allows. A process under several layers may do only what all of them allow. */
export interface Layer {
  /** No path may hold a symbolic link. One that is missing is granted nothing. */
  readonly grants: readonly { readonly access: keyof typeof RIGHTS; readonly trees: readonly string[] }[];
  /** The TCP ports that may be connected to. With none, there is no network at all. */
  readonly ports: readonly number[] | 'any';
}

export function landlockAbi(system: System): number {
  try {
    return system.call('landlock_create_ruleset', 0, 0, CREATE_RULESET_VERSION);
  } catch (error) {
    throw new Error(
      `Landlock is missing, switched off or filtered out (${(error as Error).message}): ` +
        'it needs Linux 5.13 or later, with `landlock` in the lsm= boot option',
    );
  }
}

/** Builds a layer's ruleset, which restricts nothing yet, and returns its descriptor. */
export function createRuleset(system: System, abi: number, { grants, ports }: Layer): number {
  const since = (version: number, bits: number): number => (abi >= version ? bits : 0);
  const files =
    EXECUTE |
    WRITE_FILE |
    READ_FILE |
    READ_DIR |
    REMOVE_AND_MAKE |
    since(ABI.refer, REFER) |
    since(ABI.truncate, TRUNCATE) |
    since(ABI.ioctl, IOCTL_DEV) |
    since(ABI.unix, RESOLVE_UNIX);
  const network =
    ports === 'any'
      ? 0
      : since(ABI.tcp, BIND_TCP | CONNECT_TCP) | since(ABI.udp, BIND_UDP | CONNECT_SEND_UDP);
  // An older kernel accepts the longer structure, since the fields that it does not know are zero.
  const handled = words(files, network, since(ABI.scope, SCOPE_SOCKETS_AND_SIGNALS));
  const ruleset = system.call('landlock_create_ruleset', handled, handled.byteLength, 0);

  const rights = new Map<string, number>();
  for (const { access, trees } of grants) {
    for (const path of trees) rights.set(path, (rights.get(path) ?? 0) | (RIGHTS[access] & files));
  }
  grantPaths(system, ruleset, rights);
  const grantPort = (right: number, port: number): void => {
    if (right & network) system.call('landlock_add_rule', ruleset, RULE_NET_PORT, words(right, port), 0);
  };
  if (ports !== 'any' && ports.length > 0) {
    for (const port of ports) grantPort(CONNECT_TCP, port);
    // A port is of little use unless names resolve. Port 0 stands for one that the kernel picks.
    grantPort(CONNECT_SEND_UDP, DNS_PORT);
    grantPort(BIND_UDP, 0);
  }
  return ruleset;
}

function grantPaths(system: System, ruleset: number, rights: ReadonlyMap<string, number>): void {
  const asFolder = words(O_PATH_CLOEXEC | constants.O_DIRECTORY, 0, RESOLVE_NO_SYMLINKS);
  const asFile = words(O_PATH_CLOEXEC, 0, RESOLVE_NO_SYMLINKS);
  const rule = words(0, 0);
  for (const [path, granted] of rights) {
    const folder = openWithoutLinks(system, path, asFolder);
    const descriptor = folder ?? openWithoutLinks(system, path, asFile);
    if (descriptor === undefined) continue;
    rule[0] = BigInt(folder === undefined ? granted & FILE_RIGHTS : granted);
    // The descriptor is a 32-bit field, which on a little-endian machine is the low half of this word.
    rule[1] = BigInt(descriptor);
    system.call('landlock_add_rule', ruleset, RULE_PATH_BENEATH, rule, 0);
    closeSync(descriptor);
  }
}

/** Refusing links here leaves no moment at which a path that was checked could become one. */
function openWithoutLinks(system: System, path: string, how: BigUint64Array): number | undefined {
  try {
    return system.call('openat2', AT_FDCWD, cString(path), how, how.byteLength);
  } catch (error) {
    if (error instanceof SystemError && ['ENOENT', 'ENOTDIR', 'EACCES'].includes(error.code))
      return undefined;
    throw new Error(`cannot open ${path}: ${(error as Error).message}`);
  }
}
