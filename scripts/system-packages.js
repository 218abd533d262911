// What the tests need beside npm's packages: a WebGPU adapter, Chromium, a Redis server and Deno.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./prepare.js";

const SWIFTSHADER = "/usr/lib/chromium/vk_swiftshader_icd.json";
const NAME_ADAPTER = `
  const { info } = await (await import("vicinal/gpu")).openGpu();
  process.stdout.write(info.software ? "software" : "hardware");`;

function succeeds(command, args, options) {
  return spawnSync(command, args, { stdio: "ignore", ...options }).status === 0;
}

/** The environment in which WebGPU has an adapter, the machine's own if it can, and its kind. */
function gpuEnvironment() {
  const args = ["--input-type=module", "--eval", NAME_ADAPTER];
  for (const env of [process.env, { ...process.env, VK_DRIVER_FILES: SWIFTSHADER }]) {
    const { status, stdout } = spawnSync(process.execPath, args, { cwd: ROOT, env });
    if (status === 0) return { ...env, VICINAL_ADAPTER: String(stdout) };
  }
}

function missingPackages() {
  // Other systems use the Chrome that they have.
  const hasBrowser =
    process.platform !== "linux" ||
    process.env.VICINAL_CHROMIUM ||
    ["/usr/bin/chromium", "/usr/bin/chromium-browser"].some(existsSync);
  return [
    ...(gpuEnvironment() ? [] : ["chromium-common", "libvulkan1"]),
    ...(hasBrowser ? [] : ["chromium"]),
    ...(succeeds("redis-server", ["--version"]) ? [] : ["redis-server"]),
  ];
}

function install(packages) {
  if (process.getuid?.() !== 0) return;
  console.error(`Installing ${packages.join(", ")} ...`);
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  const options = { env, stdio: ["ignore", "ignore", 2] };
  succeeds("apt-get", ["update", "-qq"], options);
  succeeds("apt-get", ["install", "-y", "-qq", "--no-install-recommends", ...packages], options);
}

/** Installs what is missing if it runs as root, or else exits. Returns the tests' environment. */
export function ensureSystemPackages() {
  let missing = missingPackages();
  if (missing.length > 0) {
    install(missing);
    missing = missingPackages();
  }
  if (missing.length === 0) return gpuEnvironment();
  const command =
    process.platform === "darwin"
      ? "brew install redis"
      : `sudo apt-get update && sudo apt-get install -y ${missing.join(" ")}`;
  console.error(`The tests need system packages. Run this, and then npm test again:\n  ${command}`);
  process.exit(1);
}

const DENO_VERSION = "2.9.6";

/** The script that starts Deno. It is no dev dependency, since an install from a git URL fetches all of those. */
export function ensureDeno() {
  const folder = join(".cache", `deno-${DENO_VERSION}`);
  const script = join(ROOT, folder, "node_modules/deno/bin.cjs");
  if (!existsSync(script)) {
    console.error("Installing Deno ...");
    const args = ["install", "--no-save", "--prefix", folder, `deno@${DENO_VERSION}`];
    succeeds("npm", args, {
      cwd: ROOT,
      shell: process.platform === "win32",
      stdio: [0, "ignore", 2],
    });
  }
  return script;
}
