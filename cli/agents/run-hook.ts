import { readFileSync, readSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { receiptOf } from '../../guard/audit.js';
import { checkedCall } from '../../guard/call.js';
import { attempt } from '../../guard/errors.js';
import { openLog } from '../../guard/evidence/log.js';
import { receiptId } from '../../guard/evidence/receipt.js';
import type { UnverifiedPolicy } from '../../guard/evidence/trust.js';
import { POLICY_UNVERIFIED } from '../../guard/evidence/vocabulary.js';
import { createGuard } from '../../guard/guard.js';
import { type Response, refusal, respond } from '../../guard/harnesses/answer.js';
import { type Dialect, type Payload, REFUSED } from '../../guard/harnesses/dialect.js';
import { dialectOf } from '../../guard/harnesses/index.js';
import { failure } from '../../guard/ruling.js';
import { stateFiles } from '../../guard/state.js';
import type { Guard, Mode } from '../../guard/types.js';
import { isObject } from '../../vm/json.js';
import { MAX_REQUEST_BYTES } from '../../vm/limits.js';
import { whenReady, writeLine } from '../descriptors.js';
import { expectHash, openPolicy } from '../open-policy.js';
import { printableLines } from '../terminal.js';
import { DEFAULT_POLICY, HOOK_FLAGS } from './hook-flags.js';
import { judgeOf } from './judge.js';
import { ownFiles } from './own-files.js';
import { readSources, type Sources, staleNotice } from './sources.js';
import { sharedStore } from './store.js';

const CHUNK_BYTES = 65_536;

type Flags = ReturnType<typeof parse>['values'];

/** Answers the event on standard input, and exits. Most harnesses let a call run if its hook fails, so none may. */
export async function runHook(args: string[]): Promise<void> {
  let flags: Flags = {};
  let dialect: Dialect | undefined;
  let payload: Payload = {};
  let logKey: string | undefined;

  function refuse(error: unknown): void {
    // The class itself is in another bundle, which is loaded only to check signatures.
    const signature = (error as Partial<UnverifiedPolicy> | undefined)?.signature;
    const ruling = { ...failure(error, receiptId()), ...(signature && { matched_rule: POLICY_UNVERIFIED }) };
    const call = attempt(() => checkedCall(dialect?.read(payload).call));
    const entry = { call, ruling, provenance: { signature }, now: Date.now() };
    attempt(() => openLog(stateFiles().log, { key: logKey }).append(receiptOf(entry)));
    finish(refusal(ruling, dialect, payload, flags));
  }

  process.exitCode = REFUSED;
  process.on('uncaughtException', refuse);
  try {
    const { values, positionals } = parse(args);
    flags = values;
    if (flags['state-dir']) process.env.POLICY_STATE_DIR = flags['state-dir'];
    const harness = positionals.join(' ');
    dialect = dialectOf(harness);
    logKey = flags['log-key'] && readFileSync(flags['log-key'], 'utf8');
    payload = readEvent();
    dialect = dialectOf(harness, payload);
    const sources = flags.sources === undefined ? undefined : readSources(flags.sources);
    const guard = await openGuard(flags, sources, logKey, payload);
    const { grant, minimal } = flags;
    const notice = sources && staleNotice(sources);
    finish(
      await respond(guard, dialect, payload, { grant, minimal, notice, ask: !flags['terminal-approval'] }),
    );
  } catch (error) {
    refuse(error);
  }
}

function parse(args: string[]) {
  return parseArgs({ args, options: HOOK_FLAGS, allowPositionals: true });
}

async function openGuard(
  flags: Flags,
  sources: Sources | undefined,
  logKey: string | undefined,
  { transcript_path }: Payload,
): Promise<Guard> {
  const names = flags.policy ?? DEFAULT_POLICY;
  const { program, provenance, policyHash, attestedHash, files } = await openPolicy(names, flags);
  expectHash(attestedHash, flags.expect);
  const launched = process.env.POLICY_HASH;
  if (flags['expect-launcher'] && launched !== policyHash) {
    throw new Error(
      `the agent must run under \`policy run\` with ${policyHash}, not with ${launched || 'no policy'}`,
    );
  }
  const protect = ownFiles(
    [...names, ...(sources?.names ?? [])],
    [...files, ...Object.keys(sources?.files ?? {})],
  );
  for (const file of [flags['log-key'], flags.keyring, sources?.settings]) if (file) protect.push(file);
  return createGuard({
    program,
    name: JSON.stringify(flags),
    provenance: sources?.provenance ?? provenance,
    store: sharedStore(),
    log: stateFiles().log,
    logKey,
    protect,
    mode: flags.mode as Mode,
    judge: judgeOf((name) => flags[name], transcript_path),
  });
}

function readEvent(): Payload {
  const chunks: Buffer[] = [];
  for (let length = 0; chunks.at(-1)?.length !== 0; length += chunks.at(-1)!.length) {
    if (length > MAX_REQUEST_BYTES) throw new Error('the event is larger than the limit of 16 MiB');
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    chunks.push(
      chunk.subarray(
        0,
        whenReady(() => readSync(0, chunk)),
      ),
    );
  }
  const bytes = Buffer.concat(chunks);
  let event: unknown;
  try {
    event = JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    // The parser's own message would quote the event, which may hold a secret.
    throw new Error(
      bytes.length === 0 ? 'there is no event on standard input' : 'the event is not JSON in UTF-8',
    );
  }
  if (!isObject(event)) throw new Error('the event is not a JSON object');
  return event;
}

function finish({ body, diagnostic, status }: Response): void {
  try {
    if (diagnostic) writeLine(2, printableLines(diagnostic));
    if (body) writeLine(1, JSON.stringify(body));
  } catch {
    process.exit(REFUSED);
  }
  process.exit(status);
}
