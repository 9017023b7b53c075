import { sessionIdOf } from '../call.js';
import type { SessionStore } from './session.js';

export const DEFAULT_REASON = 'stopped by a person';

/** Stops one session, or all without an id. With no reason, lets it go on. */
export async function setPanic(store: SessionStore, id: string | undefined, reason?: string): Promise<void> {
  if (id === undefined) await store.setPanic(reason);
  else
    await store.update(sessionIdOf({ session_id: id }), (session) => ({
      session: { ...session, panic: reason },
    }));
}
