import { realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

/** What the guard loads from outside its own package. */
const LIBRARIES = ['libsql', '@libsql', '@redis', 'prom-client', 'tdigest', 'bintrees', '@opentelemetry/api'];

/** Variables that move a harness's folder, where its hook settings are then not known by their names. */
const MOVED_SETTINGS = {
  CLAUDE_CONFIG_DIR: ['settings.json'],
  CODEX_HOME: ['config.toml', 'hooks.json'],
  HERMES_HOME: ['config.yaml', 'shell-hooks-allowlist.json'],
};

/** The script that this command was started from, in the package's `dist` folder. */
export function ownScript(): string {
  return realpathSync.native(process.argv[1]!);
}

/** What an agent must not change: the policy, the code that enforces it, and the settings that start it. */
export function ownFiles(policyNames: readonly string[], policyFiles: readonly string[]): string[] {
  const dist = dirname(ownScript());
  const parent = dirname(dirname(dist));
  const code =
    basename(parent) === 'node_modules'
      ? [dirname(dist), ...LIBRARIES.map((name) => join(parent, name))]
      : [dist];
  const settings = Object.entries(MOVED_SETTINGS).flatMap(([variable, names]) => {
    const folder = process.env[variable];
    return folder ? names.map((name) => join(folder, name)) : [];
  });
  // A folder of packs is guarded whole, since a file added to it would be read too.
  return [
    process.execPath,
    ...code,
    ...settings,
    ...policyFiles,
    ...policyNames.filter((name) => !name.startsWith('builtin:')),
  ];
}
