import { isMap, isScalar, isSeq, type Pair, type ParsedNode, type YAMLMap } from 'yaml';
import type { Json } from '../../vm/json.js';
import type { Dialect } from './dialects.js';
import { type Place, PolicyError, type Problem, type Source } from './problems.js';
import type { Syntax } from './syntax.js';
import { ValueReader } from './values.js';

export type Path = readonly (string | number)[];

/** As people write it: `rules.egress.allow[2]`. */
export function pathText(path: Path): string {
  return path
    .map((step, at) => (typeof step === 'number' ? `[${step}]` : at > 0 ? `.${step}` : step))
    .join('');
}

/** The keys of the top mapping, by which a format knows its own documents. */
export function topKeys(syntax: Syntax): string[] {
  if (syntax.plain) return Object.keys(syntax.plain);
  const { root } = syntax;
  return isMap(root) ? root.items.flatMap(({ key }) => (isScalar(key) ? [String(key.value)] : [])) : [];
}

/** A document's value, with the place of each part. Problems gather here until `assertValid`. */
export class Document {
  readonly source: Source;
  readonly value: Json;
  readonly syntax: Syntax;
  private readonly problems: Problem[];
  private readonly pairsByKey = new Map<YAMLMap.Parsed, Map<unknown, Pair<ParsedNode, ParsedNode | null>>>();

  constructor(syntax: Syntax, dialect: Dialect) {
    const reader = new ValueReader(syntax, dialect);
    this.source = syntax.source;
    this.syntax = syntax;
    this.value = (!dialect.resolve && syntax.plain) || reader.read(syntax.root);
    this.problems = reader.problems;
    if (dialect.jsonOnly && !syntax.plain) this.checkJson();
  }

  get isEmpty(): boolean {
    return !this.syntax.plain && this.syntax.root === null;
  }

  /** Where `path` is written or, if it is not, its nearest ancestor. */
  placeOf(path: Path): Place {
    return this.syntax.positions.place(this.find(path, true).offset);
  }

  has(path: Path): boolean {
    return this.find(path, true).found;
  }

  /** Notes a problem with the value at `path`, or with its key. */
  report(
    path: Path,
    message: string,
    { atKey = false, code }: { atKey?: boolean; code?: string } = {},
  ): void {
    const problem = this.syntax.positions.problem(this.find(path, atKey).offset, message);
    this.problems.push(code ? { ...problem, code } : problem);
  }

  /** Throws `PolicyError` with this problem and any noted before it. */
  refuse(...problem: Parameters<Document['report']>): never {
    this.report(...problem);
    throw new PolicyError(this.problems);
  }

  assertValid(): void {
    if (this.problems.length > 0) throw new PolicyError(this.problems);
  }

  private find(path: Path, atKey: boolean): { offset: number; found: boolean } {
    let node = this.syntax.root;
    let keyOffset = node?.range[0] ?? 0;
    for (const step of path) {
      const pair = isMap(node) ? this.pairsOf(node).get(step) : undefined;
      const item = isSeq(node) ? node.items[step as number] : undefined;
      if (!pair && !item) return { offset: keyOffset, found: false };
      keyOffset = (pair?.key ?? item)!.range[0];
      node = item ?? pair!.value;
    }
    return { offset: atKey || !isScalar(node) ? keyOffset : node.range[0], found: true };
  }

  private pairsOf(node: YAMLMap.Parsed): Map<unknown, Pair<ParsedNode, ParsedNode | null>> {
    const pairs =
      this.pairsByKey.get(node) ??
      new Map(node.items.toReversed().map((pair) => [isScalar(pair.key) && pair.key.source, pair]));
    this.pairsByKey.set(node, pairs);
    return pairs;
  }

  private checkJson(): void {
    try {
      JSON.parse(this.syntax.text);
    } catch (error) {
      const { message } = error as SyntaxError;
      const offset = Number(/position (\d+)/.exec(message)?.[1] ?? 0);
      this.problems.push(
        this.syntax.positions.problem(offset, `this format is strict JSON: ${message.split('\n')[0]}`),
      );
    }
  }
}

/** The value of a top-level key as a document of its own, such as the policy inside a test suite. */
export function subtree(syntax: Syntax, key: string): Syntax {
  const pairs = isMap(syntax.root) ? syntax.root.items : [];
  return {
    ...syntax,
    plain: undefined,
    root: pairs.find((pair) => isScalar(pair.key) && pair.key.value === key)?.value ?? null,
  };
}
