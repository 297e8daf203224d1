/** What has been opened, to be closed in the opposite order. */
export class Closers {
  readonly #closers: (() => void | Promise<void>)[] = [];

  /** Runs `open`, and closes whatever it had opened if it throws. */
  static async undoOnFailure<Result>(open: (closers: Closers) => Promise<Result>): Promise<Result> {
    const closers = new Closers();
    try {
      return await open(closers);
    } catch (error) {
      await closers.close();
      throw error;
    }
  }

  /** Runs `work`, and then closes whatever it opened. */
  static async during<Result>(work: (closers: Closers) => Promise<Result>): Promise<Result> {
    const closers = new Closers();
    try {
      return await work(closers);
    } finally {
      await closers.close();
    }
  }

  add(closer: () => void | Promise<void>): void {
    this.#closers.push(closer);
  }

  async close(): Promise<void> {
    for (const close of this.#closers.splice(0).reverse()) await close();
  }
}
