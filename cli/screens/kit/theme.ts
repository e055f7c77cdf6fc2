import {
  colorToOkhsl,
  foregroundAnsi,
  getTerminalColorMode,
  indexedColor,
  okhslColor,
  rgbColor,
  type Color,
  type RgbColor,
} from "@earendil-works/pi-tui";
import type { Tone } from "../../../core/protocol/index.ts";

export type Style = (text: string) => string;
export type Ink = Tone | "accent" | "border";
type Theme = Record<Ink | "bold" | "italic" | "underline" | "struck", Style>;

type Palette = Record<Exclude<Ink, "plain">, Color>;

const plain: Style = (text) => text;

/** For a terminal that does not tell its background: a middle grey, and the user's own colours. */
const NEUTRAL: Palette = {
  border: indexedColor(243),
  muted: indexedColor(244),
  accent: indexedColor(6),
  good: indexedColor(2),
  warning: indexedColor(3),
  bad: indexedColor(1),
};

/** The styles for the terminal as it is now. It is replaced when the background changes, so read it while drawing. */
export let theme: Theme = themeOf(NEUTRAL);

export function setTheme({ background, colors }: { background?: RgbColor; colors: boolean }): void {
  theme = themeOf(colors ? (background ? paletteOn(background) : NEUTRAL) : undefined);
}

/** Greys keep the background's tint, and every ink stands off from its lightness. */
function paletteOn({ r, g, b }: RgbColor): Palette {
  const { h, s, l } = colorToOkhsl(rgbColor(r, g, b));
  const isDark = l < 0.55;
  const away = (distance: number): number => Math.min(0.92, Math.max(0.1, isDark ? l + distance : l - distance));
  const grey = (lightness: number): Color => okhslColor(h, Math.min(s, 0.15), lightness);
  const ink = (hue: number): Color =>
    isDark ? okhslColor(hue, 0.72, Math.max(0.72, away(0.5))) : okhslColor(hue, 0.95, Math.min(0.45, away(0.5)));
  return {
    border: grey(away(0.26)),
    muted: grey(isDark ? Math.max(0.6, away(0.45)) : away(0.53)),
    accent: ink(245),
    good: ink(148),
    warning: ink(isDark ? 82 : 65),
    bad: ink(22),
  };
}

function themeOf(palette: Palette | undefined): Theme {
  const ink = (name: keyof Palette): Style =>
    palette ? between(foregroundAnsi(palette[name], getTerminalColorMode()), "\x1b[39m") : plain;
  return {
    plain,
    muted: ink("muted"),
    border: ink("border"),
    accent: ink("accent"),
    good: ink("good"),
    warning: ink("warning"),
    bad: ink("bad"),
    bold: between("\x1b[1m", "\x1b[22m"),
    italic: between("\x1b[3m", "\x1b[23m"),
    underline: between("\x1b[4m", "\x1b[24m"),
    struck: between("\x1b[9m", "\x1b[29m"),
  };
}

/** The style is opened again after one of its kind that is nested in it. */
function between(open: string, close: string): Style {
  return (text) => (text ? open + text.replaceAll(close, close + open) + close : "");
}
