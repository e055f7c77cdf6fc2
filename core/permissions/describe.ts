import { printable, type ToolRequest } from "../protocol/index.ts";
import { shownPath } from "./places.ts";

/** Never shortened: the user approves what this shows. */
export function describeRequest(request: ToolRequest, root: string): string {
  return printable(actionOf(request, root));
}

function actionOf(request: ToolRequest, root: string): string {
  switch (request.kind) {
    case "shell": {
      const folder = shownPath(request.cwd, root);
      return folder === "." ? request.command : `(in ${folder}) ${request.command}`;
    }
    case "read":
    case "write":
      return `${request.kind} ${request.paths.map((path) => shownPath(path, root)).join(", ")}`;
    case "fetch":
      return `fetch ${request.url}`;
    case "other":
      return `${request.tool} ${request.detail}`.trim();
  }
}
