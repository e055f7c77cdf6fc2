import { workspace } from "vscode";
import type { PermissionMode } from "../core/protocol/index.ts";

interface Settings {
  openCodePath: string;
  permissionMode: PermissionMode;
  serverIdleMinutes: number;
  openDashboardOnStart: boolean;
  openChangesOnReview: boolean;
}

/** The defaults are in package.json. */
export function setting<K extends keyof Settings>(key: K): Settings[K] {
  return workspace.getConfiguration("archer").get<Settings[K]>(key)!;
}
