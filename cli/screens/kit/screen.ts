import type { Component, TuiMouseEvent, TuiMouseEventResult } from "@earendil-works/pi-tui";
import type { Env } from "../../../core/history.ts";
import { problemOf } from "../../../core/protocol/index.ts";
import { Dialog } from "./dialog.ts";
import { findBinding, hints, type Binding } from "./keys.ts";
import { clickable, inset, lines, rows, type MouseTarget, type Rect, type Widget } from "./layout.ts";
import { help, problemNotice, type Prompt } from "./prompts.ts";
import { FullScreen } from "./terminal.ts";
import { clean } from "./text.ts";
import { theme, type Ink } from "./theme.ts";

const FLASH_MS = 4000;

/** What a screen shows. It is asked for every frame, and there is a frame after every key and click. */
export interface View {
  /** Everything but the last line, which has the hints. */
  draw(size: Pick<Rect, "width" | "height">): Widget;
  keys(): Binding[];
  /** A dialog that follows from the view's state. It is the same object for as long as it is the same question. */
  dialog?(): Dialog | undefined;
  /** For a click on the last line, beside the hints. */
  clickFooter?(): unknown;
}

/** A full-screen session on this process's terminal. */
export class Screen {
  readonly #terminal: FullScreen;
  #prompts: Dialog[] = [];
  #view?: View;
  #shownDialog?: Dialog;
  #targets: MouseTarget[] = [];
  #flash?: { text: string; ink: Ink; timer: NodeJS.Timeout };
  #onClose?: () => void;
  #loan?: Promise<unknown>;
  #work?: Promise<unknown>;
  readonly #notes: string[] = [];

  constructor(env: Env) {
    const root: Component = {
      capturesViewportInput: true,
      render: (width) => this.#render(width),
      handleInput: (data) => this.#press(data),
      handleMouse: (event) => this.#point(event),
      invalidate() {},
    };
    this.#terminal = new FullScreen(root, !env.NO_COLOR, () => this.close());
  }

  /** Resolves after `close` or a signal, once the terminal is as it was. */
  async show(view: View): Promise<void> {
    this.#view = view;
    await new Promise<void>((resolve) => {
      this.#onClose = resolve;
      this.#terminal.take();
    });
    await Promise.allSettled([this.#loan, this.#work]);
    await this.#terminal.release();
    for (const note of this.#notes) console.log(clean(note));
  }

  replace(view: View): void {
    this.#view &&= view;
    this.redraw();
  }

  /** For what the user still needs after the screen has gone: it is printed then. */
  leaveBehind(note: string): void {
    this.#notes.push(note);
  }

  close(): void {
    this.#view = undefined;
    this.#onClose?.();
  }

  /** Lends the terminal to `work`, after any earlier borrower, and comes back afterwards. */
  suspend<Result>(work: () => Promise<Result>): Promise<Result> {
    // Ctrl+C is a signal meanwhile, and is meant for the borrower.
    const ignore = (): void => {};
    process.on("SIGINT", ignore);
    const loan = Promise.allSettled([this.#loan])
      .then(() => this.#terminal.release())
      .then(work)
      .finally(() => {
        process.off("SIGINT", ignore);
        this.#shownDialog = undefined;
        if (this.#view && this.#loan === loan) this.#terminal.take();
      });
    this.#loan = loan;
    return loan;
  }

  /** Takes no key or click until `work` is done, so that nothing is started twice or left half done. */
  async whileBusy<Result>(label: string, work: () => Promise<Result>): Promise<Result> {
    this.flash(label, "muted");
    try {
      return await (this.#work = work());
    } finally {
      this.#work = undefined;
      this.endFlash();
    }
  }

  /** For a change that no key or click caused. */
  redraw(): void {
    if (this.#view) this.#terminal.redraw();
  }

  ring(): void {
    this.#terminal.ring();
  }

  ask<Answer>(prompt: Prompt<Answer>): Promise<Answer> {
    return new Promise((resolve) => {
      const answer = (value: Answer): void => {
        this.#prompts = this.#prompts.filter((other) => other !== dialog);
        resolve(value);
      };
      const dialog = new Dialog(prompt(answer));
      this.#prompts.push(dialog);
      this.redraw();
    });
  }

  /** A line in place of the hints, for a few seconds or until the next key. */
  flash(text: string, ink: Ink = "good"): void {
    this.endFlash();
    this.#flash = { text: clean(text).replaceAll("\n", " "), ink, timer: setTimeout(() => this.endFlash(), FLASH_MS) };
    this.#flash.timer.unref();
    this.redraw();
  }

  /** Does something that the user asked for, and shows why where it fails. */
  attempt(action: () => unknown): void {
    const run = async (): Promise<unknown> => action();
    void run()
      .catch((error: unknown) => this.ask(problemNotice(problemOf(error))))
      .finally(() => this.redraw());
  }

  endFlash(): void {
    clearTimeout(this.#flash?.timer);
    this.#flash = undefined;
    this.redraw();
  }

  /** The view's own keys, and `?` before the last of them, which closes the view. */
  #keys(view: View): Binding[] {
    const keys = view.keys();
    return keys.toSpliced(-1, 0, { keys: ["?"], label: "keys", run: () => this.ask(help(keys)) });
  }

  /** The dialog on top. One that has just come to the top starts its guard. */
  #dialog(): Dialog | undefined {
    const dialog = this.#prompts.at(-1) ?? this.#view?.dialog?.();
    if (dialog !== this.#shownDialog) dialog?.guard(() => this.redraw());
    return (this.#shownDialog = dialog);
  }

  #render(width: number): string[] {
    const [view, dialog, height] = [this.#view, this.#dialog(), this.#terminal.rows];
    this.#targets = [];
    if (!view) return [];
    const keys = dialog ? (dialog.spec.screenKeys ?? []) : this.#keys(view);
    const footer = this.#flash ? lines([theme[this.#flash.ink](this.#flash.text)]) : hints(keys);
    const frame = rows(
      [{ share: 1 }, view.draw({ width, height: height - 1 })],
      [1, clickable(() => view.clickFooter?.(), inset(footer))],
    );
    return (dialog ? dialog.over(frame) : frame)({ x: 0, y: 0, width, height, targets: this.#targets });
  }

  #press(data: string): void {
    if (!this.#view || this.#work) return;
    this.endFlash();
    const dialog = this.#dialog();
    const screenKey = findBinding(dialog ? (dialog.spec.screenKeys ?? []) : this.#keys(this.#view), data);
    const binding = screenKey ?? findBinding(dialog?.keys() ?? [], data);
    if (dialog?.isGuarding && !screenKey) dialog.guard(() => this.redraw());
    else if (binding) this.attempt(() => binding.run());
    else dialog?.spec.type?.(data);
  }

  /** A press stays unhandled, so that dragging still selects text. */
  #point({ type, button, x, y, wheelDelta = 0 }: TuiMouseEvent): TuiMouseEventResult | undefined {
    const under = this.#targets.filter((at) => x >= at.x && x < at.x + at.width && y >= at.y && y < at.y + at.height);
    if (type === "wheel") under.findLast((target) => target.wheel)?.wheel?.(wheelDelta);
    const clicked = type === "click" && button === "left" ? under.findLast((target) => target.click) : undefined;
    if (clicked && !this.#work) this.attempt(() => clicked.click?.(y - clicked.y));
    return clicked || type === "wheel" ? { handled: true } : undefined;
  }
}
