import { formatTime, oneLine, type FeedLine, type RunState } from "../../../core/protocol/index.ts";
import { clean, fit, pane, remembered, Scroller, theme, widest, wrap, type Widget } from "../kit/index.ts";

const MOST_NAME_WIDTH = 16;

export class FeedPane {
  readonly scroller = new Scroller(true);
  readonly #lines = remembered(feedLines);
  #feed: readonly FeedLine[] = [];

  draw({ feed, steps }: RunState): Widget {
    // The feed holds still while the user reads back in it.
    if (this.scroller.isAtEnd) this.#feed = feed;
    const nameWidth = Math.min(MOST_NAME_WIDTH, widest(steps.map(({ name }) => name)));
    const foot = (): string => (this.scroller.isAtEnd ? "" : "paused · PgDn follows again");
    return pane(
      { title: "Events", foot },
      this.scroller.draw((width) => this.#lines(this.#feed, nameWidth, width)),
    );
  }
}

/** Routine lines are cut at the border. The others are worth their whole text. */
function feedLines(feed: readonly FeedLine[], nameWidth: number, width: number): string[] {
  return feed.flatMap(({ at, step = "", tone, text }) => {
    const lead = `${theme.muted(formatTime(at))} ${theme.accent(fit(oneLine(step), nameWidth))} `;
    const styled = theme[tone](clean(text));
    return tone === "muted" && !text.includes("\n") ? lead + styled : wrap(styled, width, lead);
  });
}
