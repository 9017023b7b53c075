import type { JsonObject } from '../vm/json.js';
import type { Program } from '../vm/program.js';
import type { LiftOptions } from './lift/types.js';
import type { Counts } from './sessions/session.js';
import { MODES, type Mode } from './types.js';

export interface Budget {
  /** Risk, in the units of a pack's weights. */
  per_call?: number;
  session?: number;
  max_calls?: number;
  max_cost_usd?: number;
  /** Charged where the harness reports no cost. */
  cost_per_call_usd?: number;
}

export interface Posture {
  initial: string;
  budgets?: Record<string, Counts>;
  timeouts?: { from: string; to: string; after_seconds: number }[];
}

/** What one policy asks of the guard. */
interface Declared extends Pick<LiftOptions, 'tools' | 'commands'> {
  pack?: 'runtime' | 'review';
  mode?: Mode;
  budget?: Budget;
  envelope?: JsonObject & { allowed_egress?: string[] };
  posture?: Posture;
  origin_budgets?: Record<string, Counts>;
  critical_rules?: string[];
  /** The format's own fields for the guard's findings, by rule. */
  rule_fields?: Record<string, JsonObject>;
}

/** What all the policies of a program ask of the guard. Where they differ, the tightest holds. */
export interface Settings extends Pick<LiftOptions, 'tools' | 'commands'> {
  mode: Mode;
  budget: Required<Budget>;
  envelope: JsonObject;
  isAllowlisted(host: string): boolean;
  posture?: Posture;
  originBudgets(profile: string): Counts[];
  criticalRules: ReadonlySet<string | undefined>;
  ruleFields: ReadonlyMap<string | undefined, JsonObject>;
  /** Members of a request that take time to work out, if neither the program nor a receipt needs them. */
  unread?: Record<'args_size' | 'context' | 'targets', boolean>;
}

const DEFAULT_RISK = { per_call: 7, session: 20 };

export function settingsOf(program: Program): Settings {
  const all = program.info.policies.map(({ settings }) => (settings ?? {}) as Declared);
  const values = (key: keyof Budget): number[] => all.flatMap(({ budget }) => budget?.[key] ?? []);
  const pricesRisk = all.some(({ pack }) => pack === 'runtime');
  const riskLimit = (key: 'per_call' | 'session'): number =>
    pricesRisk && values(key).length === 0 ? DEFAULT_RISK[key] : Math.min(...values(key));
  const envelopes = all.map(({ envelope }) => envelope).filter((envelope) => envelope !== undefined);
  const egressLists = envelopes.flatMap(({ allowed_egress }) =>
    allowed_egress ? [allowed_egress.map(globPieces)] : [],
  );
  return {
    mode: MODES.find((mode) => all.length > 0 && all.every((each) => isWithin(each.mode, mode))) ?? 'enforce',
    budget: {
      per_call: riskLimit('per_call'),
      session: riskLimit('session'),
      max_calls: Math.min(...values('max_calls')),
      max_cost_usd: Math.min(...values('max_cost_usd')),
      cost_per_call_usd: Math.max(0, ...values('cost_per_call_usd')),
    },
    envelope: Object.assign({ allowed_egress: [] }, ...envelopes, {
      use_case_denied: envelopes.some((envelope) => envelope.use_case_denied === true),
    }),
    isAllowlisted: (host) =>
      egressLists.length > 0 &&
      egressLists.every((list) => list.some((pieces) => matchesGlob(pieces, host.toLowerCase()))),
    tools: Object.assign({}, ...all.map(({ tools }) => tools)),
    commands: all.some(({ commands }) => commands)
      ? Object.assign({}, ...all.map(({ commands }) => commands))
      : undefined,
    posture: all.find(({ posture }) => posture)?.posture,
    originBudgets: (profile) => all.map(({ origin_budgets }) => origin_budgets?.[profile] ?? {}),
    ruleFields: new Map(all.flatMap(({ rule_fields }) => Object.entries(rule_fields ?? {}))),
    criticalRules: new Set(all.flatMap(({ critical_rules }) => critical_rules ?? [])),
  };
}

export function unreadBy(program: Program): Settings['unread'] {
  return {
    args_size: !program.reads('args_size'),
    context: !program.reads('context'),
    targets: !['type', 'target', 'relative'].some((member) => program.reads(member)),
  };
}

function isWithin(declared: Mode | undefined, mode: Mode): boolean {
  return declared !== undefined && MODES.slice(0, MODES.indexOf(mode) + 1).includes(declared);
}

function globPieces(glob: string): string[] {
  return glob.toLowerCase().split('*');
}

/** Whether the pieces between a glob's stars make up the text. It never backtracks. */
function matchesGlob(pieces: string[], text: string): boolean {
  if (pieces.length === 1) return text === pieces[0];
  if (!text.startsWith(pieces[0]!)) return false;
  let position = pieces[0]!.length;
  for (const piece of pieces.slice(1, -1)) {
    position = text.indexOf(piece, position);
    if (position < 0) return false;
    position += piece.length;
  }
  return text.slice(position).endsWith(pieces.at(-1)!);
}
