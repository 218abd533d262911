// Brings a clone to where it can run: installs what is missing, and builds what is out of date.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

const INSTALLED = "node_modules/.package-lock.json";
const BUILT = ".cache/built";

function changedAt(path) {
  return statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function everythingIn(folder) {
  return readdirSync(join(ROOT, folder), { recursive: true }).map((name) => join(folder, name));
}

/** All output goes to stderr, so that stdout holds only what the user asked for. */
function step(title, command, args, options) {
  console.error(`${title} ...`);
  const { status } = spawnSync(command, args, { cwd: ROOT, stdio: ["ignore", 2, 2], ...options });
  if (status === 0) return;
  console.error(`${title} failed. To try again, run in ${ROOT}: ${[command, ...args].join(" ")}`);
  process.exit(1);
}

function installWhatIsMissing() {
  // npm writes the two lock files in one go, in either order.
  if (changedAt("package-lock.json") <= changedAt(INSTALLED) + 2000) return;
  const args = ["install", "--include=dev", "--no-audit", "--no-fund"];
  step("Installing dependencies", "npm", args, { shell: process.platform === "win32" });
}

function buildWhatIsStale() {
  const sources = [
    INSTALLED,
    "tsconfig.json",
    ...["src", "scripts", "viewer"].flatMap(everythingIn),
  ];
  const isStale = sources.some((path) => changedAt(path) > changedAt(BUILT));
  if (!isStale && existsSync(join(ROOT, "dist/cli/main.js"))) return;
  step("Building", process.execPath, ["scripts/build.js"]);
  mkdirSync(join(ROOT, ".cache"), { recursive: true });
  writeFileSync(join(ROOT, BUILT), "");
}

export function ensureBuilt() {
  installWhatIsMissing();
  buildWhatIsStale();
}

// npm runs this file after it has installed a clone's or a git URL's dependencies.
if (process.argv[1] === fileURLToPath(import.meta.url)) buildWhatIsStale();
