const NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.-]{0,63}$/u;
const REFUSED_BY_WINDOWS_OR_GIT = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|\.\.|\.$|\.lock$/i;

export const SAFE_NAME = "a name that is safe for a file (at most 64 letters, digits, - _ and .)";

/** Names of steps and agents become names of files and of git refs. */
export function isSafeName(name: string): boolean {
  return NAME.test(name) && !REFUSED_BY_WINDOWS_OR_GIT.test(name);
}

/** Two names with the same key are one file on macOS and Windows. */
export function nameKey(name: string): string {
  return name.normalize().toLowerCase();
}
