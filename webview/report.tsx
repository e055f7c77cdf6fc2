import "./report.css";
import type { VNode } from "preact";
import { act } from "./host.ts";
import { renderMarkdown } from "./markdown.ts";
import type { ReportPage } from "./messages.ts";
import { placeOf } from "./places.ts";

export function Report({ run, title, markdown }: ReportPage): VNode {
  function openPlace(event: MouseEvent): void {
    const place = placeOf((event.target as Element).closest("a")?.dataset.place ?? "");
    if (!place) return;
    // The editor would scroll to the top for the link's `#`.
    event.preventDefault();
    event.stopPropagation();
    act("openFile", { run, ...place });
  }
  return (
    <main class="report">
      <p class="muted">{title}</p>
      <article onClick={openPlace} dangerouslySetInnerHTML={{ __html: renderMarkdown(markdown) }} />
    </main>
  );
}
