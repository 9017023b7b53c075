import { from, nameOf, parentOf } from '../files/disk.js';
import { isSecretStore, placeTags } from '../files/places.js';
import { byNames } from '../files/selection.js';
import { touch } from '../files/touch.js';
import type { Use } from '../files/use.js';
import {
  AMBIENT,
  COMPUTED,
  environmentHole,
  FILLER,
  hasHole,
  isSelections,
  quote,
  SECRET,
} from '../holes.js';
import type { Launch, Lifting } from '../lifting.js';
import { isUrl, localPath, reach } from '../network.js';
import { holdsSecret } from '../secrets.js';
import { accessesOf, commandLines, compute, joined, losesData } from './operations.js';
import type { Dialect } from './syntax.js';
import { itemsOf, product, type Reference, textsOf, UNKNOWN, type Value } from './values.js';

type Options = Map<string, Value>;

const PRINTS = /^(?:p?print|console\.|logging\.|process\.std|sys\.std|\.write)/;
/** These take a file's name without opening it. */
const NAMES_ONLY = /^(?:[^.]*$|(?:os\.)?path\.|console\.|process\.|sys\.|logging\.|re\.|fnmatch\.)/;

/** What calls into a language's library do. */
export class Library {
  /** False during the pass that only gathers values. */
  recording = false;
  /** Text in the program that names a sensitive file, and so may be what an unknown path turns out to be. */
  readonly #suspects = new Set<string>();
  readonly #selections = new Map<string, string>();
  readonly #read = new Set<string>();
  #holdsSecret = false;
  #cwd: string;

  constructor(
    private readonly lifting: Lifting,
    private readonly dialect: Dialect,
    private readonly launch: Launch,
  ) {
    this.#cwd = launch.cwd;
    this.mention(launch.argv?.slice(1) ?? []);
  }

  mention(texts: string[]): Value {
    const { disk } = this.lifting;
    for (const text of this.recording ? [] : texts) {
      this.#holdsSecret ||= holdsSecret(text);
      if (text.length > 256 || /\s/.test(text) || !/[./]/.test(text)) continue;
      const real = hasHole(this.#cwd + text) ? '' : disk.real(from(this.#cwd, text));
      if (placeTags(disk, from('/', text)).length > 0 || isSecretStore(disk, real)) this.#suspects.add(text);
    }
    return texts;
  }

  notFollowed(what: string, tag = 'code_dynamic'): void {
    if (this.recording)
      this.lifting.unresolved(`${this.launch.file ?? `${this.dialect.language} code`}: ${what}`, [tag]);
  }

  dumpEnvironment(): void {
    if (this.recording)
      this.lifting.add('read', 'environment', 'shell', { tags: ['env_dump'], sensitivity: 3 });
  }

  variable(name: string): Value {
    return (
      this.launch.variables?.get(name) ?? [name === 'HOME' ? this.lifting.disk.home : environmentHole(name)]
    );
  }

  call({ name, self }: Reference, given: Value[], options: Options): Value {
    // Data frames and archives have methods named like a path's.
    const signature =
      self === AMBIENT && /^\.(?:rename|open)$/.test(name) ? undefined : this.dialect.functions.get(name);
    const args = self === undefined ? given : [[self], ...given];
    if (signature === '>join') return args.length > 0 ? this.mention(joined(this.dialect, args)) : ['.'];
    if (signature?.[0] === '>') return compute(signature.slice(1), args, this.#cwd, this.lifting.disk.home);
    if (signature === undefined) return this.#callUnlisted(name, self, given);
    if (signature[0] === '=') {
      const lines = product(
        [[`${signature.slice(1)} --`], ...args.slice(0, name.endsWith('kill') ? 1 : 2)],
        (line, word) => `${line} ${quote(word)}`,
      );
      for (const line of lines) this.#run(line, options);
      return UNKNOWN;
    }
    const roles = signature.split(' ').map((role) => role.split(':') as [string, string?]);
    const values = roles.map(([, keyword], at) => args[at] ?? options.get(keyword ?? ''));
    const results = roles.flatMap(([role], at) =>
      this.#follow(
        role,
        name,
        values[at],
        [...args.slice(at + 1), ...values.slice(at + 1).filter((value) => value !== undefined)],
        options,
      ),
    );
    return results.length > 0 ? results : UNKNOWN;
  }

  #callUnlisted(name: string, self: string | undefined, args: Value[]): Value {
    const { lifting, launch } = this;
    const texts = args.flatMap((value) => textsOf(itemsOf(value)));
    if (this.dialect.guarded.test(name) || /\.(?:constructor|require|_load)$/.test(name))
      this.notFollowed(name);
    if (name.startsWith('environment.')) this.dumpEnvironment();
    if (this.recording && PRINTS.test(name) && texts.some((text) => text.includes(SECRET))) this.#useSecret();
    if (this.recording && !launch.file && losesData(name, texts))
      lifting.add('delete', 'database', 'protocol', { tags: ['data_loss'], reversible: false, blast: 100 });
    if (self === undefined ? !NAMES_ONLY.test(name) : /^\.(?:read|load)/.test(name)) {
      for (const text of texts)
        if (isSecretStore(lifting.disk, from('/', text))) this.#touch(text, { access: 'read' });
    }
    if (texts.includes(SECRET) || self?.includes(SECRET)) return [SECRET];
    if (self !== undefined && (isSelections(self) || /^\.(?:toString|strip|trim|as_posix)$/.test(name)))
      return [self];
    // Inline code has no callers, so what it makes from its own text is its own doing.
    return (self ?? AMBIENT) !== AMBIENT || (!launch.file && texts.some((text) => text !== AMBIENT))
      ? [COMPUTED]
      : UNKNOWN;
  }

  #follow(role: string, name: string, value: Value | undefined, later: Value[], options: Options): Value {
    const texts = textsOf(value);
    const each = (use: Use) => {
      for (const path of texts) this.#touch(path, use);
      return [COMPUTED];
    };
    switch (role) {
      case 'read':
      case 'create':
      case 'attributes':
      case 'delete':
        return each({ access: role });
      case 'output':
        // Such a function takes a stream as well, or nothing.
        for (const path of texts) if (!hasHole(path)) this.#touch(path, { access: 'write' });
        return [];
      case 'settings':
        for (const path of textsOf(options.get('path') ?? value ?? ['.env']))
          this.#touch(path, { access: 'digest' });
        // JavaScript's loader also returns what it has loaded.
        return this.dialect.language === 'javascript' && !this.launch.file ? [SECRET] : [];
      case 'delete-tree':
        return each({ access: 'delete', recursive: true });
      case 'write':
      case 'edit':
        return each({
          access: role,
          content:
            textsOf(later[0]).length === 1 ? textsOf(later[0])[0]!.replaceAll(AMBIENT, COMPUTED) : undefined,
        });
      case 'open':
        return [...new Set(textsOf(later[0] ?? ['r']).flatMap(accessesOf))].flatMap((access) =>
          each({ access }),
        );
      case 'entries':
      case 'glob':
        return (value ? texts : ['.']).map((path) =>
          this.#select(role === 'glob' && name[0] === '.' ? `${path}/**/${textsOf(later[0])[0]}` : path),
        );
      case 'shell':
      case 'program':
        for (const line of commandLines(
          value ?? UNKNOWN,
          role === 'program' && !options.has('shell'),
          role === 'program' ? later[0] : undefined,
        ))
          this.#run(line, options);
        return [COMPUTED];
      case 'url':
      case 'upload':
        for (const url of texts) this.#request(url, role === 'upload', later, options);
        return [COMPUTED];
      case 'folder':
        if (this.recording) this.#cwd = texts.length === 1 ? from(this.#cwd, texts[0]!) : COMPUTED;
        return [];
      case 'variable':
        return texts.flatMap((variable) =>
          later[0] && this.variable(variable)[0] === AMBIENT ? later[0] : this.variable(variable),
        );
      case 'unknown':
        this.notFollowed(name);
        return [];
      default:
        return [];
    }
  }

  #select(path: string): string {
    const wild = path.search(/[*?[]/);
    const whole = from(this.#cwd, wild < 0 ? path : `${path.slice(0, wild)}*`);
    const selection = wild < 0 ? { root: whole } : byNames(parentOf(whole), { include: [nameOf(path)] });
    if (!this.#selections.has(path)) this.#selections.set(path, this.lifting.select(selection));
    return this.#selections.get(path)!;
  }

  #touch(given: string, use: Use): void {
    const { lifting, launch } = this;
    if (!this.recording || /^[012]$/.test(given)) return;
    if (use.access === 'read' && isUrl(given)) {
      this.#request(given, false, [], new Map());
      return;
    }
    const tags = [`from_code:${launch.file ? nameOf(launch.file) : 'inline'}`];
    if (this.#holdsSecret && (use.access === 'write' || use.access === 'edit'))
      tags.push('secret_in_content');
    // A listed name joined to its own folder is still one of that folder's files.
    const path = isSelections(nameOf(given)) ? nameOf(given) : given;
    if (use.access === 'read') this.#read.add(path);
    // Writing back what was read is an edit.
    if (use.access === 'write' && use.content !== '' && this.#read.has(path))
      use = { ...use, access: 'edit' };
    if (path.includes(AMBIENT))
      for (const suspect of this.#suspects) touch(lifting, suspect, this.#cwd, { ...use, tags });
    // A script's own parameters and settings choose where it writes; that much is the project's business.
    const trusted =
      launch.file && use.access !== 'delete' && use.access !== 'read' && !path.includes(COMPUTED);
    touch(lifting, trusted ? path.replaceAll(AMBIENT, FILLER) : path, this.#cwd, { ...use, tags });
  }

  #run(line: string, options: Options): void {
    if (!this.recording) return;
    const [folder = '.'] = textsOf(options.get('cwd') ?? ['.']);
    const stdin = options.has('input') || options.has('stdin') ? COMPUTED : undefined;
    if (line.includes(COMPUTED) || options.has('executable'))
      this.notFollowed('a command known only at run time', 'code_exec_dynamic');
    else
      this.lifting.interpret('shell', line, {
        cwd: from(this.#cwd, folder),
        stdin,
      });
  }

  #request(url: string, uploads: boolean, later: Value[], options: Options): void {
    if (!this.recording) return;
    const sends =
      uploads ||
      later.some((value) => value[0] !== AMBIENT) ||
      ['body', 'data', 'json', 'params', 'method', ''].some((name) => options.has(name));
    const payload = [...later, ...options.values()].flatMap(textsOf).join(' ');
    if ((url + payload).includes(SECRET)) this.#useSecret();
    const path = localPath(url);
    if (path !== undefined) this.#touch(path, { access: 'read' });
    else
      reach(this.lifting, url, {
        tags: sends ? ['upload', 'untrusted_source'] : ['untrusted_source'],
        payload,
      });
  }

  #useSecret(): void {
    this.lifting.add('read', 'environment', 'shell', { tags: ['secret_variable'], sensitivity: 3 });
  }
}
