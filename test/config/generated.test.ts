import { expect, test } from "vitest";
import { renderJsonSchema } from "../../core/config/authoring/json-schema.ts";
import { renderReference } from "../../core/config/authoring/reference.ts";

// `npm run generate` writes both files anew.

test("the JSON Schema is current", async () => {
  await expect(renderJsonSchema()).toMatchFileSnapshot("../../schema/config.schema.json");
});

test("the reference page is current, and explains every key", async () => {
  expect(renderReference()).not.toContain("undefined");
  await expect(renderReference()).toMatchFileSnapshot("../../docs/configuration.md");
});
