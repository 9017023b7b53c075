import { builtin } from './builtins.js';
import type { Dialect } from './documents/dialects.js';
import { Document } from './documents/document.js';
import type { Source } from './documents/problems.js';
import { parseSyntax } from './documents/syntax.js';
import type { CompileOptions } from './format.js';
import { bytesIn, MAX_CHAIN_BYTES, MAX_EXTENDS_HOPS } from './limits.js';

/** How one format's documents name their bases. */
export interface Inheritance {
  readonly dialect: Dialect;
  /** The top-level key that holds the reference. */
  readonly key: string;
  /** Validates the document, and returns its reference to a base, if it has one. */
  baseOf(document: Document): string | undefined;
  /** The file of `rulepacks/` that a reference stands for, without `.yaml`; `undefined` for a path. */
  builtinName(reference: string): string | undefined;
}

/** A document and its bases, bases first. */
export function followExtends(leaf: Document, inheritance: Inheritance, options: CompileOptions): Document[] {
  const chain = [leaf];
  const at = [inheritance.key];
  const identity = ({ file, name }: Source): string => file ?? name;
  for (let child = leaf, bytes = bytesIn(leaf.source.text); ; ) {
    const reference = inheritance.baseOf(child);
    if (reference === undefined) return chain.reverse();
    if (chain.length > MAX_EXTENDS_HOPS) {
      child.refuse(at, `the chain of bases is longer than the limit of ${MAX_EXTENDS_HOPS}`, {
        code: 'max_depth',
      });
    }
    const base = open(child, reference, inheritance, options);
    if (chain.some(({ source }) => identity(source) === identity(base))) {
      const names = [...chain.map(({ source }) => source.name), base.name];
      child.refuse(at, `the bases form a cycle: ${names.join(' -> ')}`, { code: 'cycle' });
    }
    bytes += bytesIn(base.text);
    if (bytes > MAX_CHAIN_BYTES)
      child.refuse(at, 'the document and its bases are together larger than the limit of 2 MiB');
    child = new Document(parseSyntax(base), inheritance.dialect);
    chain.push(child);
  }
}

function open(child: Document, reference: string, inheritance: Inheritance, options: CompileOptions): Source {
  try {
    const name = inheritance.builtinName(reference);
    if (name !== undefined) return builtin(name);
    if (/^([a-z][a-z\d.+-]+:\/\/|git\+)/i.test(reference)) {
      throw new Error('a base is never fetched over the network: save a copy and name its path');
    }
    if (!options.open) throw new Error('text in memory can extend only a built-in: compile it from a file');
    return options.open(reference, child.source);
  } catch (error) {
    return child.refuse([inheritance.key], `cannot extend \`${reference}\`: ${(error as Error).message}`, {
      code: 'not_found',
    });
  }
}
