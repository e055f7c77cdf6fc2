import { findingLabel, oneLine, type RunState } from "../../../core/protocol/index.ts";
import { pick, textPrompt, type Binding, type Screen } from "../kit/index.ts";

/** The key that dismisses an open finding with a reason, while there is one. */
export function dismissKeys(
  screen: Screen,
  state: RunState,
  dismiss: (finding: string, reason: string) => unknown,
): Binding[] {
  const open = state.proof.findings.filter(({ status }) => status === "open");

  async function run(): Promise<void> {
    const finding = open.length === 1 ? open[0] : await screen.ask(pick("Dismiss which finding?", open, findingLabel));
    if (!finding) return;
    const reason = await screen.ask(
      textPrompt({
        title: `Dismiss ${finding.id}`,
        text: findingLabel(finding),
        placeholder: "why it needs no fix",
        action: "dismiss",
        validate: (text) => (text ? undefined : "Give a reason: it goes on record."),
      }),
    );
    if (!reason) return;
    await dismiss(finding.id, reason);
    screen.flash(`Dismissed ${oneLine(finding.id)}`);
  }

  return open.length > 0
    ? [{ keys: ["x"], label: "dismiss", about: "dismiss an open finding, with a reason", run }]
    : [];
}
