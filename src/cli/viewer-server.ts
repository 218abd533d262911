// Serves the browser page and one input. Only listed routes exist, so no path comes from a request.
import { readdirSync } from "node:fs";
import { open } from "node:fs/promises";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { basename, extname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { fileURLToPath } from "node:url";

export const HOST = "127.0.0.1";

const PAGE_FOLDER = fileURLToPath(new URL("../viewer", import.meta.url));

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
};

const HEADERS = {
  // Together these isolate the page, which gives it shared memory, and so threads.
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  "Cross-Origin-Resource-Policy": "same-origin",
  // Nothing can be sent elsewhere. The JPEG decoder builds functions from text.
  "Content-Security-Policy":
    "default-src 'self' blob: data:; script-src 'self' blob: 'unsafe-eval'; frame-ancestors 'none'",
  "X-Content-Type-Options": "nosniff",
  "Cache-Control": "no-store",
};

export interface Input {
  /** As the user wrote it. */
  path?: string;
  /** The file and those that belong to it, or a folder's images or clouds. */
  files: readonly string[];
  isFolder?: boolean;
}

type Route = { type: string; file: string } | { type: string; text: string };

function routesFor({ path, files, isFolder }: Input): Map<string, Route> {
  const routes = new Map<string, Route>();
  for (const name of readdirSync(PAGE_FOLDER)) {
    const route = { type: TYPES[extname(name)], file: join(PAGE_FOLDER, name) };
    routes.set(`/${name}`, route);
    if (name === "index.html") routes.set("/", route);
  }
  const text = JSON.stringify({ path, isFolder, files: files.map((file) => basename(file)) });
  routes.set("/input.json", { type: "application/json", text });
  files.forEach((file, i) => routes.set(`/input/${i}`, { type: "application/octet-stream", file }));
  return routes;
}

/** Another name is a site that points its own at this machine, to read the file. */
function isForThisMachine({ headers }: IncomingMessage): boolean {
  return /^(127\.0\.0\.1|localhost)(:\d+)?$/.test(headers.host ?? "");
}

async function send(route: Route, response: ServerResponse): Promise<void> {
  const body = "text" in route ? [route.text] : (await open(route.file)).createReadStream();
  await pipeline(body, response.writeHead(200, { ...HEADERS, "Content-Type": route.type }));
}

export function createViewerServer(input: Input): Server {
  const routes = routesFor(input);
  return createServer((request, response) => {
    const refuse = (status: number): void => void response.writeHead(status, HEADERS).end();
    const route = routes.get(request.url!.split("?")[0]);
    if (!isForThisMachine(request)) refuse(403);
    else if (request.method !== "GET" && request.method !== "HEAD") refuse(405);
    else if (!route) refuse(404);
    else send(route, response).catch(() => response.headersSent || refuse(404));
  });
}
