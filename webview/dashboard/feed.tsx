import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatTime, printable, type FeedLine } from "../../core/protocol/index.ts";
import { Section } from "../parts.tsx";

export function Feed({ lines }: { lines: FeedLine[] }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (isAtEnd.current) box.current?.scrollTo({ top: box.current.scrollHeight });
  }, [lines.at(-1)?.sequence]);

  function notePosition(): void {
    const { scrollHeight, scrollTop, clientHeight } = box.current!;
    isAtEnd.current = scrollHeight - scrollTop - clientHeight < 24;
  }
  return (
    <Section title="Activity">
      <div class="feed" role="log" aria-live="off" tabIndex={0} ref={box} onScroll={notePosition}>
        {lines.map(({ sequence, at, step, tone, text }) => (
          <div key={sequence}>
            <time class="muted">{formatTime(at)}</time>
            <span class="muted clipped">{step}</span>
            <span class={`${tone} lines`}>{printable(text)}</span>
          </div>
        ))}
      </div>
    </Section>
  );
}
