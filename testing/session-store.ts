import { expect, it } from 'vitest';
import { NEW_SESSION } from '../guard/sessions/session.js';

const charge = (session) => ({ session: { ...session, spent: session.spent + 1 } });

/** What every session store must do. `open` gives an empty one. */
export function sessionStoreContract(open) {
  it('starts a session afresh, and hands back what the change returns', async () => {
    const store = await open();
    const result = await store.update('a', (session, panic) => ({ session, panic, note: 1 }));
    expect(result).toEqual({ session: NEW_SESSION, panic: undefined, note: 1 });
  });

  it('loses none of many updates at once', async () => {
    const store = await open();
    await Promise.all(Array.from({ length: 100 }, () => store.update('a', charge)));
    expect((await store.list()).sessions.get('a').spent).toBe(100);
  });

  it('keeps odd ids apart', async () => {
    const store = await open();
    const ids = [
      'a',
      'A',
      'a\0b',
      'a\0c',
      '*',
      '__proto__',
      "'; DROP TABLE sessions; --",
      '../a',
      '\ud800',
      '\ud801',
      '1',
      '01',
    ];
    for (const id of ids) await store.update(id, charge);
    const { sessions } = await store.list();
    expect([...sessions.keys()].sort()).toEqual(ids.sort());
    expect([...sessions.values()].map(({ spent }) => spent)).toEqual(ids.map(() => 1));
  });

  it('stores nothing from a change that throws, and fails no other', async () => {
    const store = await open();
    const broken = () => {
      throw new Error('broken change');
    };
    const outcomes = await Promise.allSettled(
      [charge, broken, charge].map((each) => store.update('a', each)),
    );
    expect(outcomes.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'fulfilled']);
    expect(outcomes[1].reason.message).toContain('broken change');
    expect((await store.update('a', charge)).session.spent).toBe(3);
  });

  it('forgets one session', async () => {
    const store = await open();
    for (const id of ['a', 'b']) await store.update(id, charge);
    await store.forget('a');
    expect([...(await store.list()).sessions.keys()]).toEqual(['b']);
  });

  it('tells every session of a panic until it ends', async () => {
    const store = await open();
    const seen = async () => (await store.update('new', (session, panic) => ({ session, panic }))).panic;
    await store.setPanic('first');
    await store.setPanic('second');
    expect([await seen(), (await store.list()).panic]).toEqual(['second', 'second']);
    await store.setPanic(undefined);
    expect(await seen()).toBeUndefined();
  });
}
