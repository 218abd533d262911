// Sends command buffers to a device. While several engines have calls on it, as the jobs of a batch
// do, all that they record in one turn of the event loop goes in one submission.
import { threads } from "#threads";
import type { VicinalError } from "../core/errors.js";
import { watchErrors } from "./device.js";

type Check = Promise<VicinalError | undefined>;

interface Gathering {
  readonly buffers: GPUCommandBuffer[];
  /** Resolves once the buffers are submitted. */
  readonly sent: Promise<void>;
  readonly check: Check;
  send(): void;
}

export class Submissions {
  /** The calls in progress, over all engines of the device. */
  calls = 0;
  private gathering?: Gathering;

  constructor(private readonly device: GPUDevice) {}

  /** Undefined if nothing waits. A buffer that a waiting command uses must not be mapped before. */
  get sent(): Promise<void> | undefined {
    return this.gathering?.sent;
  }

  /** If the buffer has to wait, gives the errors of its submission. */
  add(buffer: GPUCommandBuffer): Check | undefined {
    if (this.calls < 2 && !this.gathering) return void this.device.queue.submit([buffer]);
    (this.gathering ??= this.gather()).buffers.push(buffer);
    return this.gathering.check;
  }

  sendNow(): void {
    this.gathering?.send();
  }

  private gather(): Gathering {
    const buffers: GPUCommandBuffer[] = [];
    let onSent: (checked: { check: Check }) => void;
    const submitted = new Promise<{ check: Check }>((resolve) => (onSent = resolve));
    const send = (): void => {
      if (this.gathering?.buffers !== buffers) return;
      this.gathering = undefined;
      onSent({ check: watchErrors(this.device, () => this.device.queue.submit(buffers))[1] });
    };
    void threads.nextTurn().then(send);
    return {
      buffers,
      send,
      sent: submitted.then(() => {}),
      check: submitted.then(({ check }) => check),
    };
  }
}
