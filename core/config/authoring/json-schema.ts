import * as z from "zod/mini";
import { configSchema, notes } from "../schema.ts";

/** The content of schema/config.schema.json. */
export function renderJsonSchema(): string {
  const schema = z.toJSONSchema(configSchema, {
    target: "draft-7",
    override({ zodSchema, jsonSchema }) {
      const { description, otherwise } = notes.get(zodSchema) ?? {};
      if (description) jsonSchema.description = otherwise ? `${description} Default: ${otherwise}.` : description;
      // The loader reads a section without a value, such as a bare `defaults:`, as an empty one.
      if (jsonSchema.type === "object" && !jsonSchema.required) Object.assign(jsonSchema, { type: ["object", "null"] });
    },
  });
  return `${JSON.stringify({ title: "Archer config", ...schema }, undefined, 2)}\n`;
}
