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
const ONLY_LOOKS = /^ (?:test|lint|check|validate) (?!.*\band )| (?:dry run|maven local|release notes) /;
const SENDS =
  / (?:(?:re|un)?deploy|(?:un)?publish|upload|push|promote|destroy|teardown) |(?:^| and) release | jib $|(?:tf|terraform|infra|k8s) apply /;
const LOSES =
  / (?:drop|reset|rollback|downgrade|flush|truncate|purge|wipe|nuke|replant|schema load|flyway clean|(?:migrate|migrations?|db) (?:down|undo|redo|revert|fresh|refresh|restore|zero)) /;

/** A path or a sentence names no task. Bazel's `//a:b` and Gradle's `:a:b` name `b`. */
const TASK = /^(?:[\w/.@-]*\/[\w.-]*:|:[\w:-]*:)?([\w:.-]{1,80})$/;
const FILE = /\.(?:[cm]?[jt]sx?|py|sh|json|ya?ml|toml|s?css|html|md|txt|csv|sql|log|o)$/;

/** Stops a task whose name usually means trouble. */
export function judgeTask({ lifting }: Call, task: string): void {
  const name = task.length < 200 && TASK.exec(task)?.[1];
  if (!name || FILE.test(name)) return;
  const words = ` ${name.replace(/[:._-]|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase()} `;
  const tag = SENDS.test(words) ? 'remote_change' : LOSES.test(words) && 'data_loss';
  if (tag && !ONLY_LOOKS.test(words)) lifting.add('exec', task, 'shell', { tags: [tag], reversible: false });
}
