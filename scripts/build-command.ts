import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, relative } from 'node:path';
import { type BuildOptions, type BuildResult, build, type Plugin } from 'esbuild';
import ALONE from '../cli/alone.json' with { type: 'json' };
import { lateModules, onlyCommand, quickStart } from './start-up.js';

/** Nearly every hook needs these, so they are not worth a file of their own. */
const ALWAYS_NEEDED = /\/shell\//;

/** Each of these is one bundle, which only a run that needs it reads. */
const LIBRARIES = ['chevrotain', 'yaml'];

/**
 * Builds the `policy` launcher and the bundles that it starts. A harness starts the hook before every tool
 * call, so the hook is kept small, with a bundle of its own for each lazy import.
 */
export async function buildCommand(shared: BuildOptions): Promise<BuildResult[]> {
  const commonJs = {
    ...shared,
    platform: 'node',
    format: 'cjs',
    minify: true,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.url': '__filename' },
  } satisfies BuildOptions;

  const hookEntries = new Map([['cli/agents/run-hook.ts', 'hook/main']]);
  const keepLazy: Plugin = {
    name: 'keep-lazy',
    setup({ onResolve, resolve }) {
      onResolve({ filter: /^\./ }, async ({ kind, path, resolveDir }) => {
        if (kind !== 'dynamic-import' || ALWAYS_NEEDED.test(path)) return undefined;
        const source = relative('.', (await resolve(path, { kind: 'import-statement', resolveDir })).path);
        hookEntries.set(source, `hook/${source.replace(/\.ts$/, '').replace(/\W/g, '-')}`);
        return { path: `./${hookEntries.get(source)}.js`, external: true };
      });
    },
  };

  const launcher = { entryPoints: { policy: 'cli/launcher.cts' }, outExtension: { '.js': '.cjs' } };
  const results: BuildResult[] = [await build({ ...commonJs, ...launcher })];
  const add = async (name: string, source: string, ...plugins: Plugin[]): Promise<unknown> =>
    results.push(await bundle(commonJs, name, source, plugins));
  for (const name of LIBRARIES) await add(`lib/${name}`, name);
  await add('cli/main', 'cli/main.ts', libraries, lateModules);
  for (const name of ALONE)
    await add(`cli/${name}`, 'cli/main.ts', onlyCommand(name), libraries, lateModules);
  // The loop also visits the entries that the plugin adds.
  for (const [source, name] of hookEntries) await add(name, source, keepLazy, libraries);
  return results;
}

const libraries: Plugin = {
  name: 'libraries',
  setup({ onResolve }) {
    const filter = new RegExp(`^(${LIBRARIES.join('|')})$`);
    onResolve({ filter }, ({ path }) => ({ path: `./lib/${path}.js`, external: true, sideEffects: false }));
  },
};

/** Writes what the launcher loads: one function, in ASCII. That spares Node's loader and lets V8 cache it. */
async function bundle(
  options: BuildOptions,
  name: string,
  source: string,
  plugins: Plugin[],
): Promise<BuildResult> {
  const entryPoints = { [name]: source };
  const result = await build({ ...options, entryPoints, plugins: [...plugins, quickStart], write: false });
  for (const { path, text } of result.outputFiles) {
    // esbuild escapes strings and names, but not regular expressions.
    const ascii = text.replace(/[\x80-\uffff]/g, (unit) => `\\u${hex(unit)}`);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, `(function (module, require, __filename) {${ascii}})`);
  }
  return result;
}

const hex = (unit: string): string => unit.charCodeAt(0).toString(16).padStart(4, '0');
