/** A value that waits for those of two further problems. */
export class Split<Problem, Value> {
  readonly problems: readonly [Problem, Problem];
  readonly join: (first: Value, second: Value) => Value;

  constructor(first: Problem, second: Problem, join: (first: Value, second: Value) => Value) {
    this.problems = [first, second];
    this.join = join;
  }
}

/** Recursion with a stack of its own. A diagram is as deep as its policy has rules, which the engine's cannot hold. */
export function recurse<Problem, Value>(
  problem: Problem,
  solve: (problem: Problem) => Value | Split<Problem, Value>,
): Value {
  const waiting: { split: Split<Problem, Value>; values: Value[] }[] = [];
  for (let result = solve(problem); ; ) {
    if (result instanceof Split) {
      waiting.push({ split: result, values: [] });
      result = solve(result.problems[0]);
      continue;
    }
    if (waiting.length === 0) return result;
    const { split, values } = waiting.at(-1)!;
    if (values.push(result) === 1) result = solve(split.problems[1]);
    else {
      waiting.pop();
      result = split.join(values[0]!, result);
    }
  }
}
