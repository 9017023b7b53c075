import { byCodePoint, type JsonObject } from '../../../vm/json.js';
import type { Program } from '../../../vm/program.js';
import type { Clawdstrike } from '../../clawdstrike/schema.js';
import { type Compiled, compilePolicies } from '../../compile.js';
import { Document } from '../../documents/document.js';
import type { Place } from '../../documents/problems.js';
import { parseSyntax } from '../../documents/syntax.js';
import type { CompileOptions } from '../../format.js';
import type { HushSpec } from '../../hushspec/schema.js';
import { lowerCondition } from '../../packs/lower-rules.js';
import type { Pack } from '../../packs/pack.js';
import type { ReadPolicy } from '../../policies.js';
import { compile, type PolicyText, readTexts } from '../../texts.js';
import { Prover } from '../prover.js';
import { type Loaded, loaded } from '../side.js';
import { widenings } from './bases.js';
import { clawdstrikeChecks } from './clawdstrike.js';
import { formulaOf } from './conditions.js';
import type { Check, Finding } from './finding.js';
import { hushspecChecks } from './hushspec.js';
import { type NamedRule, reachChecks } from './reach.js';

/** The formats that are checked in the source, and not by the rules that their bytecode names. */
const SOURCE_CHECKS: Record<string, (resolved: never, prover: Prover) => Check[]> = {
  hushspec: hushspecChecks,
  clawdstrike: clawdstrikeChecks,
  // A list that decides no request, such as `exec` within `read`, still grants its right in the sandbox.
  pbp: () => [],
};

/**
 * What is dead or self-defeating in a policy, or in several that are used together, in the order that it is
 * written. Of a `.pvm`, only which rules never decide. Throws `PolicyError` or `InvalidProgram`.
 */
export function lint(
  policy: PolicyText | readonly PolicyText[] | Uint8Array,
  options?: CompileOptions,
): Finding[] {
  if (!(policy instanceof Uint8Array)) return lintPolicies(readTexts(policy, options), options);
  const none = (): undefined => undefined;
  return reachFindings(loaded(policy), new Prover(), () => true, none, none);
}

function lintPolicies(policies: readonly ReadPolicy[], { open }: CompileOptions = {}): Finding[] {
  const compiled = compilePolicies(policies);
  const whole = loaded(compiled);
  const prover = new Prover();
  // Where lists are checked, the bytecode's other rules are defaults and limits, which need not be reached.
  const isInBytecode = ({ rule, isProfile }: NamedRule): boolean =>
    policies.some(({ format, locate }) => (!(format.name in SOURCE_CHECKS) || isProfile) && locate(rule));
  const findings = [
    ...reachFindings(whole, prover, isInBytecode, compiled.locate, (rule) =>
      exampleOf(rule, policies, prover),
    ),
    ...policies.flatMap(({ format, resolved, locate, chain }) => [
      ...run(SOURCE_CHECKS[format.name]?.(resolved as never, prover) ?? [], whole.program, prover, locate),
      ...chain
        .slice(1)
        .flatMap(({ source }, at) =>
          widenings(chain[at]!.source, new Document(parseSyntax(source), format.dialect), (each) =>
            compile(each, { open }),
          ),
        ),
    ]),
  ];
  // Nobody can mend a built-in that they only extend.
  const named = policies.map(({ chain }) => chain.at(-1)!.source.name);
  return findings
    .filter(({ place }) => !place?.file.startsWith('builtin:') || named.includes(place.file))
    .sort(({ place: left }, { place: right }) => (left && right ? byPlace(left, right) : 0));
}

type Locate = Compiled['locate'];

function reachFindings(
  whole: Loaded,
  prover: Prover,
  isWanted: (rule: NamedRule) => boolean,
  locate: Locate,
  examples: (rule: string) => JsonObject | undefined,
): Finding[] {
  let checks: Check[] = [];
  const reason = prover.attempt(() => {
    checks = reachChecks(whole, prover, isWanted, examples);
  });
  return reason
    ? [{ kind: 'undecided', rule: 'the program', message: reason }]
    : run(checks, whole.program, prover, locate);
}

function run(checks: readonly Check[], program: Program, prover: Prover, locate: Locate): Finding[] {
  const findings: Finding[] = [];
  for (const { rule, source, run: check } of checks) {
    const reason = prover.attempt(() => {
      const flaw = check();
      if (!flaw) return;
      const { kind, message, request } = flaw;
      const example = request && { request, decision: program.decide(request) };
      findings.push({ kind, rule, message, place: locate(rule, source), example });
    });
    if (reason) findings.push({ kind: 'undecided', rule, message: reason, place: locate(rule, source) });
  }
  return findings;
}

/** A request that meets the condition of a pack's rule or of an origin profile. */
function exampleOf(rule: string, policies: readonly ReadPolicy[], prover: Prover): JsonObject | undefined {
  const resolvedIn = <Resolved>(name: string): Resolved[] =>
    policies.filter(({ format }) => format.name === name).map(({ resolved }) => resolved as Resolved);
  const [match] = [
    ...resolvedIn<HushSpec>('hushspec').flatMap(({ extensions }) => extensions?.origins?.profiles ?? []),
    ...resolvedIn<Clawdstrike>('clawdstrike')
      .flatMap(({ origins }) => origins?.profiles ?? [])
      .map(({ id, match_rules }) => ({ id, match: match_rules })),
  ].flatMap(({ id, match }) => (rule === `extensions.origins.profiles.${id}` && match) || []);
  if (match) return { type: 'tool_call', target: 'a', origin: match as JsonObject };
  const written = resolvedIn<Pack>('hashimori')
    .flatMap(({ red_zones, risk_factors, rewrites }) => [...red_zones, ...risk_factors, ...rewrites])
    .find(({ id }) => id === rule);
  return written && prover.find(formulaOf(lowerCondition(written.when).safe, prover));
}

function byPlace(left: Place, right: Place): number {
  return byCodePoint(left.file, right.file) || left.line - right.line || left.column - right.column;
}
