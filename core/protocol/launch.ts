/** A program that needs a terminal: OpenCode's own interface, or the user's app. */
export interface Launch {
  title: string;
  file: string;
  args: string[];
  cwd: string;
  /** Added to the host's environment. It may hold the server's password, so it is never shown or logged. */
  env: Record<string, string>;
}

export interface Launched {
  exited: Promise<void>;
  stop(): Promise<void>;
}
