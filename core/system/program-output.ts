import { execFileSync } from "node:child_process";

/** Empty where the program fails, which is how those on processes say that there is no such process. */
export function outputOf(file: string, args: string[], env?: Record<string, string>): string {
  try {
    return execFileSync(file, args, {
      env,
      encoding: "utf8",
      stdio: "pipe",
      maxBuffer: 1 << 28,
      windowsHide: true,
    }).trim();
  } catch {
    return "";
  }
}
