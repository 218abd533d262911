export interface Thread {
  postMessage(message: unknown): void;
  terminate(): unknown;
}

/** What the CPU engine needs from Node or from a browser. */
export interface Threads {
  cores(): number;
  /** Starts a worker that never keeps the program alive. Its script sets `onmessage`. */
  start(script: string): Thread;
  /** Resolves after the event loop has had a turn. */
  nextTurn(): Promise<void>;
  /** Waits a little, if this thread may, while a shared word has this value. */
  pause(words: Int32Array, index: number, value: number): void;
  /** Runs `action` later, unless the program ends first. Returns a function that cancels it. */
  later(action: () => void, milliseconds: number): () => void;
  /** Copies between two arrays of one length. */
  copy(target: Uint8Array, source: Uint8Array): void;
  /** Has other threads take the page faults of a new array. Nothing may write to it until then. */
  mapPages(array: ArrayBufferView): Promise<unknown> | undefined;
  /** Unpacks a zlib stream. */
  inflate(packed: Uint8Array<ArrayBuffer>): Promise<Uint8Array<ArrayBuffer>>;
}
