import type { Program } from '../vm/program.js';
import { batched } from './batch.js';
import { sessionIdOf } from './call.js';
import { callReceipt } from './evidence/call.js';
import { openLog } from './evidence/log.js';
import type { Provenance } from './evidence/receipt.js';
import type { Receipt } from './evidence/schemas.js';
import { scrub } from './evidence/scrub.js';
import type { Call, Judged, Ruling } from './types.js';

export interface AuditOptions {
  /** A hash-linked log, to which each decision is written before it is answered. */
  log?: string;
  /** An Ed25519 private key in PEM, to sign the log's entries with. */
  logKey?: string;
  /** Is given each decision's receipt, with secrets redacted. */
  onReceipt?: (receipt: Receipt) => void;
}

export interface Entry {
  program?: Program;
  provenance?: Provenance;
  call?: Call;
  ruling: Pick<Ruling, 'evaluated' | 'matched_rule' | 'reason' | 'enforcement' | 'incident'>;
  judged?: readonly Judged[];
  now: number;
}

export interface Audit {
  /** Rejects if the decision could not be recorded. */
  write(entry: Entry): Promise<void>;
  close(): void;
}

/** Gives nothing if nobody wants receipts, so that none are built. */
export function openAudit({ log: file, logKey, onReceipt }: AuditOptions): Audit | undefined {
  if (!file && !onReceipt) return undefined;
  const log = file ? openLog(file, { key: logKey }) : undefined;
  const record = log ? batched(log.appendAll) : scrub;
  return {
    async write(entry) {
      const recorded = await record(receiptOf(entry));
      onReceipt?.(recorded);
    },
    close: () => log?.close(),
  };
}

export function receiptOf({ program, provenance, call, ruling, judged = [], now }: Entry): Receipt {
  const { evaluated: decision, matched_rule, reason, enforcement } = ruling;
  return callReceipt(
    program,
    {
      tool: call?.tool_name ?? 'unreadable',
      cwd: call?.cwd,
      guardId: call?.guard_id,
      judged,
      decision: { decision, matched_rule, reason },
    },
    {
      id: ruling.incident,
      time: new Date(now),
      actor: { agent_id: call?.agent_type, session_id: call && sessionIdOf(call) },
      // Receipts know no mode but these two.
      mode: enforcement.mode === 'enforce' ? 'enforce' : 'monitor',
      outcome: enforcement.outcome,
      provenance,
    },
  );
}
