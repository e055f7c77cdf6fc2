// What the language server and its client agree on.

/** The server asks with `{ directory }`, and gets `ModelInfo[]`. */
export const MODELS_REQUEST = "archer/models";

export interface NewPrompt {
  path: string;
  agent: string;
}

/** Takes a NewPrompt. */
export const CREATE_PROMPT_COMMAND = "archer.createPrompt";

/** A built-in prompt is no file. The client serves it as `archer-prompt:/<agent>.md`. */
export const BUILT_IN_PROMPT_SCHEME = "archer-prompt";
