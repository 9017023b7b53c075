import { canonicalJson } from '../vm/json.js';
import { type Compiled, compilePolicies } from './compile.js';
import { Document } from './documents/document.js';
import type { Source } from './documents/problems.js';
import { parseSyntax, type Syntax } from './documents/syntax.js';
import type { CompileOptions } from './format.js';
import { canonicalOf, policyHashOf, type ReadPolicy, readPolicy } from './policies.js';

/** The text of a policy in any format, or that text with a name to use in messages. */
export type PolicyText = string | Source;

function syntaxOf(text: PolicyText): Syntax {
  const source = typeof text === 'string' ? { name: 'memory', text } : text;
  if (typeof source?.text !== 'string') throw new TypeError('expected the text of a policy, as a string');
  return parseSyntax(source);
}

export function readTexts(texts: PolicyText | readonly PolicyText[], options?: CompileOptions): ReadPolicy[] {
  return [texts].flat().map((text) => readPolicy(syntaxOf(text), options));
}

/** Compiles one policy, or several into one program. Throws `PolicyError`. */
export function compile(texts: PolicyText | readonly PolicyText[], options?: CompileOptions): Compiled {
  return compilePolicies(readTexts(texts, options));
}

/** The text that the policy hash covers. Throws `PolicyError`. */
export function canonicalPolicy(texts: PolicyText | readonly PolicyText[], options?: CompileOptions): string {
  return canonicalOf(readTexts(texts, options));
}

/** The policy hash, `sha256:…`. Throws `PolicyError`. */
export function hashPolicy(texts: PolicyText | readonly PolicyText[], options?: CompileOptions): string {
  return policyHashOf(readTexts(texts, options));
}

/** RFC 8785 of any YAML or JSON document, whether or not it is a policy. */
export function canonicalDocument(text: PolicyText): string {
  const document = new Document(syntaxOf(text), { aliases: true, numbers: 'any' });
  if (document.isEmpty) document.report([], 'the document is empty');
  document.assertValid();
  return canonicalJson(document.value);
}
