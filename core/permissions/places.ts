import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { isInside } from "../system/files.ts";
import { hasSecretName } from "../system/secret-names.ts";
import { type Concern, doubt, type Doubt, secretDoubt } from "./concerns.ts";
import type { Policy } from "./policy.ts";

const MOST_LINKS = 40;

/** Where a path leads, also when its end does not exist yet. A `..` after a link leaves the link's target. */
export function locate(path: string, cwd: string, policy: Policy, links = 0): string {
  const full = isAbsolute(path) ? path : `${cwd}${sep}${path}`;
  const real = policy.disk.realPath(full);
  if (real !== undefined) return real;
  if (dirname(full) === full || full.length > 4096) return resolve(full);
  const folder = locate(dirname(full), cwd, policy, links);
  const place = join(folder, basename(full));
  const target = links < MOST_LINKS ? policy.disk.linkTarget(place) : undefined;
  return target === undefined ? place : locate(target, folder, policy, links + 1);
}

export function realRoot(policy: Policy): string {
  return locate(policy.root, policy.root, policy);
}

/** Relative inside the repository, absolute outside. */
export function shownPath(path: string, root: string): string {
  return isInside(root, path) ? relative(root, path).replaceAll(sep, "/") || "." : path;
}

/** For a look at names and sizes, which gives no secret away. */
export function listingDoubts(path: string, cwd: string, policy: Policy): Doubt[] {
  const place = locate(path, cwd, policy);
  const isOpen = [policy.root, ...policy.readable].some((folder) => isInside(locate(folder, cwd, policy), place));
  return isOpen ? [] : [doubt(`${place} is outside the repository`, `read: ${place}`)];
}

export function readingDoubts(path: string, cwd: string, policy: Policy): Doubt[] {
  const place = locate(path, cwd, policy);
  if (!(hasSecretName(path) || hasSecretName(place)) || policy.disk.kindOf(place) === "folder") {
    return listingDoubts(path, cwd, policy);
  }
  const shown = shownPath(place, realRoot(policy));
  return [secretDoubt(`${shown} may hold a secret`, `read: ${shown}`)];
}

export function writingConcerns(path: string, cwd: string, policy: Policy): Concern[] {
  const root = realRoot(policy);
  const place = locate(path, cwd, policy);
  if (!isInside(root, place)) return [doubt(`${place} is outside the repository`, `write: ${place}`)];
  const shown = shownPath(place, root);
  return /(^|\/)\.git(\/|$)/i.test(shown) ? [{ effect: "deny", reason: `${shown} is git's own data` }] : [];
}

/** git seldom has a copy of a file with a secret's name, so a change to one may be for good. */
export function overwritingDoubts(path: string, policy: Policy): Doubt[] {
  const place = locate(path, policy.root, policy);
  if (!hasSecretName(place) || policy.disk.kindOf(place) !== "file") return [];
  const shown = shownPath(place, realRoot(policy));
  return [secretDoubt(`it changes ${shown}, which may hold a secret`, `write: ${shown}`)];
}
