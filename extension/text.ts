import { oneLine } from "../core/protocol/index.ts";

/** Notifications and input prompts turn `[label](command:…)` into a link. Foreign text must not make one. */
export function forNotification(text: string, length = 600): string {
  return oneLine(text, length).replaceAll("](", "]\u200b(");
}

/** The status bar and the pickers turn `$(name)` into an icon. */
export function withoutIcons(text: string): string {
  return oneLine(text).replaceAll("$(", "$\u200b(");
}

export function joined(...parts: (string | false | 0 | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
