import { from, parentOf } from '../files/disk.js';
import { AMBIENT, COMPUTED, hasHole, SECRET } from '../holes.js';
import type { Launch, Lifting } from '../lifting.js';
import { Library } from './calls.js';
import type { Dialect, Node } from './syntax.js';
import { itemsOf, product, referencesIn, textsOf, UNKNOWN, union, type Value } from './values.js';

const CONSTANT =
  /\.(?:[A-Z][A-Z\d_]*|__(?:version|file|name|doc)__|constants|sep|altsep|extsep|error|name|linesep|pathsep|devnull|curdir|pardir)$/;
const MAX_ITEMS = 1000;
const ESCAPE_HATCH = /^__(?:subclasses|globals|builtins|loader)__$/;

const isLiteral = (node: Node): boolean =>
  node.type === 'text' || (node.type === 'join' && node.parts.every(isLiteral));

/**
 * Follows a program without regard to order or scope: a name may hold anything that is ever bound to it.
 * A first, silent pass gathers those values, so that a function sees names that are defined after it.
 */
export class Inspection {
  readonly #names = new Map<string, Value>();
  readonly #functions = new Map<string, string[]>();
  /** Names that are called with literals, and those that are used in any other way. */
  readonly #called = new Set<string>();
  readonly #passed = new Set<string>();
  readonly #library: Library;
  readonly imports = new Set<string>();
  /** The last statement of inline JavaScript, whose value `node -p` prints. */
  #result: Node | undefined;

  constructor(
    private readonly lifting: Lifting,
    private readonly dialect: Dialect,
    private readonly launch: Launch,
  ) {
    this.#library = new Library(lifting, dialect, launch);
  }

  run(program: Node): void {
    if (!this.launch.file && this.dialect.language === 'javascript' && program.type === 'other')
      this.#result = program.children.at(-1);
    this.#evaluate(program);
    for (const [name, parameters] of this.#functions) {
      // Only in inline code is every caller in sight.
      if (this.launch.file || this.#passed.has(name) || !this.#called.has(name))
        for (const parameter of parameters) this.#bind(parameter, UNKNOWN);
    }
    this.#library.recording = true;
    this.#evaluate(program);
  }

  #evaluate = (node: Node): Value => {
    switch (node.type) {
      case 'text':
        return this.#library.mention([node.value]);
      case 'name':
        this.#passed.add(node.name);
        return this.#valueOf(node.name);
      case 'function':
        // With two functions of one name, a call cannot be told which it fills.
        for (const parameter of this.#library.recording ? [] : (this.#functions.get(node.name) ?? [])) {
          this.#bind(parameter, UNKNOWN);
        }
        this.#functions.set(node.name, node.parameters);
        return this.#bind(node.name, UNKNOWN);
      case 'module':
        this.imports.add(node.name);
        return this.#named(node.name);
      case 'member':
        return this.#member(this.#evaluate(node.object), this.#evaluate(node.property));
      case 'call':
        return this.#call(node);
      case 'join':
        return this.#join(node.parts.map(this.#evaluate), node.separator);
      case 'list':
        return [{ items: node.items.map((item) => this.#release(this.#evaluate(item))) }];
      case 'either':
        return union(...node.choices.map((choice) => itemsOf(this.#evaluate(choice))));
      case 'bind': {
        this.lifting.checkTime();
        const value = this.#evaluate(node.value);
        if (node === this.#result && !node.name)
          this.#library.call({ name: 'console.log' }, [value], new Map());
        return node.name ? this.#bind(node.name, value) : [];
      }
      case 'other':
        this.lifting.checkTime();
        for (const child of node.children) {
          const value = this.#evaluate(child);
          if (child.type !== 'bind') this.#release(value);
        }
        return UNKNOWN;
    }
  };

  #valueOf(name: string): Value {
    return this.#names.get(name) ?? this.#named(name);
  }

  #bind(name: string, value: Value): Value {
    this.#names.set(name, union(this.#names.get(name) ?? [], value));
    return value;
  }

  /** Gives a function's parameters the values of one call. In a file, where they are unknown anyway, only plain text is added. */
  #pass(name: string, literal: boolean, values: Value[], options: Map<string, Value>): void {
    const parameters = this.#functions.get(name);
    // Any other argument may yet gain values, after the function's body has been followed.
    (parameters && literal ? this.#called : this.#passed).add(name);
    for (const [at, parameter] of parameters?.entries() ?? []) {
      const value = values[at] ?? options.get(parameter) ?? UNKNOWN;
      this.#bind(parameter, this.launch.file ? textsOf(value).filter((text) => !hasHole(text)) : value);
    }
  }

  /** `words.append('-f')` changes the list that `words` holds. */
  #extend({ object, property }: Node & { type: 'member' }, values: Value[]): void {
    const grows = property.type === 'text' && /^(?:append|extend|insert|push|unshift)$/.test(property.value);
    if (!grows || object.type !== 'name' || this.#library.recording) return;
    const added = property.value === 'extend' ? values.flatMap(itemsOf).map((one) => [one]) : values;
    for (const list of this.#valueOf(object.name)) {
      if (typeof list !== 'string' && 'items' in list && list.items.length < MAX_ITEMS)
        list.items.push(...added.slice(0, MAX_ITEMS).map((value) => textsOf(value)));
    }
  }

  #named(given: string): Value {
    const name = this.dialect.canonical(given);
    const { file = AMBIENT, argv = [] } = this.launch;
    if (name === 'file' || name === 'folder') return [name === 'file' ? file : parentOf(file)];
    if (name === 'interpreter') return [this.dialect.language];
    if (name !== 'argv') return [{ name }];
    const own = this.dialect.language === 'javascript' && this.launch.file ? ['node', ...argv] : argv;
    return [{ items: own.map((word) => [word]) }];
  }

  #join(parts: Value[], separator: string): Value {
    if (parts.every((part) => part.length === 1 && itemsOf(part)[0] !== part[0])) {
      return [{ items: parts.flatMap((part) => (part[0] as { items: Value[] }).items).slice(0, MAX_ITEMS) }];
    }
    for (const part of parts) this.#release(part);
    return this.#library.mention(
      product(parts, (left, right) => (separator ? from(left, right) : left + right)),
    );
  }

  #member(object: Value, property: Value): Value {
    const keys = textsOf(property);
    if (keys.some((key) => ESCAPE_HATCH.test(key))) this.#library.notFollowed(keys.join());
    const members = object.flatMap((one) =>
      keys.flatMap((key): Value => {
        if (one === SECRET && key === 'parsed') return [one];
        if (typeof one === 'string')
          return key === 'parent' && !hasHole(one)
            ? [parentOf(from(this.launch.cwd, one))]
            : [{ name: `.${key}`, self: one }];
        if ('items' in one)
          return /^[a-z]/i.test(key)
            ? [{ name: `.${key}`, self: COMPUTED }]
            : (one.items[Number(key)] ?? itemsOf([one]));
        if (one.self !== undefined) return [{ name: `.${key}`, self: textsOf([one])[0] }];
        if (
          one.name === 'environment' &&
          !this.dialect.functions.has(`environment.${key}`) &&
          !/^(?:items|values)$/.test(key)
        ) {
          return this.#library.variable(key);
        }
        if (!hasHole(key)) return this.#named(`${one.name}.${key}`);
        this.#release([one]);
        return UNKNOWN;
      }),
    );
    return union(members);
  }

  #call({ callee, args, named }: Node & { type: 'call' }): Value {
    const targets = referencesIn(
      callee.type === 'name' ? this.#valueOf(callee.name) : this.#evaluate(callee),
    );
    // Some other function's parameter may share a built-in's name.
    if (
      callee.type === 'name' &&
      this.dialect.functions.has(callee.name) &&
      this.#names.get(callee.name)?.[0] === AMBIENT
    )
      targets.push({ name: callee.name });
    const values = args.map(this.#evaluate);
    const options = new Map(named.map(([name, value]) => [name, this.#evaluate(value)]));
    if (callee.type === 'name')
      this.#pass(
        callee.name,
        [...args, ...named.map(([, value]) => value)].every(isLiteral),
        values,
        options,
      );
    if (callee.type === 'member') this.#extend(callee, values);
    const signatures = targets.map(({ name }) => this.dialect.functions.get(name));
    if (signatures[0] === 'import') return textsOf(values[0]).flatMap((name) => this.#import(name));
    if (signatures[0] !== '>same') for (const value of values) this.#release(value, true);
    if (signatures[0] === undefined) for (const value of options.values()) this.#release(value);
    return targets.length === 0
      ? UNKNOWN
      : union(...targets.map((target) => this.#library.call(target, values, options)));
  }

  #import(name: string): Value {
    if (!hasHole(name)) return this.#evaluate({ type: 'module', name });
    this.#library.notFollowed('an import known only at run time');
    return UNKNOWN;
  }

  /** A value goes where it cannot be followed. If it reaches the system, so may whatever gets it. */
  #release(value: Value, isArgument = false): Value {
    for (const { name, self } of referencesIn(value)) {
      const acts = self === undefined && /^[^>]/.test(this.dialect.functions.get(name) ?? '');
      if (name === 'environment') {
        if (isArgument || !this.launch.file) this.#library.dumpEnvironment();
      } else if (
        (this.dialect.guarded.test(name) && !CONSTANT.test(name)) ||
        (acts && (name !== 'require' || !this.launch.file))
      )
        this.#library.notFollowed(`${name} as a value`);
    }
    return value;
  }
}
