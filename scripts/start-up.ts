import { relative, resolve } from 'node:path';
import type { Plugin } from 'esbuild';

/** Imports that take milliseconds at every start and do nothing for this command. */
const SLOW_TO_START: [file: RegExp, standIn: string][] = [
  // Commander spawns only subcommands that are programs of their own.
  [/^node:child_process from .*\/commander\//, ''],
  // A bundle is given a `require`.
  [/^node:module from .*\/libsql\.ts$/, 'export const createRequire = () => require;'],
  // Reshaping a parser pays only over far more input than a policy holds.
  [/\/to-fast-properties\.js from /, 'export const toFastProperties = (parser) => parser;'],
];

export const quickStart: Plugin = {
  name: 'quick-start',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^node:|to-fast-properties/ }, ({ path, importer }) => {
      const [, standIn] =
        SLOW_TO_START.find(([file]) => file.test(`${path} from ${importer.replaceAll('\\', '/')}`)) ?? [];
      return standIn === undefined ? undefined : { path, namespace: 'stand-in', pluginData: standIn };
    });
    onLoad({ filter: /./, namespace: 'stand-in' }, ({ pluginData }) => ({ contents: pluginData }));
  },
};

/** Modules that most runs import and never use, each with the one function or object that it exports. */
const LATE: Record<string, string> = {
  'compiler/patterns/regex.js': 'parseRegex',
  'compiler/packs/line.js': 'parseLine',
  'compiler/compile.js': 'compilePolicies',
  'compiler/hushspec/lower.js': 'lower',
  'compiler/pbp/lower.js': 'lower',
  'compiler/clawdstrike/lower.js': 'lower',
  'compiler/packs/lower.js': 'lower',
  'compiler/hushspec/index.js': 'hushspec',
  'compiler/pbp/index.js': 'pbp',
  'compiler/clawdstrike/index.js': 'clawdstrike',
  'compiler/ogr/index.js': 'ogr',
  'compiler/packs/index.js': 'hashimori',
  'compiler/tealtiger/index.js': 'tealTiger',
};

/** Starts those modules at their first use, as only a bundle can do without an `await`. */
export const lateModules: Plugin = {
  name: 'late-modules',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^\./, namespace: 'file' }, ({ path, resolveDir }) => {
      const file = relative('.', resolve(resolveDir, path)).replaceAll('\\', '/');
      return file in LATE ? { path: file, namespace: 'late' } : undefined;
    });
    onLoad({ filter: /./, namespace: 'late' }, ({ path }) => {
      const real = `require('./${path}').${LATE[path]}`;
      const standIn = `new Proxy((...args) => ${real}(...args), { get: (_, key) => ${real}[key] })`;
      return { contents: `export const ${LATE[path]} = ${standIn};`, resolveDir: '.' };
    });
  },
};

/** Leaves out every command but one. */
export const onlyCommand = (name: string): Plugin => ({
  name: 'only-command',
  setup({ onResolve }) {
    onResolve({ filter: /^\.\// }, ({ kind, path, importer }) => {
      const isOther =
        kind === 'dynamic-import' && importer.endsWith('commands.ts') && path !== `./${name}.js`;
      return isOther ? { external: true } : undefined;
    });
  },
});
