import { constants } from "node:os";
import {
  ProcessTerminal,
  setCapabilityOverrides,
  TuiAltScreen,
  type Component,
  type TerminalColors,
} from "@earendil-works/pi-tui";
import { setTheme } from "./theme.ts";

const FOCUS_IN = "\x1b[I";
const COLOR_TIMEOUT_MS = 150;
const ENDING_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Few terminals announce a new theme, but most say when they get the focus back, which is the time to ask. */
class FocusAwareTerminal extends ProcessTerminal {
  onFocus?: () => void;

  override start(onInput: (data: string) => void, onResize: () => void): void {
    super.start((data) => (data === FOCUS_IN ? this.onFocus?.() : onInput(data)), onResize);
  }
}

/** The alternate screen, which can be taken and given back any number of times. pi-tui gives it back after a crash. */
export class FullScreen {
  readonly #terminal = new FocusAwareTerminal();
  readonly #tui = new TuiAltScreen(this.#terminal, false, undefined, { wheelScrollLines: 3 });
  #colorsAnswered?: Promise<void>;
  #isTaken = false;

  constructor(
    root: Component,
    private readonly colors: boolean,
    private readonly onSignal: () => void,
  ) {
    // A report's links are shown with their address, never hidden behind their text.
    setCapabilityOverrides({ hyperlinks: false, images: null });
    setTheme({ colors });
    this.#tui.setLayoutRoot(root);
    this.#tui.setFocus(root);
    this.#tui.onTerminalColorSchemeChange(() => this.#askForColors());
    this.#terminal.onFocus = () => this.#askForColors();
    // After a hang-up every use of the terminal fails, and there is nobody left to tell.
    process.stdin.on("error", () => {});
  }

  get rows(): number {
    return this.#terminal.rows;
  }

  take(): void {
    if (this.#isTaken) return;
    this.#isTaken = true;
    for (const signal of ENDING_SIGNALS) process.prependListener(signal, this.#signalled);
    this.#tui.start();
    // A frame that was asked for while it was stopped makes pi-tui skip every later one that is not forced.
    this.#tui.requestRender(true);
    this.#tui.setTerminalColorSchemeNotifications(true);
    this.#askForColors();
  }

  /** Waits for the terminal's answers first, or the next program would read them as typed text. */
  async release(): Promise<void> {
    await this.#colorsAnswered;
    if (this.#isTaken) await this.#terminal.drainInput(200, 20);
    this.#releaseNow();
  }

  redraw(): void {
    this.#tui.requestRender();
  }

  ring(): void {
    this.#terminal.write("\x07");
  }

  #releaseNow(): void {
    if (!this.#isTaken) return;
    this.#isTaken = false;
    for (const signal of ENDING_SIGNALS) process.off(signal, this.#signalled);
    this.#tui.stop({ preserveScreen: true });
    this.#tui.setTerminalColorSchemeNotifications(false);
  }

  /** A command that listens for the signal decides how it ends. Any other ends as it would have without a screen. */
  readonly #signalled = (signal: NodeJS.Signals): void => {
    this.#releaseNow();
    if (process.listenerCount(signal) === 0) process.exit(128 + constants.signals[signal]);
    this.onSignal();
  };

  #askForColors(): void {
    if (!this.colors) return;
    const apply = ({ background }: TerminalColors): void => {
      if (background) setTheme({ background, colors: true });
      this.redraw();
    };
    this.#colorsAnswered = this.#tui
      .queryTerminalColors({ timeoutMs: COLOR_TIMEOUT_MS, onLateReply: apply })
      .then(apply);
  }
}
