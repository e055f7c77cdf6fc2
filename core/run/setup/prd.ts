import { ArcherError, formatBytes, oneLine } from "../../protocol/index.ts";
import { decodeText } from "../../system/text.ts";

const MOST_PRD_BYTES = 1024 * 1024;

/** Stops reading as soon as the text cannot be within the limit, even as UTF-16. */
export async function readPrd(source: AsyncIterable<Uint8Array>): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of source) {
    bytes += chunk.length;
    if (bytes > MOST_PRD_BYTES * 4) throw prdTooLarge();
    chunks.push(chunk);
  }
  return decodeText(Buffer.concat(chunks));
}

export function checkPrd(prd: string | undefined, { required }: { required: boolean }): string {
  if (prd === undefined || prd.trim() === "") {
    if (!required) return "";
    throw new ArcherError(
      "usage",
      prd === undefined
        ? "There is no feature description (PRD) to work from."
        : "The feature description (PRD) is empty.",
      {
        cure: 'Give one, as in `archer "Add a dark mode"` or `archer --prompt-file prd.md`.',
      },
    );
  }
  if (Buffer.byteLength(prd) > MOST_PRD_BYTES) throw prdTooLarge();
  if (prd.includes("\0")) {
    throw new ArcherError("usage", "The PRD is not plain text.", {
      cure: "Save it as Markdown or text, in UTF-8. A PDF or an image can go along with --file.",
    });
  }
  return prd;
}

function prdTooLarge(): ArcherError {
  return new ArcherError("usage", `The PRD is larger than the limit of ${formatBytes(MOST_PRD_BYTES)}.`, {
    cure: "Shorten it, and attach the rest with --file.",
  });
}

/** The first line that says something, without its Markdown marks. */
export function titleOf(prd: string): string | undefined {
  const body = prd.replace(/^---\n[^]*?\n---\n/, "");
  const line = body
    .split("\n")
    .find((candidate) => /[\p{L}\p{N}]/u.test(candidate) && !candidate.trimStart().startsWith("<!--"));
  return line && oneLine(line.replace(/^\s*#+\s+/, ""), 120);
}
