import { compositeTuiLine, stripTerminalSequences } from "@earendil-works/pi-tui";
import { hints, type Binding } from "./keys.ts";
import { lines, rows, type Widget } from "./layout.ts";
import { pane, PANE_FRAME } from "./pane.ts";
import { Scroller } from "./scroller.ts";
import { theme, type Ink } from "./theme.ts";

/** Keys typed this soon after a dialog came up by itself were meant for what was there before. */
const GUARD_MS = 500;
const WIDTH = 84;

export interface DialogSpec {
  title: string;
  note?(): string;
  ink?: Ink;
  /** The most that it takes, in cells. */
  width?: number;
  /** Styled lines. They scroll where the screen is too small for them. */
  body(width: number): readonly string[];
  /** Lines that stay in sight under the body. */
  field?(width: number): readonly string[];
  keys: Binding[];
  /** Keys of the screen that work under the dialog, and under its guard too. */
  screenKeys?: Binding[];
  /** Gets what no binding takes. */
  type?(data: string): void;
  /** For a dialog that the user did not ask for: it takes no key until the keyboard has been still for a moment. */
  guarded?: boolean;
}

export class Dialog {
  readonly #scroller = new Scroller();
  #guard?: NodeJS.Timeout;

  constructor(readonly spec: DialogSpec) {}

  get isGuarding(): boolean {
    return this.#guard !== undefined;
  }

  /** Starts the guard, or starts it over. */
  guard(onEnd: () => void): void {
    if (!this.spec.guarded) return;
    clearTimeout(this.#guard);
    this.#guard = setTimeout(() => {
      this.#guard = undefined;
      onEnd();
    }, GUARD_MS).unref();
  }

  keys(): Binding[] {
    return [
      ...this.spec.keys,
      ...this.#scroller.pageKeys(),
      { keys: ["up", ...(this.spec.type ? [] : (["k"] as const))], run: () => this.#scroller.scroll(-1) },
      { keys: ["down", ...(this.spec.type ? [] : (["j"] as const))], run: () => this.#scroller.scroll(1) },
    ];
  }

  /** Its cells have the terminal's own background, which masks what lies under them. The first and last lines stay. */
  over(background: Widget): Widget {
    return (area) => {
      const { spec } = this;
      const dimmed = (line: string, row: number): string =>
        row === 0 || row === area.height - 1
          ? line
          : theme.muted(stripTerminalSequences(line).replaceAll(/[─-╿]+/g, theme.border));
      const frame = background({ ...area, targets: [] }).map(dimmed);
      const width = Math.max(1, Math.min(spec.width ?? WIDTH, area.width - 6));
      const inner = Math.max(1, width - PANE_FRAME.width);
      const [body, field] = [spec.body(inner), spec.field?.(inner) ?? []];
      const below = [...(body.length > 0 && field.length > 0 ? [""] : []), ...field, ""];
      const height = Math.max(0, Math.min(area.height - 2, body.length + below.length + 1 + PANE_FRAME.height));
      const [x, y] = [(area.width - width) >> 1, (area.height - height) >> 1];
      const content = rows(
        [{ share: 1 }, this.#scroller.draw(() => body)],
        [below.length, lines(below)],
        [1, hints(this.isGuarding ? [] : spec.keys)],
      );
      const options = { title: spec.title, note: spec.note?.(), ink: spec.ink ?? "accent" };
      const box = pane({ ...options, foot: () => this.#scroller.position }, content)({ ...area, x, y, width, height });
      return frame.map((line, row) => {
        const cover = box[row - y];
        return cover === undefined ? line : compositeTuiLine(line, ` ${cover} `, x - 1, width + 2, area.width);
      });
    };
  }
}
