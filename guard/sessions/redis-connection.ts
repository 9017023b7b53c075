import { attempt, messageOf } from '../errors.js';

type Send = <Reply>(...command: string[]) => Promise<Reply>;

export interface Connection {
  /** Runs some commands, all within the time limit. */
  run<Result>(work: (send: Send) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

/** A connection that is made when it is needed, and made again after it has failed or fallen silent. */
export function connection(given: string, waitMs: number): Connection {
  const url = given.replace(/^valkey/, 'redis');
  // Neither message may show the URL, which can hold a password.
  const place = /^rediss?:\/\/./.test(url) ? URL.parse(url)?.host : /^unix:\/\/(?:.*@)?(\/.+)/.exec(url)?.[1];
  if (!place || attempt(() => decodeURIComponent(url)) === undefined) {
    throw new Error(
      'the store must be a redis://, rediss://, valkey://, valkeys:// or unix:// URL, with any password percent-encoded',
    );
  }
  let current: ReturnType<typeof open> | undefined;

  async function open() {
    const { createClient } = await import('@redis/client');
    const client = createClient({ url, RESP: 2, socket: { reconnectStrategy: false } });
    // Each command is told of an error too. While one waits, its timer holds the process open.
    client.on('error', () => {}).unref();
    return { client, ready: client.connect() };
  }

  async function close(): Promise<void> {
    const used = current;
    current = undefined;
    const client = (await used)?.client;
    if (client?.isOpen) client.destroy();
  }

  async function connected() {
    const used = current;
    if (used && !(await used).client.isOpen && used === current) current = undefined;
    current ??= open();
    return (await current).ready;
  }

  function run<Result>(work: (send: Send) => Promise<Result>): Promise<Result> {
    let late = false;
    let timer: NodeJS.Timeout;
    const send: Send = async (...command) => {
      if (late) throw new Error('too late');
      return (await connected()).sendCommand(command);
    };
    return new Promise<Result>((resolve, reject) => {
      timer = setTimeout(() => {
        late = true;
        reject(new Error(`no answer in ${waitMs} ms`));
        close().catch(reject);
      }, waitMs);
      work(send).then(resolve, reject);
    })
      .catch((cause) => {
        // All that wait on a connection are given up with the first, which the client words as an order.
        const why = messageOf(cause).replace('Disconnects client', 'the connection was silent or closed');
        throw new Error(`the session store at ${place} failed: ${why || cause.code}`, { cause });
      })
      .finally(() => clearTimeout(timer));
  }

  return { run, close };
}
