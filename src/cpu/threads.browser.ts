import type { Threads } from "./threads.js";

let scriptUrl: string | undefined;

export const threads: Threads = {
  cores: () => navigator.hardwareConcurrency,
  start(script) {
    scriptUrl ??= URL.createObjectURL(new Blob([script], { type: "text/javascript" }));
    return new Worker(scriptUrl);
  },
  // Unlike a timer, a message is not delayed in a hidden tab.
  nextTurn: () =>
    new Promise((resolve) => {
      const { port1, port2 } = new MessageChannel();
      port1.onmessage = () => resolve(port1.close());
      port2.postMessage(null);
    }),
  // A page's main thread is not allowed to block.
  pause() {},
  later(action, milliseconds) {
    const timer = setTimeout(action, milliseconds);
    return () => clearTimeout(timer);
  },
  copy: (target, source) => target.set(source),
  mapPages: () => undefined,
  async inflate(packed) {
    const stream = new Response(packed).body!.pipeThrough(new DecompressionStream("deflate"));
    return new Uint8Array(await new Response(stream).arrayBuffer());
  },
};
