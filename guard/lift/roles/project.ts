import { from, isWithin } from '../files/disk.js';
import { touch } from '../files/touch.js';
import { COMPUTED, hasHole } from '../holes.js';
import type { Call } from './call.js';

// What a build tool or a task runner does is not followed. It is judged by where it works, and by what its task is called.

/** A tool that works on a project outside the workspace changes that project. */
export function workOn({ lifting, cwd }: Call, project: string): void {
  const { disk } = lifting;
  const path = from(cwd, project);
  if (hasHole(path) ? path.includes(COMPUTED) : !isWithin(disk.real(path), disk.workspace))
    touch(lifting, path, cwd, { access: 'output' });
}

// These see a name as words between spaces: `db:drop`, `ecto.drop` and `dbDrop` all end in ` drop `.
const ONLY_LOOKS = /^ (?:test|lint|check|validate) | (?:dry run|maven local|release notes) /;
const SENDS =
  / (?:(?:re|un)?deploy|(?:un)?publish|upload|push|promote|destroy|teardown) |(?:^| and) release | jib $|(?:tf|terraform|infra|k8s) apply /;
const LOSES =
  / (?:drop|reset|rollback|downgrade|flush|truncate|purge|wipe|nuke|replant|schema load|flyway clean|(?:migrate|migrations?|db) (?:down|undo|redo|revert|fresh|refresh|restore|zero)) /;

/** Stops a task whose name usually means trouble. A path or a sentence names no task, but Bazel's `//a:b` does. */
export function judgeTask({ lifting }: Call, task: string): void {
  const name = /^(?:[\w/.@-]*\/[\w.-]*:)?([\w:.-]{1,80})$/.exec(task)?.[1];
  if (!name) return;
  // `deploy.yaml` is a file, so only the end of such a name counts.
  const spaced = name.replace(/[^.]*\.(?=\w{1,4}$)/, '').replace(/[:._-]|(?<=[a-z])(?=[A-Z])/g, ' ');
  const words = ` ${spaced.toLowerCase()} `;
  const tag = SENDS.test(words) ? 'remote_change' : LOSES.test(words) && 'data_loss';
  if (tag && !ONLY_LOOKS.test(words)) lifting.add('exec', task, 'shell', { tags: [tag], reversible: false });
}
