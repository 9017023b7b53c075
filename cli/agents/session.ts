import { afterSignals, afterTimeouts } from '../../guard/sessions/posture.js';
import { NEW_SESSION, type Session } from '../../guard/sessions/session.js';
import { settingsOf } from '../../guard/settings.js';
import { type Definition, examples, repeated } from '../command.js';
import { openPolicy } from '../open-policy.js';
import { paint, printable } from '../terminal.js';
import { sharedStore } from './store.js';

const SENSITIVITIES = ['public', 'internal', 'confidential', 'restricted'];

const session: Definition = (command) => {
  command.addHelpText(
    'after',
    examples(
      'policy session',
      'policy session reset 4f1c9a',
      'policy session signal 4f1c9a user_approval -p policy.yaml',
    ),
  );
  command
    .command('show', { isDefault: true })
    .alias('list')
    .description('Show one session, or all, the latest first')
    .argument('[session]')
    .option('--json', 'print one JSON object a session')
    .action(show);
  command
    .command('reset')
    .description("Forget a session's budgets, counters, posture and taint; a panic stays")
    .argument('[session]')
    .option('--all', 'reset every session')
    .action(reset);
  command
    .command('signal')
    .description('Take the posture transition that a trigger names')
    .argument('<session>')
    .argument('<trigger>', 'such as user_approval')
    .requiredOption('-p, --policy <policy>', "the session's policy (repeatable)", repeated)
    .action(signal);
};

async function find(id: string | undefined): Promise<{ found: [string, Session][]; panic?: string }> {
  const { sessions, panic } = await sharedStore().list();
  if (id !== undefined && !sessions.has(id))
    throw new Error(`there is no session ${id}; \`policy session\` lists them`);
  const found = [...sessions].filter(([name]) => id === undefined || name === id);
  return { found: found.sort(([, left], [, right]) => right.updated_at - left.updated_at), panic };
}

async function show(id: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const { found, panic } = await find(id);
  if (!json && panic !== undefined)
    console.log(paint('red', `All sessions are stopped: ${printable(panic)}`));
  if (!json && found.length === 0) console.log('No session has made a call.');
  for (const [session_id, { recent, notice, ...state }] of found) {
    console.log(
      json
        ? JSON.stringify({ session_id, ...state, panic: state.panic ?? panic })
        : described(session_id, state),
    );
  }
}

function described(id: string, session: Omit<Session, 'recent'>): string {
  const { calls, denies, spent, cost_usd, max_sensitivity, untrusted, posture, panic, counters, updated_at } =
    session;
  const rows = {
    'last call': updated_at > 0 && new Date(updated_at).toISOString(),
    calls: `${calls} counted, ${denies} denied`,
    'risk spent': String(spent),
    cost: cost_usd > 0 && `$${cost_usd} (${session.cost_reported ? 'reported' : 'estimated'})`,
    taint: `${SENSITIVITIES[max_sensitivity]} data${untrusted ? ', untrusted input' : ''}`,
    counters: Object.entries(counters)
      .map((pair) => pair.join(' '))
      .join(', '),
    posture: posture?.state,
    stopped: panic,
  };
  const lines = Object.entries(rows).flatMap(([name, text]) =>
    text ? `  ${name.padEnd(11)}${printable(text)}` : [],
  );
  return [paint('bold', printable(id)), ...lines].join('\n');
}

async function reset(id: string | undefined, { all = false }: { all?: boolean }): Promise<void> {
  if (all === (id !== undefined)) throw new Error('name one session, or give --all');
  const store = sharedStore();
  for (const [name] of (await find(id)).found) {
    await store.update(name, ({ panic }) => ({ session: { ...NEW_SESSION, panic } }));
    console.log(`Reset ${printable(name)}`);
  }
}

async function signal(id: string, trigger: string, { policy }: { policy: string[] }): Promise<void> {
  await find(id);
  const { program } = await openPolicy(policy);
  const { posture } = settingsOf(program);
  if (!posture) throw new Error('the policy has no posture');
  const now = Date.now();
  const { from, session } = await sharedStore().update(id, (stored) => {
    const current = afterTimeouts(stored, posture, now);
    return { from: current.posture!.state, session: afterSignals(current, [trigger], program, now) };
  });
  if (session.posture!.state === from)
    throw new Error(`the policy has no transition from ${from} on ${trigger}`);
  console.log(printable(`Session ${id} went from ${from} to ${session.posture!.state}`));
}

export default session;
