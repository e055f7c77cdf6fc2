/** What Archer's plugin, inside the OpenCode server, asks Archer, and the answers that it gets. */
export interface PluginQuestions {
  /** Sent once for each folder. */
  hello(question: { directory: string }): {
    /** The repository's settings, where the server does not read them itself. */
    settings: Record<string, unknown>;
    /** What to undo in any shell's environment. */
    shellEnv: EnvChanges;
    /** What to add for a command that Archer has allowed. */
    agentEnv: EnvChanges;
  };
  /** Before each request to a model. A refusal is an error. */
  request(question: Caller): RequestSettings;
  /** Before each tool call. A refusal is an error. The answer is what to change in the input, or null in a session of the user's. */
  tool(question: Caller & ToolCall): ToolInput | null;
  /** After a compaction: whether the model has already given the answer that Archer waits for. */
  answered(question: Caller): boolean;
}

/** Null removes a variable. */
export type EnvChanges = Record<string, string | null>;

export interface Caller {
  directory: string;
  session: string;
}

export type ToolInput = Record<string, unknown>;

export interface ToolCall {
  call: string;
  tool: string;
  input: ToolInput;
}

/** Empty for a subagent, and for a session that is not Archer's. */
export interface RequestSettings {
  role?: string;
  /** The role is the whole system prompt. */
  isBare?: boolean;
  temperature?: number;
}

export type Topic = keyof PluginQuestions;
export type QuestionOf<T extends Topic> = Parameters<PluginQuestions[T]>[0];
export type AnswerOf<T extends Topic> = ReturnType<PluginQuestions[T]>;

/** Holds `port:token`. */
export const BRIDGE_VARIABLE = "ARCHER_BRIDGE";

/** Set in every shell command, so that what a session leaves running can be found. */
export const SESSION_VARIABLE = "OPENCODE_SESSION_ID";

/** Stands in for OpenCode's own system prompt, which is written for a person at a terminal. */
export const BASE_PROMPT = `You are a coding agent at work in a git repository. Nobody is there to answer questions: decide, and carry the task through to its end before you give your final answer.
Read a file before you change it. Prefer the file and search tools to their shell equivalents, and make independent tool calls in one go.`;
