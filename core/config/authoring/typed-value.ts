import * as z from "zod/mini";
import type { KeyPath } from "../mistakes.ts";
import { definitionOf, expectationAt, formsAt } from "../schema-walk.ts";

/** What a person typed into a field, as the value of a key. An empty field unsets it, and commas part a list. */
export function typedValue(at: KeyPath, text: string): { value: unknown; fault?: string } {
  if (text.trim() === "") return { value: undefined };
  const forms = formsAt(at);
  const types = forms.map((form) => definitionOf(form).type);
  const items = text.split(",").map((item) => item.trim());
  const value = types.includes("array") ? items.filter(Boolean) : types.includes("number") ? Number(text) : text.trim();
  const isValid = forms.some((form) => z.safeParse(form, value).success);
  return { value, fault: isValid ? undefined : `It must be ${expectationAt(at)}.` };
}
