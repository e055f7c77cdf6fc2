import { readFileSync, realpathSync, statSync } from "node:fs";
import { relative, resolve, sep } from "node:path";
import type { Proof } from "../protocol/index.ts";
import { isInside } from "../system/files.ts";

const MAX_EVIDENCE_BYTES = 20_000_000;
/** `:12`, `:12:5`, `:12-20` or `#L12`, and whatever remark follows. */
const LINE_SUFFIX = /(?::L?|#L)(\d+)(?:[-–:,]L?\d+)*(?:[\s:].*)?$/s;
/** A test's name, as pytest and cargo write it, or a remark in brackets. */
const REMARK = /::.*| \([^()]*\)$/s;

export interface Place {
  file: string;
  line?: number;
}

/** A reference as a path from the root, with forward slashes. Undefined where it points outside. */
export function placeOf(reference: string, root: string): Place | undefined {
  const text = reference.slice(0, 1000).replaceAll("`", "").trim().replace(REMARK, "");
  const suffix = LINE_SUFFIX.exec(text);
  const path = resolve(root, text.slice(0, suffix?.index).replaceAll("\\", "/"));
  const file = relative(root, path).replaceAll(sep, "/");
  return file && isInside(root, path) ? { file, line: suffix ? Number(suffix[1]) : undefined } : undefined;
}

/** Whether the repository really has this file, and the file this line. */
export function exists({ file, line }: Place, root: string): boolean {
  try {
    const path = realpathSync(resolve(root, file));
    const stats = statSync(path);
    if (!isInside(realpathSync(root), path) || file.split("/").includes(".git") || !stats.isFile()) return false;
    return line === undefined || (line >= 1 && stats.size <= MAX_EVIDENCE_BYTES && hasLine(readFileSync(path), line));
  } catch {
    // Whatever keeps Archer from seeing it, it is no evidence.
    return false;
  }
}

/** The ids of the met criteria whose every piece of evidence has since gone from the tree. */
export function lostEvidence({ criteria }: Proof, root: string): string[] {
  const isThere = (reference: string): boolean => {
    const place = placeOf(reference, root);
    return place !== undefined && exists(place, root);
  };
  return criteria.filter(({ status, evidence }) => status === "met" && !evidence.some(isThere)).map(({ id }) => id);
}

function hasLine(content: Buffer, line: number): boolean {
  let start = 0;
  for (let current = 1; current < line; current++) {
    start = content.indexOf("\n", start) + 1;
    if (start === 0) return false;
  }
  return start < content.length;
}
