import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readKit } from '../../cli/ports/conformance/kit.js';
import { programOf, satisfies } from '../../cli/ports/conformance/protocol.js';
import { canonicalPolicy } from '../../compiler/index.js';
import { referenceDecision } from '../../testing/reference/hushspec.js';
import { decode } from '../../vm/decode.js';
import { CONDITIONS } from '../../vm/errors.js';
import { load } from '../../vm/index.js';
import { OPERANDS } from '../../vm/opcodes.js';
import { FORMS } from '../../vm/primitives/forms.js';
import { MEASURES } from '../../vm/primitives/measures.js';
import { kitFiles, ledgerLines } from './kit.js';

const { vectors } = readKit();
const idsOf = (some) => some.map(({ question }) => question.id);
const startingWith = (prefix) => vectors.filter(({ question }) => question.id.startsWith(prefix));

describe('the conformance vectors', () => {
  it('are up to date (if not, run `npx tsx scripts/vectors.ts`)', () => {
    const files = kitFiles();
    const onDisk = readdirSync('conformance-vectors', { recursive: true }).filter((name) =>
      name.endsWith('.json'),
    );
    expect(onDisk.sort()).toEqual(
      Object.keys(files)
        .map((name) => join(name))
        .sort(),
    );
    const stale = onDisk.filter(
      (name) => readFileSync(join('conformance-vectors', name), 'utf8') !== files[name],
    );
    expect(stale).toEqual([]);
  });

  it('keep every released one as it was', () => {
    const released = readFileSync('scripts/vectors/released.txt', 'utf8').trimEnd().split('\n');
    const current = new Set(ledgerLines());
    expect(released.filter((line) => !current.has(line))).toEqual([]);
    expect(released).toHaveLength(current.size);
  });

  it('have distinct ids', () => {
    const ids = idsOf(vectors).sort();
    expect(ids.filter((id, at) => id === ids[at - 1])).toEqual([]);
  });

  it('use every opcode, form and measure, and break every condition', () => {
    const images = [...new Set(startingWith('vm/').map(({ question }) => question.program))].map((program) =>
      decode(programOf({ program })),
    );
    const code = images.flatMap((image) => image.code);
    const distinct = (items) => new Set(items).size;
    expect(distinct(code.map(({ op }) => op))).toBe(Object.keys(OPERANDS).length);
    expect(distinct(images.flatMap(({ automata }) => automata.map(({ form }) => form)))).toBe(FORMS.length);
    expect(distinct(code.filter(({ op }) => OPERANDS[op][2] === 'measure').map(({ c }) => c))).toBe(
      MEASURES.length,
    );
    expect(distinct(vectors.flatMap((vector) => vector.expect.condition ?? []))).toBe(
      Object.keys(CONDITIONS).length,
    );
  });

  it.each([0, 8000, undefined])('pass time after time, with a cache of %s bytes', (cacheBytes) => {
    const failing = startingWith('vm/').filter((vector) => {
      const { request_json, request = JSON.parse(request_json ?? 'null') } = vector.question;
      const program = load(programOf(vector.question), { cacheBytes });
      // A program that is used often builds DFAs and a decision tree.
      const decisions = Array.from({ length: cacheBytes === undefined ? 300 : 40 }, () =>
        program.decide(request),
      );
      const { trace } = program.explain(request);
      return !decisions.every((decision) => satisfies(vector, { decision, trace }));
    });
    expect(idsOf(failing)).toEqual([]);
  });

  it('agree with the reference evaluator of HushSpec', () => {
    // It knows neither detection nor unreadable requests.
    const covered = startingWith('compiler/hushspec/').filter(
      ({ question, expect: { decision } }) =>
        decision &&
        !question.id.includes('/detection/') &&
        decision.matched_rule !== '__unreadable_request__',
    );
    const failing = covered.filter((vector) => {
      const { policies, request } = vector.question;
      const decision = referenceDecision(JSON.parse(canonicalPolicy(policies)), request);
      return !satisfies(vector, { hash: vector.expect.hash, decision });
    });
    expect(covered.length).toBeGreaterThan(100);
    expect(idsOf(failing)).toEqual([]);
  });
});
