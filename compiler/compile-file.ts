import { type Compiled, compilePolicies } from './compile.js';
import { openBase, sourcesOf } from './files.js';
import type { CompileOptions } from './format.js';
import { policyHashOf, type ReadPolicy } from './policies.js';
import { readTexts } from './texts.js';

type Names = string | readonly string[];

export function readFiles(names: Names, options?: CompileOptions): ReadPolicy[] {
  return readTexts([names].flat().flatMap(sourcesOf), { open: openBase, ...options });
}

/** Compiles a file, a folder of packs or `builtin:NAME`, or a list of them, into one program. */
export function compileFile(names: Names, options?: CompileOptions): Compiled {
  return compilePolicies(readFiles(names, options));
}

/** The policy hash of what `compileFile` would compile. */
export function hashFile(names: Names, options?: CompileOptions): string {
  return policyHashOf(readFiles(names, options));
}
