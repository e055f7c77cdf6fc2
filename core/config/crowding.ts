import { CST, Lexer } from "yaml";

export const MOST_ENTRIES = 50_000;

const ENTRY_MARK = /^(seq-item-ind|explicit-key-ind|map-value-ind|comma|flow-(map|seq)-(start|end)|anchor|tag|alias)$/;

/** The parser takes seconds for a megabyte of tiny values. The lexer is quick, and can stop early. */
export function isCrowded(text: string): boolean {
  if (text.length <= MOST_ENTRIES) return false;
  let entries = 0;
  for (const token of new Lexer().lex(text)) {
    if (ENTRY_MARK.test(CST.tokenType(token) ?? "") && ++entries > MOST_ENTRIES) return true;
  }
  return false;
}
