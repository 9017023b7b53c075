import { isObject } from '../../vm/json.js';
import { type Dialect, type HookEvent, members, type Payload, REFUSED } from './dialect.js';
import { shellLine } from './quote.js';

const DECISIONS = { pass: 'allow', grant: 'allow', ask: 'require_approval', deny: 'block' };
const STATUSES = { pass: 0, grant: 0, ask: 3, deny: REFUSED };
const FILE_TOOLS = new Map<unknown, string>([
  ['read', 'Read'],
  ['write', 'Write'],
  ['delete', 'Delete'],
]);

const TRUSTS: unknown[] = ['trusted', 'untrusted', 'unverified'];

/** Events that carry text rather than an act. Only OGR's own policies have rules for them. */
const TEXTS: unknown[] = ['user_input', 'model_output'];

/** OpenGuardrails 0.1: a GuardEvent in, a Verdict out. */
export const ogr: Dialect = {
  read(event, program) {
    const { kind, payload, guard_id, ogr_version = '0.1' } = event;
    if (ogr_version !== '0.1')
      throw new Error(`ogr_version must be "0.1", not ${JSON.stringify(ogr_version)}`);
    if (typeof kind !== 'string' || !isObject(payload))
      throw new Error('a GuardEvent needs a kind and a payload');
    const provenance = event.provenance ?? [];
    if (!Array.isArray(provenance)) throw new Error('provenance must be a list');
    if (!provenance.every((source) => TRUSTS.includes(members(source).trust)))
      throw new Error(`the trust of each source must be one of ${TRUSTS.join(', ')}`);
    const trusting = (trust: string) => provenance.map(members).filter((source) => source.trust === trust);
    const isJudged = TEXTS.includes(kind)
      ? program?.info.policies.some(({ format }) => format === 'ogr')
      : kind !== 'tool_result';
    return {
      call: {
        ...toolOf(kind, payload),
        guard_id,
        tool_use_id: guard_id,
        session_id: event.session_id || guard_id,
        agent_type: members(event.subject).agent_type,
        untrusted: trusting('untrusted').length > 0,
        event: {
          kind,
          event_id: event.event_id,
          env_keys: strings(payload.env_keys, 'env_keys'),
          unverified: trusting('unverified').length > 0,
          taint_tags: trusting('untrusted').flatMap(({ taint_tags }) => strings(taint_tags, 'taint_tags')),
          context_refs: strings(event.context_refs, 'context_refs'),
        },
      },
      result: isJudged ? undefined : { output: payload },
    };
  },

  canAsk: () => true,

  reply: ({ kind, message, notice, ruling: { categories } }, event) => ({
    body: { ...verdict(event, DECISIONS[kind], [message, notice].filter(Boolean)), categories },
    status: STATUSES[kind],
  }),

  acknowledge: (event) => verdict(event, 'allow', []),
};

function strings(given: unknown, name: string): string[] {
  const list = given ?? [];
  if (Array.isArray(list) && list.every((item) => typeof item === 'string')) return list;
  throw new Error(`${name} must be a list of strings`);
}

function verdict({ event_id, guard_id }: Payload, decision: string, reasons: unknown[]): object {
  const id = (value: unknown): string => (typeof value === 'string' && value) || 'unknown';
  return {
    ogr_version: '0.1',
    event_id: id(event_id),
    guard_id: id(guard_id),
    provider: 'policyvm',
    decision,
    reasons,
  };
}

function toolOf(kind: string, payload: Payload): HookEvent['call'] {
  const { name, argv, cwd, host, port, op, path } = payload;
  if (kind === 'tool_call') return { tool_name: name, tool_input: payload.arguments };
  if (kind === 'tool_result') return { tool_name: name || kind };
  if (kind === 'exec') return { tool_name: 'Bash', tool_input: { command: commandOf(argv) }, cwd };
  if (kind === 'network') return { tool_name: 'WebFetch', tool_input: { url: urlOf(host, port) } };
  if (kind === 'file' && FILE_TOOLS.has(op))
    return { tool_name: FILE_TOOLS.get(op), tool_input: { file_path: path } };
  return { tool_name: kind, tool_input: payload };
}

/** The URL must lead to this host and no other. */
function urlOf(host: unknown, port: unknown): string {
  if (typeof host !== 'string' || !/^[^\s/\\?#@]+$/.test(host) || !/^\d*$/.test(String(port ?? '')))
    throw new Error('a network event needs a bare host, and a number for any port');
  const authority = host.includes(':') && !host.startsWith('[') ? `[${host}]` : host;
  return `https://${authority}${port ? `:${port}` : ''}`;
}

/** Sandboxes report a shell line as `bash -c LINE`. Rules on the line must see it without added quotes. */
function commandOf(argv: unknown): string {
  if (!Array.isArray(argv) || argv.length === 0 || !argv.every((word) => typeof word === 'string')) {
    throw new Error('an exec event needs argv, a list of strings');
  }
  const isShellLine = argv.length === 3 && /^(?:ba)?sh$/.test(argv[0]!) && argv[1] === '-c';
  return isShellLine ? argv[2]! : shellLine(argv);
}
