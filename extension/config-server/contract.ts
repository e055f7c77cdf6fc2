// What the language server and its client agree on.

/** The server asks with `{ directory }`, and gets `ModelInfo[]`. */
export const MODELS_REQUEST = "archer/models";

/** Takes the prompt file's path and the agent's name. */
export const CREATE_PROMPT_COMMAND = "archer.createPrompt";

/** A built-in prompt is no file. The client serves it as `archer-prompt:/<agent>.md`. */
export const BUILT_IN_PROMPT_SCHEME = "archer-prompt";
