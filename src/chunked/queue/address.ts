// The address of a Redis or Valkey server. No message repeats what was given, since it may hold a password.
import { invalid } from "../../core/errors.js";

export interface Address {
  /** The address without its password, for messages. */
  readonly shown: string;
  readonly host: string;
  readonly port: number;
  readonly db: number;
  readonly secure: boolean;
  readonly username?: string;
  readonly password?: string;
}

const DEFAULT_PORT = 6379;

export function parseAddress(queue: unknown): Address {
  const refusal = invalid(
    "queue must be redis://[user:password@]host[:port][/database], or rediss:// for TLS, " +
      "with any of / ? # % in the password percent-encoded",
  );
  if (typeof queue !== "string" || !URL.canParse(queue)) throw refusal;
  const { protocol, hostname, port, pathname, search, hash, username, password } = new URL(queue);
  const isPlain = /^rediss?:$/.test(protocol) && /^(\/\d*)?$/.test(pathname) && !search && !hash;
  if (!isPlain || !hostname) throw refusal;
  const decoded = (text: string): string | undefined => {
    try {
      return decodeURIComponent(text) || undefined;
    } catch {
      throw refusal;
    }
  };
  return {
    shown: `${protocol}//${hostname}:${port || DEFAULT_PORT}${pathname}`,
    host: hostname.replace(/^\[|\]$/g, ""),
    port: Number(port || DEFAULT_PORT),
    db: Number(pathname.slice(1)),
    secure: protocol === "rediss:",
    username: decoded(username),
    password: decoded(password) ?? (process.env.VICINAL_QUEUE_PASSWORD || undefined),
  };
}

/**
 * Removes the password from a server's reply. A server quotes the arguments of a command that it
 * does not know.
 */
export function withoutPassword(answer: string, { password }: Address): string {
  return password ? answer.replaceAll(password, "***") : answer;
}
