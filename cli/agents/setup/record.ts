import { join } from 'node:path';
import { sha256 } from '../../../guard/evidence/digest.js';
import { stateFiles } from '../../../guard/state.js';

/** The file which shows that this user installed a hook's command. A cloned project's settings may hold any command. */
export function recordOf(command: string): string {
  return join(stateFiles().programs, `${sha256(command).slice('sha256:'.length)}.command`);
}
