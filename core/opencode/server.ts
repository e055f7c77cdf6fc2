import type { ChildProcessWithoutNullStreams as Child } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Socket } from "node:net";
import { tmpdir } from "node:os";
import { createInterface } from "node:readline";
import { stripVTControlCharacters } from "node:util";
import spawn from "cross-spawn";
import { ArcherError, printable } from "../protocol/index.ts";
import type { Env } from "../system/home.ts";
import { errorCode } from "../system/files.ts";
import { startTree, type StartedTree } from "../system/process-tree.ts";
import { parseSettings } from "./config-files.ts";
import type { Dialect } from "./dialects.ts";
import { withoutKeys } from "./keys.ts";
import { mergeSettings } from "./settings.ts";

export interface Server extends Pick<StartedTree<unknown>, "end" | "endPart"> {
  url: Promise<string>;
  password: string;
  /** Says how the server ended. */
  exited: Promise<ArcherError>;
  /** The user's own value, or null, for each variable that the server got from Archer. */
  shellEnv: Record<string, string | null>;
}

const START_TIMEOUT_MS = 60_000;
const KEPT_OUTPUT = 2000;

/** Starts a private OpenCode server, on loopback and behind a fresh password. */
export function startServer(
  [path, ...serveArgs]: [string, ...string[]],
  dialect: Dialect,
  env: Env,
  variables: Env,
): Server {
  const password = randomUUID();
  const userConfig = parseSettings(env.OPENCODE_CONFIG_CONTENT ?? "", "OPENCODE_CONFIG_CONTENT");
  const own = {
    ...dialect.variables,
    ...variables,
    [dialect.passwordVariable]: password,
    OPENCODE_CONFIG_CONTENT: JSON.stringify(mergeSettings(userConfig, dialect.config)),
    OPENCODE_SERVER_USERNAME: undefined,
    // This would switch Archer's plugin off.
    OPENCODE_PURE: undefined,
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    // An index of file names, for the completions of OpenCode's interface.
    OPENCODE_DISABLE_FFF: "1",
  };
  const args = ["serve", "--hostname", "127.0.0.1", ...serveArgs];
  // Not through execa, whose loading would hold up the start.
  const tree = startTree(
    { env: { ...env, ...own } },
    (settings) => spawn(path, args, { ...settings, cwd: tmpdir() }) as Child,
  );
  const { subprocess, endPart } = tree;
  const outputs = [subprocess.stdout, subprocess.stderr];
  const end = async (graceMs?: number): Promise<void> => {
    await tree.end(graceMs);
    // Node need not stay for the system to clear it away.
    for (const handle of [subprocess, subprocess.stdin, ...outputs]) (handle as Socket).unref();
  };

  let output = "";
  const listening = new Promise<string>((resolve) => {
    const read = (line: string): void => {
      if (output.length < KEPT_OUTPUT) output += `${line.slice(0, KEPT_OUTPUT)}\n`;
      const url = /(?:listening on |"url": ?")(http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (!url) return;
      output = "";
      resolve(url);
    };
    for (const input of outputs) createInterface({ input }).on("line", read);
  });

  // What the server left behind may hold its pipes open.
  subprocess.once("exit", () => void tree.end(0));
  const closed = once(subprocess, "close").then(([code, signal]) => signal ?? `exit code ${code}`, errorCode);
  const exited = closed.then((how) => {
    const said = printable(withoutKeys(stripVTControlCharacters(output))).trim();
    return new ArcherError("server", `The OpenCode server stopped (${how}).${said && `\n${said}`}`, {
      cure: `Try again. If it keeps stopping, see whether \`${path}\` starts by itself.`,
    });
  });

  const timer = setTimeout(() => {
    output += "\nIt had not begun to listen after a minute.";
    void tree.end(0);
  }, START_TIMEOUT_MS);
  const url = Promise.race([listening, exited.then((error) => Promise.reject(error))]).finally(() =>
    clearTimeout(timer),
  );
  const shellEnv = Object.fromEntries(Object.keys(own).map((name) => [name, env[name] ?? null]));
  return { url, password, exited, shellEnv, end, endPart };
}
