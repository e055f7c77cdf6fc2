import type { Proof } from "../../../core/protocol/index.ts";
import { pane, remembered, Scroller, theme, type Widget } from "../kit/index.ts";
import { proofLines } from "./proof-lines.ts";

/** From this width on, the proof has a pane of its own under the steps. */
export const WIDE_SCREEN = 130;

export class ProofPane {
  readonly #scroller = new Scroller();
  readonly #lines = remembered(proofLines);

  draw(proof: Proof): Widget {
    const content = this.#scroller.draw((width) => {
      const shown = this.#lines(proof, width).slice(1);
      return shown.length > 0 ? shown : [theme.muted("No checks, findings or criteria.")];
    });
    return pane({ title: "Proof", foot: () => this.#scroller.position }, content);
  }
}
