/** Were a run cancelled at once, a slider that moves in every frame would never show a result. */
const GRACE_MILLISECONDS = 100;

/** Runs one run at a time. A newer run cancels the running one, and replaces one that waits. */
export class Newest {
  private last: Promise<unknown> = Promise.resolve();
  private tickets = 0;
  private running?: { controller: AbortController; since: number };

  /** Resolves to `undefined` where the run was cancelled or replaced. */
  run<T>(run: (signal: AbortSignal) => Promise<T>): Promise<T | undefined> {
    const ticket = ++this.tickets;
    if (this.running) {
      const { controller, since } = this.running;
      setTimeout(() => controller.abort(), since + GRACE_MILLISECONDS - performance.now());
    }
    const result = this.last.then(async () => {
      if (ticket !== this.tickets) return undefined;
      const controller = new AbortController();
      this.running = { controller, since: performance.now() };
      try {
        return await run(controller.signal);
      } catch (error) {
        if (error === controller.signal.reason) return undefined;
        throw error;
      } finally {
        this.running = undefined;
      }
    });
    this.last = result.catch(() => {});
    return result;
  }

  /** Does work on the last result: after the runs so far, and before any that would replace it. */
  after<T>(work: () => T | Promise<T>): Promise<T> {
    const result = this.last.then(work);
    this.last = result.catch(() => {});
    return result;
  }
}
