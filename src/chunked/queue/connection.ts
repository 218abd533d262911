// Loads BullMQ and ioredis, which are optional, and reaches the server.
import { isIP } from "node:net";
import type * as BullMq from "bullmq";
import type { Redis } from "ioredis";
import { invalid } from "../../core/errors.js";
import { type Address, withoutPassword } from "./address.js";

const CONNECT_MILLISECONDS = 4000;
const RETRY_MILLISECONDS = 500;

/** Redis Cluster is not supported, because a queue's keys would lie in several hash slots. */
const CLUSTER = "it is a Redis Cluster";

export interface Connection {
  readonly bullmq: typeof BullMq;
  /** The client reconnects by itself, and queues commands until it has. */
  readonly client: Redis;
}

function loadLibraries(): Promise<[typeof BullMq, { Redis: typeof Redis }]> {
  return Promise.all([import("bullmq"), import("ioredis")]).catch((error) => {
    if (error.code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw invalid("a queue needs two optional packages: npm install bullmq ioredis");
  });
}

function remedyFor(reason: string): string {
  if (reason === CLUSTER) return "use a single server, which needs no disk and little memory";
  if (/NOAUTH|WRONGPASS/.test(reason))
    return "check the password, in the address or in VICINAL_QUEUE_PASSWORD";
  if (/certificate/i.test(reason))
    return "check the host's name, and name a private authority in NODE_EXTRA_CA_CERTS";
  return "start the server, and check the address, with rediss:// for TLS";
}

export async function connect(address: Address): Promise<Connection> {
  const [bullmq, { Redis }] = await loadLibraries();
  const { shown, secure, ...place } = address;
  const client = new Redis({
    ...place,
    ...(secure && { tls: isIP(place.host) ? {} : { servername: place.host } }),
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => RETRY_MILLISECONDS,
    disconnectTimeout: 0,
  });
  let timer: NodeJS.Timeout | undefined;
  const reason = await new Promise<string | undefined>((resolve) => {
    timer = setTimeout(resolve, CONNECT_MILLISECONDS, "no answer");
    // Only the text is kept: the error itself holds the command that failed, with its password.
    client.on("error", ({ message, code }: NodeJS.ErrnoException) => resolve(message || code));
    client
      .connect()
      .then(() => client.info())
      .then(
        (facts) => resolve(/^cluster_enabled:1/m.test(facts) ? CLUSTER : undefined),
        ({ message }) => resolve(message),
      );
  });
  clearTimeout(timer);
  if (reason === undefined) return { bullmq, client };
  client.disconnect();
  const told = withoutPassword(reason, address);
  throw invalid(`cannot use the queue at ${shown} (${told}): ${remedyFor(reason)}`);
}
