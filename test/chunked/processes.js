// A Redis server of the test's own, and commands that run beside the test until it ends.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { MAIN } from "../support/command.js";

export async function until(isMet, what) {
  for (const end = Date.now() + 60_000; !(await isMet()); await sleep(5)) {
    assert.ok(Date.now() < end, `waited in vain for ${what}`);
  }
}

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

function start(context, program, args, options) {
  const child = spawn(program, args, options);
  const running = { child, text: "", ended: once(child, "close").then(([status]) => status) };
  for (const stream of [child.stdout, child.stderr])
    stream.on("data", (part) => (running.text += part));
  running.kill = () => (child.kill("SIGKILL"), running.ended);
  running.says = (pattern) => until(() => pattern.test(running.text), `${pattern} from ${program}`);
  context.after(running.kill);
  return running;
}

export function startCommand(context, args, env = {}, cwd) {
  return start(context, process.execPath, [MAIN, ...args], {
    env: { ...process.env, ...env },
    cwd,
  });
}

/** It keeps nothing on disk, so a restart loses every job. */
export async function startServer(context, folder, ...flags) {
  const server = start(
    context,
    "redis-server",
    ["--bind", "127.0.0.1", "--save", "", ...flags.map(String)],
    { cwd: folder },
  );
  await Promise.race([
    server.says(/Ready to accept/),
    server.ended.then(() => assert.fail(server.text)),
  ]);
  return server;
}
