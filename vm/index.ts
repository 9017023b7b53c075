import { Cache } from './automata/cache.js';
import { decode } from './decode.js';
import { Unreadable } from './errors.js';
import { isObject, type JsonObject } from './json.js';
import { DEFAULT_CACHE_BYTES } from './limits.js';
import { machineFor } from './machine.js';
import { Op } from './opcodes.js';
import { type Decision, type Program, type ProgramInfo, unreadable } from './program.js';
import { decisionTree } from './tree.js';
import { verify } from './verify.js';

export { InvalidProgram } from './errors.js';
export type { Json, JsonObject } from './json.js';
export type { Decision, Explanation, PolicyInfo, Program, ProgramInfo, Verdict } from './program.js';

export interface LoadOptions {
  /** Memory for DFA states and the decision tree, in bytes. It changes speed, never a decision. */
  cacheBytes?: number;
}

/** Verifies a compiled program and readies it to run. Throws `InvalidProgram`. */
export function load(
  bytes: Uint8Array | ArrayBuffer,
  { cacheBytes = DEFAULT_CACHE_BYTES }: LoadOptions = {},
): Program {
  const image = decode(bytes);
  verify(image);
  const { code, constants } = image;
  const treeBytes = cacheBytes / 3;
  const machine = machineFor(image, new Cache(cacheBytes - treeBytes));
  const decideByTree = decisionTree(machine, treeBytes);

  function decideOrDeny(request: unknown, trace?: JsonObject[]): Decision {
    try {
      if (!isObject(request)) return unreadable('the request is not a JSON object');
      return trace ? machine.run(request, trace) : decideByTree(request);
    } catch (error) {
      return unreadable(error instanceof Unreadable ? error.message : 'the request could not be read');
    }
  }

  return {
    info: constants[0] as unknown as ProgramInfo,
    decide: (request) => decideOrDeny(request),
    explain(request) {
      const trace: JsonObject[] = [];
      return { ...decideOrDeny(request, trace), trace };
    },
    // The empty path loads the whole request.
    reads: (member) =>
      code.some(({ op, b }) => op === Op.load && ((constants[b] as string[])[0] ?? member) === member),
  };
}
