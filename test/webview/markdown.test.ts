import fc from "fast-check";
import { expect, test } from "vitest";
import { renderMarkdown } from "../../webview/markdown.ts";
import { placeOf } from "../../webview/places.ts";

const places = (text: string) => [...renderMarkdown(text).matchAll(/data-place="([^"]*)"/g)].map(([, place]) => place);

test("references to files become links, in prose, in code and as link targets", () => {
  expect(places("See src/a.ts:12, `文档/é x.ts:3`, `lib/b.py` and [this](src/c.ts#L7).")).toEqual([
    "src/a.ts:12",
    "文档/é x.ts:3",
    "lib/b.py",
    "src/c.ts#L7",
  ]);
  expect(placeOf("src/a.ts:12-20")).toEqual({ file: "src/a.ts", line: 12 });
});

test("what only looks like a file stays as it is", () => {
  expect(places("`user.name`, 10:30, v1.2:3, http://example.com:8080/x, [a.ts:1](https://example.com)")).toEqual([]);
});

test("no text yields a tag, an attribute or an address that could run or load something", () => {
  const pieces = [
    "<script>",
    "<img src=x onerror=a()>",
    "![",
    "[",
    "](",
    ")",
    "command:x",
    "javascript:a()",
    "vscode://x",
    '"',
    "`",
  ];
  const more = ["https://e.invalid/p.png", "a.ts:1", "<", ">", " ", "\n", "\n\n", "[r]: ", "[r]", "&#58;", "\u001b[2J"];
  const allowed =
    /<\/?(?:p|code|pre|blockquote|a)>|<code class="[^"<>]*">|<a href="(?:#" data-place="[^"<>]*|https?:[^"<>]*" title="[^"<>]*)">/g;
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces, ...more), { size: "medium" }), (parts) => {
      const rest = renderMarkdown(parts.join("")).replaceAll(allowed, "").replaceAll("<br>", "");
      expect(rest).not.toContain("<");
      expect(rest).not.toContain("\u001b");
    }),
    { numRuns: 1000 },
  );
});
