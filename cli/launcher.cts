#!/usr/bin/env node
const { readFileSync, renameSync, writeFileSync } = process.getBuiltinModule('node:fs');
const { Script } = process.getBuiltinModule('node:vm');
/** The commands that scripts start most often. Each has a bundle to itself, a quarter the size of the whole. */
const ALONE: string[] = require('./alone.json');

type HookModule = typeof import('./agents/run-hook.js', { with: { 'resolution-mode': 'import' }});
type MainModule = typeof import('./main.js', { with: { 'resolution-mode': 'import' }});

/** The cache holds what has run so far, so about one process in this many adds what it ran. */
const REFRESH_EVERY = 32;

const bundles = new Map<string, unknown>();

/** The `require` of a bundle. A relative name is another bundle, and a library is read at its first use. */
function load(name: string): unknown {
  if (!name.startsWith('./')) return process.getBuiltinModule(name) ?? require(name);
  return name.startsWith('./lib/')
    ? new Proxy({}, { get: (_, key) => Reflect.get(open(name), key) })
    : open(name);
}

function open<Exports extends object>(name: string): Exports {
  if (!bundles.has(name)) {
    const filename = __dirname + name.slice(1);
    const loaded = { exports: {} };
    compile(filename).runInThisContext()(loaded, load, filename);
    bundles.set(name, loaded.exports);
  }
  return bundles.get(name) as Exports;
}

/**
 * Uses the bytecode that V8 compiled on an earlier run. The cache is code, so it is kept beside the code and
 * nowhere easier to write to; in a read-only installation, there is none.
 */
function compile(filename: string): InstanceType<typeof Script> {
  const cache = `${filename}.${process.version}.${process.arch}.cache`;
  const cachedData = optional(() => readFileSync(cache));
  // The build leaves only ASCII in a bundle, which needs no decoding.
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected || process.pid % REFRESH_EVERY === 0) {
    const draft = `${cache}.${process.pid}.cache`;
    process.once('exit', () =>
      optional(() => {
        // Asked first, so that a read-only installation spends nothing on a cache that it cannot keep.
        writeFileSync(draft, '');
        writeFileSync(draft, script.createCachedData(), { flush: true });
        renameSync(draft, cache);
      }),
    );
  }
  return script;
}

function optional<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

const [command, ...args] = process.argv.slice(2);
if (command === 'hook' && !args.includes('--help') && !args.includes('-h')) {
  try {
    open<HookModule>('./hook/main.js').runHook(args);
  } catch (error) {
    // Even a damaged installation must refuse, and an uncaught error's status would let the call run.
    console.error(`Denied by policy: the hook cannot start (${error})`);
    process.exit(2);
  }
} else {
  const bundle = ALONE.find((name) => name === command) ?? 'main';
  open<MainModule>(`./cli/${bundle}.js`).main(process.argv.slice(2));
}
