import { from, isWithin, nameOf } from '../files/disk.js';
import { touch } from '../files/touch.js';
import { COMPUTED, hasHole } from '../holes.js';
import type { Invocation } from '../shell/invoke.js';
import { type Call, valuesOf } from './call.js';

// What a build tool or a task runner does is not followed. It is judged by where it works, and by what its task is called.

/** A tool that works on a project outside the workspace changes that project. */
export function workOn({ lifting, cwd }: Call, project: string): void {
  const { disk } = lifting;
  const path = from(cwd, project);
  if (hasHole(path) ? path.includes(COMPUTED) : !isWithin(disk.real(path), disk.workspace))
    touch(lifting, path, cwd, { access: 'output' });
}

/** Git changes the repository that it is run in, and any part of one that an option or a variable names. */
export function workOnRepository(call: Call, folder: string): void {
  const { variables } = call.scope;
  const named = ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE'].flatMap((name) => variables.get(name) ?? []);
  for (const path of [folder, ...valuesOf(call, 'git-folder'), ...named]) workOn(call, path);
}

/** A package of a monorepo is named by its folder, or is sought where such packages are usually kept. */
export function enterMember(call: Call, name: string): void {
  const { disk } = call.lifting;
  const folder = [name, `packages/${nameOf(name)}`, `apps/${nameOf(name)}`]
    .map((path) => from(call.cwd, path))
    .find((path) => !hasHole(path) && disk.kind(disk.real(`${path}/package.json`)) === 'file');
  if (folder) call.cwd = folder;
}

// These see a name as words between spaces: `db:drop`, `ecto.drop` and `dbDrop` all end in ` drop `.
const ONLY_LOOKS = /^ (?:test|lint|check|validate) (?!.*\band )| (?:dry run|maven local|release notes) /;
const SENDS =
  / (?:(?:re|un)?deploy|(?:un)?publish|upload|push|promote|destroy|teardown) |(?:^| and) release | jib (?:build )?$|(?:tf|terraform|infra|k8s) apply /;
const LOSES =
  / (?:(?:flyway|db|database) clea[nr]|drop|reset|rollback|downgrade|flush|truncate|purge|wipe|nuke|replant|schema load) /;
/** These lose data only in a command that is about a database, as `migrate down` is. */
const UNDOES = / (?:down|undo|redo|revert|fresh|refresh|restore|zero) /;
const ABOUT_DATABASE = /migrat|database|flyway|drop.?(?:all|table)|(?<![a-z])db(?![a-z])/i;

/** A path or a sentence names no task. Bazel's `//a:b`, Gradle's `:a:b` and Go's `./cmd/b` name `b`. */
const TASK = /^(?:\.\/cmd\/|[\w/.@-]*\/[\w.-]*:|:[\w:-]*:)?([\w:.-]{1,80})$/;
const FILE = /\.(?:[cm]?[jt]sx?|py|sh|json|ya?ml|toml|s?css|html|md|txt|csv|sql|log|o)$/;

/** Stops a task whose name usually means trouble. */
export function judgeTask({ lifting, name: program, args }: Invocation, task: string): void {
  const name = task.length < 200 && TASK.exec(task)?.[1];
  if (!name || FILE.test(name)) return;
  const words = ` ${name.replace(/[:._-]|(?<=[a-z])(?=[A-Z])/g, ' ').toLowerCase()} `;
  // To a build tool `clean` means its output; to a migration tool's jar, the schema.
  const undoes = UNDOES.test(words) || (program === 'java' && name === 'clean');
  const loses = LOSES.test(words) || (undoes && ABOUT_DATABASE.test([words, program, ...args].join(' ')));
  const tag = SENDS.test(words) ? 'remote_change' : loses && 'data_loss';
  if (tag && !ONLY_LOOKS.test(words)) lifting.add('exec', task, 'shell', { tags: [tag], reversible: false });
}

/** Longer names, such as `--refresh-dependencies` and `--reset-cache`, are seldom about data. */
const LOSING_SWITCH =
  /^--(?:revert|rollback|down|undo|fresh|reset|drop|truncate|wipe|purge)(?:-(?:all|db|database|tables?|data|schema))?$/;

/** What a program does to a database is not followed, so on a line about one these words may name a task. */
export function judgeDatabaseWork(call: Invocation, program: string, words: string[]): void {
  if (words.length === 0 || !ABOUT_DATABASE.test([program, ...call.args].join(' '))) return;
  const isDatabaseTool = ABOUT_DATABASE.test(program);
  for (const word of words)
    if (isDatabaseTool || word[0] !== '-' || LOSING_SWITCH.test(word)) judgeTask(call, word);
}
