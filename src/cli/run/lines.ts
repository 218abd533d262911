// A batch prints a line for each job, and a write for each would cost as much as a small job.
import { printable, printFailure } from "../failure.js";

/** Gathers the lines for stdout that come within one turn of the event loop. */
export class Lines {
  private pending = "";

  constructor(private readonly beforeWrite: () => void) {}

  print(line: string): void {
    if (!this.pending) setImmediate(() => this.flush());
    this.pending += `${printable(line)}\n`;
  }

  /** Prints at once, after the lines that wait. */
  printError(line: string): void {
    this.makeRoom();
    process.stderr.write(`${printable(line)}\n`);
  }

  printFailure(message: string): void {
    this.makeRoom();
    printFailure(message);
  }

  private makeRoom(): void {
    this.flush();
    this.beforeWrite();
  }

  flush(): void {
    if (!this.pending) return;
    this.beforeWrite();
    process.stdout.write(this.pending);
    this.pending = "";
  }
}
