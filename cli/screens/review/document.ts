import { problemOf } from "../../../core/protocol/index.ts";
import { remembered, theme, type Screen } from "../kit/index.ts";
import { problemLines } from "../parts/step-lines.ts";

export interface Source {
  /** The text is read again when this changes. */
  key: string;
  read(): Promise<string | undefined>;
  draw: (text: string, width: number) => readonly string[];
  whenEmpty: string;
}

type Content = (width: number) => readonly string[];

/** The text on show, which is read in the background and laid out once. */
export class Document {
  #key?: string;
  #content: Content = () => [];

  constructor(private readonly screen: Screen) {}

  lines(source: Source, width: number): readonly string[] {
    if (source.key !== this.#key) {
      [this.#key, this.#content] = [source.key, () => []];
      void contentOf(source).then((content) => {
        if (source.key !== this.#key) return;
        this.#content = remembered(content);
        this.screen.redraw();
      });
    }
    return this.#content(width);
  }
}

async function contentOf(source: Source): Promise<Content> {
  try {
    const text = await source.read();
    return (width) => (text ? source.draw(text, width) : [theme.muted(source.whenEmpty)]);
  } catch (error) {
    return (width) => problemLines(problemOf(error), width);
  }
}
