/** One allowance of memory for everything that a program's matchers remember. */
export class Cache {
  /** Set once something did not fit. The next scan then starts afresh. */
  full = false;
  readonly #capacity: number;
  #used = 0;
  readonly #owners = new Set<{ forget(): void }>();

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  /** Whether `owner` may keep `bytes` more. */
  reserve(owner: { forget(): void }, bytes: number): boolean {
    if (this.#used + bytes > this.#capacity) {
      this.full = this.#used > 0;
      return false;
    }
    this.#used += bytes;
    this.#owners.add(owner);
    return true;
  }

  forget(): void {
    for (const owner of this.#owners) owner.forget();
    this.#owners.clear();
    this.#used = 0;
    this.full = false;
  }
}
