export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For work whose failure is an answer, or must not hide an earlier one. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
