import { type Contender, load, policyvm, race } from './harness.js';
import { type Engine, type Rules, rulesOf } from './peers/rules.js';
import type { Action } from './workloads.js';

/** The VM on a policy, and that policy's rules for the peers. */
export function prepare(policy: string): { vm: Engine; rules: Rules } {
  const { bytes, canonical } = policyvm.compile(policy);
  const program = load(bytes);
  return { vm: (action) => program.decide(action).decision, rules: rulesOf(JSON.parse(canonical)) };
}

export const extending = (builtin: string): string => `{"hushspec":"1.0.0","extends":"builtin:${builtin}"}`;

/** Long enough to time, and short enough that a slow engine does not hold up the others. */
const ROUND_NANOSECONDS = 4e6;

/** Checks that the engines agree on every request, then times them on requests fresh from `JSON.parse`. */
export function raceEngines<Name extends string>(
  engines: Record<Name, Engine>,
  lines: string[],
): Promise<Record<Name, number>> {
  let expected: string[] | undefined;
  const contenders = Object.entries<Engine>(engines).map(([name, engine]): [string, Contender] => {
    const start = process.hrtime.bigint();
    const verdicts = lines.map((line) => engine(JSON.parse(line)));
    const share = ROUND_NANOSECONDS / Number(process.hrtime.bigint() - start);
    expected ??= verdicts;
    const differing = lines.find((_, at) => verdicts[at] !== expected![at]);
    if (differing) throw new Error(`${name} disagrees on ${differing.slice(0, 200)}`);
    const sample = share < 0.1 ? lines.slice(0, Math.ceil(lines.length / 10)) : lines;
    return [
      name,
      () =>
        timed(
          engine,
          sample.map((line) => JSON.parse(line)),
        ),
    ];
  });
  // On busy cores, V8 takes a while to finish optimising.
  return race(Object.fromEntries(contenders) as Record<Name, Contender>, { warmUps: 30 });
}

function timed(engine: Engine, actions: Action[]): () => number {
  return () => {
    let decided = 0;
    for (const action of actions) if (engine(action)) decided++;
    return decided;
  };
}
