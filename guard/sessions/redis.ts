import { connection } from './redis-connection.js';
import { NEW_SESSION, type Session, type SessionStore } from './session.js';

/** One hash holds everything. A session's field is its id as JSON, so none can be named like the panic's. */
const PANIC = 'panic';

/** Writes a session only if it and the panic are as they were read. Otherwise returns what they are now. */
const COMPARE_AND_SET = `
  local now = redis.call('HMGET', KEYS[1], ARGV[1], '${PANIC}')
  if (now[1] or '') ~= ARGV[2] or (now[2] or '') ~= ARGV[3] then return now end
  redis.call('HSET', KEYS[1], ARGV[1], ARGV[4])
`;

type Stored = [session: string | null, panic: string | null];

export interface RedisOptions {
  /** The name of the hash. Guards that name the same one share their sessions. */
  key?: string;
  /** How long one operation may take, connecting included. */
  waitMs?: number;
}

/** Sessions in Redis or Valkey, which any number of machines share. The client is loaded at the first use. */
export function redisStore(
  url: string,
  { key = 'policyvm', waitMs = 5000 }: RedisOptions = {},
): SessionStore {
  const { run, close } = connection(url, waitMs);
  const inTurn = queues();

  return {
    update(id, change) {
      const field = JSON.stringify(id);
      return run((send) =>
        inTurn(field, async () => {
          let stored = await send<Stored>('HMGET', key, field, PANIC);
          for (;;) {
            const [state, panic] = stored;
            const result = change(
              state ? JSON.parse(state) : NEW_SESSION,
              panic ? JSON.parse(panic) : undefined,
            );
            const values = [state ?? '', panic ?? '', JSON.stringify(result.session)];
            const newer = await send<Stored | null>('EVAL', COMPARE_AND_SET, '1', key, field, ...values);
            if (!newer) return result;
            stored = newer;
          }
        }),
      );
    },

    forget: (id) => run(async (send) => void (await send('HDEL', key, JSON.stringify(id)))),

    async list() {
      const sessions = new Map<string, Session>();
      let panic: string | undefined;
      let cursor = '0';
      do {
        const [next, pairs] = await run((send) =>
          send<[string, string[]]>('HSCAN', key, cursor, 'COUNT', '1000'),
        );
        for (let at = 0; at < pairs.length; at += 2) {
          const value = JSON.parse(pairs[at + 1]!);
          if (pairs[at] === PANIC) panic = value;
          else sessions.set(JSON.parse(pairs[at]!), value);
        }
        cursor = next;
      } while (cursor !== '0');
      return { sessions, panic };
    },

    setPanic: (reason) =>
      run(async (send) => {
        await (reason === undefined
          ? send('HDEL', key, PANIC)
          : send('HSET', key, PANIC, JSON.stringify(reason)));
      }),

    close,
  };
}

/** Runs the work for one name a piece at a time, so that a process never loses a race against itself. */
function queues() {
  const last = new Map<string, Promise<unknown>>();
  return <Result>(name: string, work: () => Promise<Result>): Promise<Result> => {
    const turn = last.get(name)?.then(work, work) ?? work();
    const leave = () => last.get(name) === turn && last.delete(name);
    last.set(name, turn);
    turn.then(leave, leave);
    return turn;
  };
}
