import { commands, Range, window, workspace } from "vscode";
import { problemOf, type Problem } from "../core/protocol/index.ts";
import { inEditorWords } from "../webview/cures.ts";
import { editorUri } from "./paths.ts";
import { forNotification } from "./text.ts";

/** Buttons by their labels. */
export type Offers<T = unknown> = Record<string, () => T | PromiseLike<T>>;

/** Shows a notification, and does what the button that the user presses stands for. */
export async function offer<T>(
  severity: "Information" | "Warning" | "Error",
  message: string,
  offers: Offers<T>,
): Promise<T | undefined> {
  const shown = window[`show${severity}Message`](forNotification(message, 900), ...Object.keys(offers));
  // A window that is closing refuses every message, and so also the one about that.
  const choice = await shown.then(undefined, () => undefined);
  return choice === undefined ? undefined : offers[choice]!();
}

/** As `offer`, for a caller that does not wait for the user. */
export function notify(...parameters: Parameters<typeof offer<unknown>>): void {
  offer(...parameters).catch(showFailure);
}

export function showFailure(error: unknown): void {
  const problem = problemOf(error);
  notify("Error", problemText(problem), mendsFor(problem));
}

/** A notification joins lines, so each gets an ending. */
export function problemText({ message, cure }: Problem): string {
  const cause = message.trim().replaceAll(/(?<![\s:.])[ \t]*\n/g, ";\n");
  return cure ? `${cause.replace(/[^.!?]$/u, "$&.")} ${inEditorWords(cure).replaceAll("`", "")}` : cause;
}

export function command(id: string, ...args: unknown[]): () => PromiseLike<undefined> {
  return () => commands.executeCommand(id, ...args).then(() => undefined);
}

/** The buttons that take the user to where a problem is mended. */
export function mendsFor({ code, position }: Problem): Offers<undefined> {
  if (!workspace.isTrusted) return { "Manage Trust": command("workbench.trust.manage") };
  if (position) {
    const [line, column] = [position.line - 1, position.column - 1];
    const selection = new Range(line, column, line, column);
    return { "Open Config": command("vscode.open", editorUri(position.path), { selection }) };
  }
  switch (code) {
    case "no-opencode":
      return {
        "Install OpenCode": command("archer.installOpenCode"),
        "Set Path": command("archer.setOpenCodePath"),
      };
    case "no-login":
      return { "Log In": command("archer.logIn") };
    case "locked":
      return { "Show Runs": command("archer.runs.focus") };
    case "repository":
    case "dirty-tree":
    case "branch-switched":
    case "git":
      return { "Source Control": command("workbench.view.scm") };
    default:
      return workspace.workspaceFolders ? {} : { "Open Folder": command("vscode.openFolder") };
  }
}
