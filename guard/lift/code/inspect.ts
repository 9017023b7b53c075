import { from, nameOf, parentOf } from '../files/disk.js';
import { isSecretStore } from '../files/places.js';
import { touch } from '../files/touch.js';
import { COMPUTED, hasHole, quote } from '../holes.js';
import type { Launch, Lifting } from '../lifting.js';
import { LIMITS, LimitError } from '../limits.js';
import { Inspection } from './inspection.js';
import type { Dialect, Node } from './syntax.js';

const MODULE = /\.(?:py|[cm]?[jt]sx?)$/;

/** The file that an import names, if it is the project's own and has not been followed yet. */
function importedFile(
  lifting: Lifting,
  dialect: Dialect,
  module: string,
  launch: Launch,
  edition: number,
): { source: string; launch: Launch }[] {
  const { disk } = lifting;
  const folder = launch.file ? parentOf(launch.file) : launch.cwd;
  const searched = dialect.language === 'python' ? launch.variables?.get('PYTHONPATH')?.[0] : undefined;
  const roots = [folder, ...(searched?.split(':') ?? []).map((root) => from(launch.cwd, root))];
  const candidates = roots.flatMap((root) =>
    hasHole(root) ? [] : dialect.filesOf(module).map((path) => from(root, path)),
  );
  for (const candidate of candidates) {
    const file = disk.real(candidate);
    // A module is new when it, or one that it may import, is written again.
    const visit = `${file}\0${edition}\0${disk.written.has(file) ? disk.writes.to(file).length : 0}`;
    if (lifting.inspected.has(visit)) return [];
    const isFollowed = disk.written.has(file) || (!launch.trustsProject && disk.kind(file) === 'file');
    const sources = isFollowed ? disk.texts(file) : [];
    if (sources.length === 0) continue;
    lifting.inspected.add(visit);
    touch(lifting, file, folder, { access: 'read' });
    return /\.(?:json|css|node)$/.test(file) || isSecretStore(disk, file)
      ? []
      : sources.map((source) => ({ source, launch: { ...launch, file } }));
  }
  return [];
}

const TEST_RUNNER = /^(?:_?(pytest|unittest|doctest|mocha|jasmine|jest|vitest)|(node):test)(?:$|[./-])/;

/** Code that imports a test runner may start it, on what the call has written. */
function startRunners(lifting: Lifting, modules: Set<string>, code: string, launch: Launch): void {
  for (const module of modules) {
    const [, tool, node] = TEST_RUNNER.exec(module) ?? [];
    if (!tool && !node) continue;
    const words = [code, ...(launch.argv?.slice(1) ?? [])].join(' ');
    const named = [...lifting.disk.written].filter((path) => words.includes(nameOf(path)));
    lifting.interpret('shell', [tool ?? 'node --test', ...named.map(quote)].join(' '), { cwd: launch.cwd });
  }
}

/** Records what a JavaScript or Python program does, with the project's modules that it imports. */
export function inspect(
  lifting: Lifting,
  dialect: Dialect,
  source: string,
  launch: Launch,
  parse: (source: string, file?: string) => Node,
): string {
  const { written, writes } = lifting.disk;
  const edition = [...written].filter((path) => MODULE.test(path)).flatMap((path) => writes.to(path)).length;
  const queue = [{ source, launch }];
  for (const { source: code, launch: own } of queue) {
    let program: Node;
    try {
      if (code.includes(COMPUTED)) throw new SyntaxError('its text is not known');
      program = parse(code.replaceAll('\r\n', '\n'), own.file);
    } catch (error) {
      lifting.unresolved(
        `${own.file ?? `${dialect.language} code`} cannot be parsed: ${(error as Error).message}`,
        ['code_unparseable'],
      );
      continue;
    }
    const inspection = new Inspection(lifting, dialect, own);
    inspection.run(program);
    if (written.size > 0 && !own.trustsProject) startRunners(lifting, inspection.imports, code, own);
    for (const module of inspection.imports)
      queue.push(...importedFile(lifting, dialect, module, own, edition));
    if (queue.length > LIMITS.modules) throw new LimitError(`more than ${LIMITS.modules} imported files`);
  }
  return COMPUTED;
}
