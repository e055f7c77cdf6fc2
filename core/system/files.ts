import { isAbsolute, relative, sep } from "node:path";

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** Resolves to undefined where the file is not there; any other failure stays one. */
export async function ifExists<T>(operation: Promise<T>): Promise<T | undefined> {
  try {
    return await operation;
  } catch (error) {
    if (errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR") return undefined;
    throw error;
  }
}

/** Git Bash and OpenCode take `/c/x` for `c:/x`. */
export function withDriveLetter(path: string): string {
  return process.platform === "win32" ? path.replace(/^(?:\/cygdrive|\/mnt)?\/([a-z]):?(\/|$)/i, "$1:/") : path;
}

/** True for the folder itself too. Symbolic links are not followed. */
export function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
