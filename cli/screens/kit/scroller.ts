import type { Binding } from "./keys.ts";
import { lines, type Widget } from "./layout.ts";

/** How far a text is scrolled. It outlives the frames. */
export class Scroller {
  #top = 0;
  #height = 1;
  #length = 0;

  /** With `follows`, a text that is scrolled to its end stays there as it grows. */
  constructor(private readonly follows = false) {}

  scroll(by: number): void {
    this.#top = Math.max(0, Math.min(this.#top + by, this.#length - this.#height));
  }

  reset(): void {
    this.#top = 0;
  }

  get isAtEnd(): boolean {
    return this.#top + this.#height >= this.#length;
  }

  /** Which lines are on show, where not all of them are. */
  get position(): string {
    if (this.#length <= this.#height) return "";
    return `${this.#top + 1}–${this.#top + this.#height} of ${this.#length}${this.isAtEnd ? "" : " ↓"}`;
  }

  pageKeys(): Binding[] {
    const page = Math.max(1, this.#height - 1);
    return [
      { keys: ["pageUp"], label: "scroll up", minor: true, run: () => this.scroll(-page) },
      { keys: ["pageDown"], label: "scroll down", minor: true, run: () => this.scroll(page) },
    ];
  }

  draw(content: (width: number) => readonly string[]): Widget {
    return (area) => {
      const all = content(area.width);
      const keepsToEnd = this.follows && this.isAtEnd;
      [this.#length, this.#height] = [all.length, area.height];
      this.scroll(keepsToEnd ? Infinity : 0);
      area.targets.push({ ...area, wheel: (by) => this.scroll(by) });
      return lines(all.slice(this.#top, this.#top + area.height))(area);
    };
  }
}
