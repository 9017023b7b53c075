import { createHash } from 'node:crypto';
import type { Case, Group, Input } from '../../cli/ports/conformance/protocol.js';
import { assembleUnverified } from '../../compiler/bytecode/assemble.js';
import type { Json, JsonObject } from '../../vm/json.js';

/* Nothing here asks the VM or a front end for an expected value: each is written out in the vector's source. */

export const sha256 = (content: string | Uint8Array): string =>
  `sha256:${createHash('sha256').update(content).digest('hex')}`;

const INFO = '.info {"policy_hash": "", "policies": []}';
export const ANY = '(missing null boolean number string list map)';
export const LOAD_X = `load v0 ["x"] ${ANY}`;
export const ALLOW = 'decide {"decision": "allow"}';

/** Assembles code whose lines are parted by newlines or by ` | `. */
export function assembled(code: string, info = INFO): Pick<Case, 'assembly' | 'input'> {
  const lines = code.split(/\n| \| /).map((line) => line.trim());
  const assembly = [info, '.code', ...lines.filter(Boolean)];
  return {
    assembly,
    input: { program: Buffer.from(assembleUnverified(assembly.join('\n'))).toString('hex') },
  };
}

/** JSON that is sent as text, because its spelling matters or because a strict reader would refuse it. */
export class Spelt {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export const spelt = (text: string): Spelt => new Spelt(text);

export const requestInput = (request: Json | Spelt): Input =>
  request instanceof Spelt ? { request_json: request.text } : { request };

export const UNREADABLE: JsonObject = { decision: 'deny', matched_rule: '__unreadable_request__' };

/** A decision is an `allow` unless it says otherwise. */
export type Run = readonly [name: string, request: Json | Spelt, decision: JsonObject, trace?: JsonObject[]];

function runCase([name, request, decision, trace]: Run): Case {
  return {
    name,
    input: requestInput(request),
    expect: { decision: { decision: 'allow', ...decision }, ...(trace && { trace }) },
    ...(decision === UNREADABLE && { partial: true }),
  };
}

/** One program, and requests for it. */
export function runs(name: string, code: string, rows: readonly Run[]): Group {
  const { assembly, input } = assembled(code);
  return { name, assembly, input: { op: 'decide', ...input }, cases: rows.map(runCase) };
}

/** Programs that need nothing of the request. */
export function programs(
  name: string,
  rows: readonly (readonly [name: string, code: string, decision: JsonObject, trace?: JsonObject[]])[],
): Group {
  const cases = rows.map(([title, code, decision, trace]) => ({
    ...runCase([title, {}, decision, trace]),
    ...assembled(code),
  }));
  return { name, input: { op: 'decide', request: {} }, cases };
}

/** The value of the request's `x` (`undefined` leaves it out), and what the program makes of it. */
export type Probe<Result> = readonly [name: string, x: Json | Spelt | undefined, result: Result];

export function probes<Result>(
  name: string,
  code: string,
  rows: readonly Probe<Result | typeof UNREADABLE>[],
  decisionOf: (result: Result) => JsonObject,
): Group {
  const requestOf = (x: Json | Spelt | undefined): Json | Spelt =>
    x instanceof Spelt ? spelt(`{"x": ${x.text}}`) : x === undefined ? {} : { x };
  return runs(
    name,
    code,
    rows.map(([title, x, result]) => [
      title,
      requestOf(x),
      result === UNREADABLE ? UNREADABLE : decisionOf(result as Result),
    ]),
  );
}

/** Code that puts the truth in `t0` in the decision, as `false`, `"unknown"` or `true`. */
export const tell = (member: string): string =>
  `put "${member}" "unknown" | branch t0 (unknown) ${member}_told
   put "${member}" false | branch t0 (false) ${member}_told
   put "${member}" true | ${member}_told:`;

export type Told = boolean | 'unknown';

/** `code` takes `v0` to a truth in `t0`. */
export const truths = (name: string, code: string, rows: readonly Probe<Told>[]): Group =>
  probes<Told>(name, `${LOAD_X} | ${code} | ${tell('truth')} | ${ALLOW}`, rows, (truth) => ({ truth }));

/** `code` takes `v0` to a number in `n0`. A hole shows only a finite one, so its sign is told too. */
export const numbers = (
  name: string,
  code: string,
  rows: readonly Probe<number | typeof UNREADABLE>[],
): Group =>
  probes<number>(
    name,
    `${LOAD_X} | ${code} | bind_number n0 | put "number" <> | gt t0 n0 0 | ${tell('positive')} | ${ALLOW}`,
    rows,
    (number) => ({
      number: Number.isFinite(number) ? number : null,
      positive: Number.isNaN(number) ? 'unknown' : number > 0,
    }),
  );

/** Code that lists in `found` the names of the labels that `m0` holds. */
export const listLabels = (names: readonly Json[]): string =>
  names
    .map(
      (name, label) =>
        `hit t0 m0 ${label} | branch t0 (false unknown) past${label} | push "found" ${JSON.stringify(name)} | past${label}:`,
    )
    .reduce((code, more) => `${code} | ${more}`, 'put "found" []');

/** An automaton that finds label `i` in exactly the subject `texts[i]`, and one more label in any subject. */
function exactAutomaton(form: string, texts: readonly string[]): string {
  const chains = texts.map((text, label) => {
    const steps = Array.from(text, (character) => `char (${character.codePointAt(0)})`);
    const states = ['behind (edge)', ...steps, 'ahead (edge)'];
    return [
      ...states.map((state, at) => `s${label}_${at}: ${state} s${label}_${at + 1}`),
      `s${label}_${states.length}: accept (${label})`,
      `f${label + 1}: fork f${label} s${label}_0`,
    ];
  });
  return [`.automaton exact ${form}`, `f0: accept (${texts.length})`, ...chains.flat()].join('\n');
}

/** Shows the subjects that a form makes of `x`. The program holds them all, so a new one needs a new group. */
export function subjects(
  form: string,
  rows: readonly Probe<string | string[] | typeof UNREADABLE>[],
  name = form,
): Group {
  const texts = [...new Set(rows.flatMap(([, , result]) => result))].filter(
    (each) => typeof each === 'string',
  );
  const code = `${LOAD_X} | scan m0 v0 exact | ${listLabels(texts)}
    hit t0 m0 ${texts.length} | ${tell('has_subject')} | ${ALLOW} | ${exactAutomaton(form, texts)}`;
  return probes<string | string[]>(name, code, rows, (result) => ({
    found: texts.filter((text) => [result].flat().includes(text)),
    has_subject: [result].flat().length > 0,
  }));
}
