import type { Binding } from "./keys.ts";
import { lines, type Widget } from "./layout.ts";
import { theme } from "./theme.ts";

interface ListOptions<Item> {
  /** One styled line. Only the rows on show are asked for. */
  row(item: Item, width: number): string;
  /** After a click has selected the item. */
  onClick?(item: Item): unknown;
  /** The selection is marked more faintly while another pane has the keys. */
  inactive?: boolean;
  /** Rows that stay in sight above and below the selection. */
  margin?: number;
}

/** The selected row of a list, and how far the list is scrolled. It outlives the frames. */
export class List {
  #top = 0;

  constructor(public index = 0) {}

  selected<Item>(items: readonly Item[]): Item | undefined {
    this.move(0, items.length);
    return items[this.index];
  }

  move(by: number, length: number): void {
    this.index = Math.max(0, Math.min(this.index + by, length - 1));
  }

  keys(length: number, label = "select"): Binding[] {
    return [
      {
        keys: ["down", "j"],
        hint: "↑↓",
        label,
        about: "move the selection; also k, Home and End",
        run: () => this.move(1, length),
      },
      { keys: ["up", "k"], run: () => this.move(-1, length) },
      { keys: ["home"], run: () => this.move(-length, length) },
      { keys: ["end"], run: () => this.move(length, length) },
    ];
  }

  draw<Item>(items: readonly Item[], options: ListOptions<Item>): Widget {
    return (area) => {
      this.move(0, items.length);
      const margin = Math.min(options.margin ?? 0, (area.height - 1) >> 1);
      const nearest = Math.min(this.index - margin, Math.max(this.#top, this.index + margin - area.height + 1));
      const top = (this.#top = Math.max(0, Math.min(nearest, items.length - area.height)));
      const click = (row: number): unknown => {
        const item = items[top + row];
        if (item === undefined) return undefined;
        this.index = top + row;
        return options.onClick?.(item);
      };
      area.targets.push({ ...area, click, wheel: (by) => this.move(Math.sign(by), items.length) });
      const marker = options.inactive ? theme.muted("›") : theme.accent("❯");
      const shown = items.slice(top, top + area.height).map((item, row) => {
        const text = options.row(item, area.width - 2);
        return top + row === this.index ? `${marker} ${theme.bold(text)}` : `  ${text}`;
      });
      return lines(shown)(area);
    };
  }
}
