import { type Disk, isWithin, nameOf } from '../files/disk.js';
import { isSecretStore } from '../files/places.js';
import { wildcard } from '../files/wildcard.js';
import type { Write } from '../files/writes.js';
import { COMPUTED, hasHole } from '../holes.js';
import { lazilyByName } from '../names.js';
import type { Invocation } from './invoke.js';
import { isFollowed, runForeign } from './programs.js';

// A test runner or a build tool is trusted with the project's code, which is not looked into.
// Code that the same call has written is not yet the project's, and which files a tool loads is its own affair.
// So all of it is judged as if it ran.

/** By a file's extension, or else its name, in lower case. Only the first three are followed. */
const languageNamed = lazilyByName(() => ({
  'js jsx cjs mjs es6 ts tsx cts mts': 'javascript',
  'py pth': 'python',
  'sh bash zsh ksh bats': 'shell',
  go: 'go',
  rs: 'rust',
  'rb rake php java kt scala groovy c cc cpp cxx h hpp cs swift ex exs pl t lua dart zig hs vue svelte':
    'program',
  'astro coffee clj cljs erl ml fs fsx m mm r jl nim ps1 phpt robot': 'program',
  'mk cmake gradle kts sbt ninja bzl bazel csproj makefile gnumakefile justfile rakefile gemfile cmakelists.txt':
    'build',
  'taskfile.yml taskfile.yaml pom.xml build.xml meson.build tox.ini .pre-commit-config.yaml .lintstagedrc':
    'build',
}));

/** These read source without running it, but run their own settings. */
const onlyReadsSource = lazilyByName(() => ({
  'tsc vue-tsc tsgo mypy pyright ty flake8 bandit compileall py_compile shellcheck hadolint yamllint actionlint': true,
  'prettier eslint biome oxlint stylelint markdownlint ruff black isort autopep8 rustfmt gofmt goimports shfmt': true,
  'gcc g++ cc c++ cpp clang clang++ rustc javac clang-format clang-tidy ctags pandoc': true,
  'go:build go:vet go:fmt go:list cargo:build cargo:check cargo:clippy cargo:fmt cargo:doc': true,
}));
const SETTINGS = /^(?:.*\.config|\..*rc|setup)\.\w+$|^build\.rs$/;
/** With one of these, any file may be a tool's settings or its plugin. */
const LOADS_FILE =
  /^(?:-[cf]$|--?(?:config|f?plugin|parser|rulesdir|format|custom|toolexec|vettool|processor))/;

const onlyRunsSettings = ({ name, args }: Invocation): boolean =>
  Boolean(onlyReadsSource(name) ?? onlyReadsSource(`${name}:${args[0]}`)) &&
  !args.some((word) => LOADS_FILE.test(word) && !(word === '-c' && /cc|\+\+|clang/.test(name)));

const PURE_IN_GO =
  /^(?:testing|fmt|strings|strconv|errors|bytes|bufio|sort|slices|maps|cmp|math|time|context|reflect|regexp|sync|unicode|encoding|io$|github\.com\/stretchr\/testify)(?:\/|$)/;

/** These languages reach the system only through what a file names, so one that names none of it need not be followed. */
function isSelfContained(language: string, text: string): boolean {
  if (language === 'rust')
    return !/\b(?:fs|process|net|env|os|unsafe|extern|include\w*|path|proc_macro\w*|libc|nix|reqwest|ureq|hyper|duct|xshell)\b/.test(
      text,
    );
  if (text.includes('go:generate')) return false;
  // A comment could hide where an import ends, so one with a comment in it is taken for one that is not pure.
  const imports = text.matchAll(/\bimport\b\s*(?:\(((?:\s|[\w.;]|"[\w./-]+")*)\)|[\w.]*\s*("[\w./-]+"))?/g);
  return [...imports].every(([, list, one]) =>
    (list ?? one)?.match(/(?<=")[\w./-]+(?=")/g)?.every((name) => PURE_IN_GO.test(name)),
  );
}

const CALLS_OUT =
  /child_process|subprocess|shutil|\b(?:exec(?:Sync|File\w*|[lv]\w*)?|spawn\w*|system|p?open|eval|unlink\w*|rm\w*|[rR]emove(?:All|dirs|_dir\w*|_file)?|truncate|fetch|urlopen|(?:read|write)File\w*|Command)\s*\\?\(/;
/** What an edit in place leaves is not worked out. It is doubted if it brings in a call that reaches the system. */
const reachesOut = (text: string): boolean => CALLS_OUT.test(text) || /\b(?:rm|curl|wget) /.test(text);
/** The patterns of `s/…/` and `/…/d`, which say what an edit takes away. */
const TAKEN_AWAY = /(?<= )(?:s\/(?:\\.|[^\\/\n])*\/|\/[^/\n]*\/d\b)/g;

function languageOf(path: string): string | undefined {
  const name = nameOf(path).toLowerCase();
  if (!name.includes('.')) return languageNamed(name) === 'build' ? 'build' : undefined;
  return languageNamed(name.slice(name.lastIndexOf('.') + 1)) ?? languageNamed(name);
}

function languageOfScript(text: string): string | undefined {
  const line = /^#!.*/.exec(text)?.[0];
  if (line?.includes('python')) return 'python';
  if (line?.includes('node')) return 'javascript';
  return line && (/sh\b/.test(line) ? 'shell' : 'program');
}

/** Prose and logs quote code, and are not run unless an argument or a new setting points a tool at them. */
const QUOTES_CODE = /\.(?:md|rst|adoc|log|diff|patch)$/i;
const LOADS_MODULE = /\b(?:require|import|__import__)\s*\(/;

/** A runner's settings can have it load a file of any name, so a text that reads like code is taken for it. */
const readsLikeCode = (text: string): boolean => CALLS_OUT.test(text) || LOADS_MODULE.test(text);

/** These take a file that they are given for code, whatever its name. */
const languageRunBy = lazilyByName(() => ({
  'node nodejs tsx ts-node mocha _mocha jasmine jest vitest ava tap karma playwright webpack rollup eslint stylelint':
    'javascript',
  doctest: 'doctest',
  'rspec phpunit prove': 'program',
}));

function languageAsGiven({ name: tool, args }: Invocation, name: string): string | undefined {
  const language = languageRunBy(tool);
  if (!language || (language === 'javascript' && /\.json$|rc\.ya?ml$/.test(name))) return undefined;
  const mayName = (word: string) =>
    hasHole(word) || /^--extension|[{(]/.test(word) || wildcard(word.replace(/^.*[/=]|^-\w/, ''))(name);
  return args.some(mayName) ? language : undefined;
}

/** Python's test runners can be set to run the examples in any file. */
const RUNS_EXAMPLES = /^(?:py\.?test|doctest|unittest|coverage|[nt]ox|sphinx-build)$/;
const examplesIn = (text: string): string =>
  text.includes('>>>') ? (text.match(/(?<=^[ \t]{0,80}(?:>>>|\.\.\.) ).*/gm) ?? []).join('\n') : '';

const isSoughtByName = (path: string): boolean =>
  /test|spec/i.test(nameOf(path)) || SETTINGS.test(nameOf(path));

/** What a copy brings. The project's own code stays trusted, unless its new name is what would get it run. */
function copied(disk: Disk, path: string, origin: string): string | undefined {
  if (hasHole(origin) || isSecretStore(disk, origin)) return COMPUTED;
  const keepsItsPart =
    languageOf(origin) === languageOf(path) && (isSoughtByName(origin) || !isSoughtByName(path));
  return keepsItsPart && isWithin(origin, disk.workspace) ? undefined : disk.oldText(origin);
}

/** The texts that the call has brought to a file, or to a link that it has made. */
function freshTexts(disk: Disk, path: string): string[] {
  const real = disk.written.has(path) ? path : disk.real(path);
  const writes: Write[] = disk.written.has(real)
    ? disk.writes.to(real)
    : [{ how: 'replaces', text: COMPUTED, origin: real }];
  const texts: (string | undefined)[] = [];
  let current: string | undefined;
  for (const { how, text, origin, rewrite, sure } of writes) {
    if (how === 'replaces') {
      texts.push(current);
      current = origin === undefined ? text : copied(disk, path, origin);
    } else if (how === 'appends') {
      // A piece that may be left out could change what the others mean.
      current = (current ?? disk.oldText(real) ?? '') + (sure || writes.length === 1 ? text : COMPUTED);
    } else if (rewrite && current) {
      texts.push(current);
      current = rewrite(current);
    } else if (reachesOut(text.replace(TAKEN_AWAY, ''))) texts.push(COMPUTED);
  }
  return [...texts, current].filter((text): text is string => Boolean(text));
}

function follow(
  { lifting, scope, cwd, name: tool }: Invocation,
  file: string,
  language: string,
  fresh: string,
): void {
  // A secret's text must not find its way into effects.
  const text = isSecretStore(lifting.disk, file) ? COMPUTED : fresh;
  const visit = `${file}\0${language}\0${text}`;
  if (lifting.inspected.has(visit)) return;
  lifting.inspected.add(visit);
  if ((language === 'go' || language === 'rust') && !hasHole(text) && isSelfContained(language, text)) return;
  if (text.includes(COMPUTED) || !isFollowed(language))
    lifting.unresolved(`${tool} may run what this call writes to ${nameOf(file)}`, ['opaque_runner']);
  else
    runForeign(lifting, language, text, {
      cwd,
      argv: [file],
      variables: scope.variables,
      file,
      trustsProject: true,
    });
}

/** Follows the code that the call has written so far, since a tool that is about to run may load it. */
export function runFreshCode(call: Invocation, onlySettings = onlyRunsSettings(call)): void {
  const { lifting } = call;
  const { disk } = lifting;
  const runsExamples = RUNS_EXAMPLES.test(call.name);
  const changesSettings = [...disk.written].some((file) => SETTINGS.test(nameOf(file)));
  for (const file of new Set([...disk.written, ...disk.links.keys()])) {
    lifting.checkTime();
    const name = nameOf(file);
    if (onlySettings && !SETTINGS.test(name)) continue;
    const named = languageOf(file);
    const given = languageAsGiven(call, name);
    const isProse = QUOTES_CODE.test(name) && !changesSettings;
    for (const text of given || runsExamples || !isProse ? freshTexts(disk, file) : []) {
      const mayBeCode = !(given || isProse) && readsLikeCode(text);
      const language = named ?? languageOfScript(text) ?? (mayBeCode ? 'program' : undefined);
      if (language) follow(call, file, language, text);
      if (given && (given !== 'doctest' || hasHole(text))) follow(call, file, given, text);
      const examples = runsExamples && examplesIn(text);
      if (examples) follow(call, file, 'python', language === 'python' ? `${text}\n${examples}` : examples);
    }
  }
}
