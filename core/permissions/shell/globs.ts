import picomatch from "picomatch";
import type { Disk } from "../disk.ts";
import { isAbsolute, sep } from "node:path";

const MOST_MATCHES = 5000;

export function escapeGlob(text: string): string {
  return text.replaceAll(/[\\*?[\]]/g, "\\$&");
}

/** For one file name, in the shell's dialect: only `*`, `?` and brackets are special. */
export function nameMatcher(pattern: string, options: { dot: boolean; nocase?: boolean }): (name: string) => boolean {
  // Each further star multiplies the time that a regular expression may take. Matching too much is the safe side.
  if (pattern === "" || pattern.length > 1000 || pattern.split(/\*+/).length > 6) return () => true;
  const plain = pattern.replaceAll(/\\.|[(){}|+@"]/g, (text) => (text.length > 1 ? text : `\\${text}`));
  return picomatch(plain, { ...options, posix: true, nonegate: true, noglobstar: true, windows: false });
}

/** The paths that a pattern matches, as the shell would spell them, or undefined if they are too many. */
export function expandGlob(pattern: string, cwd: string, disk: Disk): string[] | undefined {
  const onDisk = (path: string): string => (isAbsolute(path) ? path : `${cwd}${sep}${path}`);
  let paths = [""];
  for (const [index, segment] of pattern.split("/").entries()) {
    const folders = index === 0 ? paths : paths.map((path) => `${path}/`);
    if (/[*?[]/.test(segment.replaceAll(/\\./g, ""))) {
      const matches = nameMatcher(segment, { dot: segment.startsWith(".") });
      paths = folders.flatMap((folder) =>
        disk.list(onDisk(folder)).flatMap(({ name }) => (matches(name) ? folder + name : [])),
      );
    } else paths = folders.map((folder) => folder + segment.replaceAll(/\\(.)/g, "$1"));
    if (paths.length > MOST_MATCHES) return undefined;
  }
  return paths.filter((path) => disk.kindOf(onDisk(path)) ?? disk.linkTarget(onDisk(path))).sort();
}
