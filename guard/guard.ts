import { type Advice, adviceOn } from './advice.js';
import type { Case, Policy } from './assess.js';
import { openAudit } from './audit.js';
import { checkedCall, sessionIdOf } from './call.js';
import { receiptId } from './evidence/receipt.js';
import { preparer } from './prepare.js';
import { afterResult } from './result.js';
import { failure, rulingOf } from './ruling.js';
import { memoryStore } from './sessions/memory.js';
import { DEFAULT_REASON, setPanic } from './sessions/panic.js';
import { settingsOf, unreadBy } from './settings.js';
import { type Answer, type Step, step } from './step.js';
import { type Call, type CheckOptions, type Guard, type GuardOptions, MODES } from './types.js';

/** Puts a program in front of an agent's tool calls. */
export function createGuard(options: GuardOptions): Guard {
  const { store = memoryStore(), now = Date.now, judge } = options;
  let policy = policyOf(options);
  const audit = openAudit(options);
  const sentinels = new Set<string>();
  const prepare = preparer(options, sentinels);

  function commit(subject: Case, answer: Answer): Promise<Step> {
    return store.update(sessionIdOf(subject.call), (session, panic) => step(subject, session, panic, answer));
  }

  async function following({ rewrite, opinion }: Advice, subject: Case): Promise<Case> {
    const original = { ...subject, opinion, simpleRm: rewrite !== undefined };
    if (!rewrite) return original;
    const rewritten = await prepare(
      { ...subject.call, tool_input: rewrite.tool_input },
      subject,
      subject.incident,
    );
    // Only the guard's own moves may write to the quarantine, so self-protection looks at what the agent sent.
    return { ...rewritten, opinion, objection: subject.objection, replaces: { original, rewrite } };
  }

  async function decide(
    sent: Case,
    { confirm = options.confirm, rewrite = false, final }: CheckOptions,
  ): Promise<[Case, Step]> {
    // An approval from the terminal is for a call that comes again, and a rewrite is never the same twice.
    const mayRewrite = rewrite && confirm !== 'terminal';
    const advice = judge || mayRewrite ? await adviceOn(sent, store, judge, mayRewrite) : undefined;
    const subject = advice ? await following(advice, sent) : sent;
    if (confirm === 'terminal') return [subject, await commit(subject, confirm)];
    const asks = typeof confirm === 'function';
    const first = await commit(subject, asks || final ? 'pending' : 'harness');
    if (!asks || first.decision !== 'warn') return [subject, first];
    const answer = (await confirm(rulingOf(subject, first), subject.call)) === true ? 'agreed' : 'refused';
    // While the person thought, the policy, the files or the session may have changed. Its cost is counted.
    const fresh = await prepare({ ...sent.call, cost_usd: undefined }, policy, sent.incident);
    const again = advice ? await following(advice, fresh) : fresh;
    return [again, await commit(again, answer)];
  }

  return {
    store,
    get program() {
      return policy.program;
    },

    async check(input, given = {}) {
      const incident = receiptId();
      let call: Call | undefined;
      try {
        call = checkedCall(input);
        const [subject, taken] = await decide(await prepare(call, policy, incident), given);
        const ruling = rulingOf(subject, taken);
        if (audit) await audit.write({ ...subject, ruling, judged: taken.assessment.judged });
        return ruling;
      } catch (error) {
        const ruling = failure(error, incident);
        await audit?.write({ ...policy, call, ruling, now: now() }).catch(() => {});
        return ruling;
      }
    },

    async record(call, output) {
      checkedCall(call);
      const { answered } = await store.update(sessionIdOf(call), afterResult(call, output, now()));
      if (!answered) return;
      const ruling = {
        evaluated: 'warn',
        matched_rule: answered.matched_rule,
        reason: `a person agreed to incident ${answered.incident}`,
        enforcement: { mode: 'enforce', outcome: 'confirmed' },
        incident: receiptId(),
      } as const;
      await audit?.write({ ...policy, call, ruling, now: now() });
    },

    swap(program, provenance) {
      policy = policyOf({ ...options, program, provenance });
    },

    panic: ({ session_id, reason } = {}) => setPanic(store, session_id, reason || DEFAULT_REASON),

    resume({ session_id } = {}) {
      if (session_id === undefined) sentinels.clear();
      return setPanic(store, session_id);
    },

    async close() {
      audit?.close();
      await store.close();
    },
  };
}

function policyOf({ program, provenance, mode, log, onReceipt, judge }: GuardOptions): Policy {
  if (typeof program?.decide !== 'function')
    throw new TypeError('a guard needs a program, as `load` returns it');
  if (mode && !MODES.includes(mode)) throw new TypeError(`the mode must be one of ${MODES.join(', ')}`);
  if (mode && mode !== 'enforce' && !log && !onReceipt) {
    throw new TypeError(
      `${mode} mode stops nothing, so it needs \`log\` or \`onReceipt\` to record what it sees`,
    );
  }
  if (judge && !('ask' in judge || 'url' in judge)) throw new TypeError('a judge needs `ask` or `url`');
  if (judge && !program.info.policies.some(({ settings }) => settings?.pack === 'runtime'))
    throw new TypeError('a judge is heard only by a runtime pack, such as builtin:coding-agent');
  const settings = settingsOf(program);
  const unread = log || onReceipt ? undefined : unreadBy(program);
  return { program, provenance, settings: { ...settings, mode: mode ?? settings.mode, unread } };
}
