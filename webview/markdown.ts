import MarkdownIt from "markdown-it";
import { printable } from "../core/protocol/index.ts";
import { placeOf } from "./places.ts";

const markdown = new MarkdownIt({ html: false }).disable("image");
const { escapeHtml } = markdown.utils;

// Any other address, such as `command:`, stays the text that it was.
markdown.validateLink = (address) => /^https?:\/\//i.test(address) || placeOf(address) !== undefined;

function linkTo(place: string): string {
  return `<a href="#" data-place="${escapeHtml(place)}">`;
}

const PLACE_IN_TEXT = /(?<![\p{L}\p{N}_@./:-])([\p{L}\p{N}_@./-]{1,300}\.\p{L}\w{0,9}:\d{1,9}(?:-\d+)?)/u;

markdown.core.ruler.push("places", ({ tokens }) => {
  let isInLink = false;
  for (const token of tokens.flatMap(({ children }) => children ?? [])) {
    if (token.type === "link_open" || token.type === "link_close") isInLink = token.type === "link_open";
    else if (isInLink) token.info = "linked";
  }
});

markdown.renderer.rules.text = (tokens, index) => {
  const { content, info } = tokens[index]!;
  if (info === "linked") return escapeHtml(content);
  const pieces = content.split(PLACE_IN_TEXT);
  return pieces.map((piece, at) => (at % 2 ? `${linkTo(piece)}${escapeHtml(piece)}</a>` : escapeHtml(piece))).join("");
};

markdown.renderer.rules.code_inline = (tokens, index) => {
  const { content, info } = tokens[index]!;
  const code = `<code>${escapeHtml(content)}</code>`;
  const place = info === "linked" ? undefined : placeOf(content);
  // Without a line or a folder, `user.name` is more likely code than a file.
  return place && (place.line || /^\S+\/\S+$/.test(content)) ? `${linkTo(content)}${code}</a>` : code;
};

markdown.renderer.rules.link_open = (tokens, index) => {
  const address = String(tokens[index]!.attrGet("href"));
  if (placeOf(address)) return linkTo(markdown.normalizeLinkText(address));
  // An empty address never gets to `validateLink`.
  if (!address) return "<a>";
  return `<a href="${escapeHtml(address)}" title="${escapeHtml(address)}">`;
};

/** An agent's Markdown as HTML that runs nothing and loads nothing. References to files carry `data-place`. */
export function renderMarkdown(text: string): string {
  return markdown.render(printable(text));
}
