import type * as z from "zod/mini";
import type { KeyPath } from "./mistakes.ts";
import { configSchema, notes, type Note } from "./schema.ts";

type Schema = z.core.$ZodType;

interface KeyInfo extends Note {
  name: string;
  required: boolean;
}

export function definitionOf(schema: Schema): z.core.$ZodTypes["_zod"]["def"] {
  return (schema as z.core.$ZodTypes)._zod.def;
}

/** The forms that the value at a path may take. */
export function formsAt(path: KeyPath): Schema[] {
  return path.reduce(
    (forms, segment) => [...new Set(forms.flatMap((form) => childOf(form, segment)).flatMap(formsOf))],
    formsOf(configSchema),
  );
}

/** The keys that the mapping at a path may hold. */
export function keysAt(path: KeyPath): KeyInfo[] {
  return formsAt(path).flatMap((form) => {
    const definition = definitionOf(form);
    if (definition.type !== "object") return [];
    return Object.entries(definition.shape).map(([name, value]) => ({
      ...notes.get(value),
      name,
      required: definitionOf(value).type !== "optional",
    }));
  });
}

/** What the schema says of the key at a path. */
export function keyAt(path: KeyPath): KeyInfo | undefined {
  return keysAt(path.slice(0, -1)).find(({ name }) => name === path.at(-1));
}

/** What the value at a path is the name of, if it is one. */
export function namesAt(path: KeyPath): Note["names"] {
  return formsAt(path)
    .map((form) => notes.get(form)?.names)
    .find(Boolean);
}

/** The fixed words that the value at a path may be. */
export function choicesAt(path: KeyPath): string[] {
  return formsAt(path).flatMap((form) => {
    const definition = definitionOf(form);
    if (definition.type === "boolean") return ["true", "false"];
    if (definition.type === "literal") return definition.values.map(String);
    return definition.type === "enum" ? Object.keys(definition.entries) : [];
  });
}

/** Ends the sentence "It must be …". */
export function expectationAt(path: KeyPath): string {
  return [...new Set(formsAt(path).map(expectationOf))].join(", or ");
}

function expectationOf(form: Schema): string {
  const definition = definitionOf(form);
  switch (definition.type) {
    case "array":
      return `a list, each item ${formsOf(definition.element).slice(0, 2).map(expectationOf).join(" or ")}`;
    case "object":
    case "record":
      return "a mapping";
    case "boolean":
      return "true or false";
    case "literal":
      return definition.values.join(", ");
    case "enum":
      return Object.keys(definition.entries).join(", ");
    default:
      return notes.get(form)?.expects ?? "text";
  }
}

function formsOf(schema: Schema): Schema[] {
  const definition = definitionOf(schema);
  if (definition.type === "optional") return formsOf(definition.innerType);
  return definition.type === "union" ? definition.options.flatMap(formsOf) : [schema];
}

function childOf(form: Schema, segment: string | number): Schema[] {
  const definition = definitionOf(form);
  if (typeof segment === "number") return definition.type === "array" ? [definition.element] : [];
  if (definition.type === "record") return [definition.valueType];
  return definition.type === "object" && Object.hasOwn(definition.shape, segment) ? [definition.shape[segment]!] : [];
}
