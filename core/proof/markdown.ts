import MarkdownIt, { type Token } from "markdown-it";

// HTML is recognised only so that a comment's content is not taken for text. Nothing is rendered.
const parser = new MarkdownIt({ html: true }).disable(["inline", "linkify", "replacements", "smartquotes"]);

/** The block structure of a text. An `inline` token holds its source in `content`. */
export function blocksOf(markdown: string): Token[] {
  return parser.parse(markdown, {});
}

export function isArcherBlock({ type, info }: Token): boolean {
  return type === "fence" && /^(json\W+)?archer(\W+json)?$/i.test(info.trim());
}
