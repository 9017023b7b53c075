import QuickLRU from 'quick-lru';
import { NEW_SESSION, type Session, type SessionStore } from './session.js';

/**
 * Sessions in this process's memory. At least the `capacity` most recently used are kept, and as many
 * tainted ones besides, so that a flood of clean sessions washes out no taint. Stopped ones always stay.
 */
export function memoryStore({ capacity = 10_000 } = {}): SessionStore {
  const clean = new QuickLRU<string, Session>({ maxSize: capacity });
  const tainted = new QuickLRU<string, Session>({ maxSize: capacity });
  const stopped = new Map<string, Session>();
  let panic: string | undefined;

  function shelfFor(session: Session): Map<string, Session> {
    if (session.panic !== undefined) return stopped;
    return session.untrusted || session.max_sensitivity >= 2 ? tainted : clean;
  }

  return {
    async update(id, change) {
      const before = clean.get(id) ?? tainted.get(id) ?? stopped.get(id);
      const result = change(before ?? NEW_SESSION, panic);
      const shelf = shelfFor(result.session);
      if (before && shelfFor(before) !== shelf) shelfFor(before).delete(id);
      shelf.set(id, result.session);
      return result;
    },
    async forget(id) {
      for (const shelf of [clean, tainted, stopped]) shelf.delete(id);
    },
    list: async () => ({ sessions: new Map([...clean, ...tainted, ...stopped]), panic }),
    async setPanic(reason) {
      panic = reason;
    },
    async close() {},
  };
}
