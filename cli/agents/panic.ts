import { findSentinel, sentinelPlaces } from '../../guard/sentinel.js';
import { DEFAULT_REASON, setPanic } from '../../guard/sessions/panic.js';
import { type Definition, examples } from '../command.js';
import { printable } from '../terminal.js';
import { sharedStore } from './store.js';

const panic: Definition = (command) => {
  command
    .argument('[session]', 'the one session to stop; without it, all sessions, present and future')
    .option('--reason <text>', 'what to tell the agent and the log', DEFAULT_REASON)
    .option('--off', 'let the session, or all sessions, go on')
    .addHelpText('after', examples("policy panic --reason 'leaked token'", 'policy panic --off'))
    .action(async (id: string | undefined, { reason, off }: { reason: string; off?: boolean }) => {
      // An unset shell variable must not seem to have stopped anything.
      if (id === '') throw new Error('the session id is empty; leave it out to mean every session');
      const store = sharedStore();
      const known = id === undefined || (await store.list()).sessions.has(id);
      await setPanic(store, id, off ? undefined : reason);
      const who = id === undefined ? 'Every session' : `Session ${printable(id)}`;
      if (!known)
        console.error(`warning: no session ${printable(id)} has made a call; \`policy session\` lists them`);
      if (!off)
        return console.log(`${who} is stopped at its next call. To go on, run this command with --off.`);

      const { sessions, panic } = await store.list();
      const stopped = [...sessions]
        .filter(([, session]) => session.panic !== undefined)
        .map(([name]) => printable(name));
      const sentinel = findSentinel(sentinelPlaces(process.cwd()), new Set());
      console.log('The panic is over.');
      if (sentinel)
        console.log(`Calls in this folder are still stopped, until you remove ${printable(sentinel)}`);
      if (panic !== undefined) console.log('All sessions are still stopped, until `policy panic --off`.');
      else if (stopped.length > 0) console.log(`Still stopped, each by its own panic: ${stopped.join(', ')}`);
    });
};

export default panic;
