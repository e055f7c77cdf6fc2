import { editText, isSafeName, listSteps, SAFE_NAME, withSetting } from "../../core/config/authoring/index.ts";
import { IMPLEMENTER, oneLine } from "../../core/protocol/index.ts";
import { confirmation, textPrompt, theme, type Binding } from "../screens/kit/index.ts";
import { addStepKey, stepRows } from "./step-rows.ts";
import { headingRow, type Row, type Tab } from "./tab.ts";

export function pipelineRows(tab: Tab): Row[] {
  const own = Object.entries(tab.data.pipelines ?? {}).flatMap(([name, { description = "", steps }]): Row[] => {
    const at = ["pipelines", name];
    const keys: Binding[] = [
      addStepKey(tab, name, [...at, "steps", steps.length]),
      { keys: ["d"], label: "delete pipeline", run: () => deletePipeline(tab, name) },
    ];
    return [
      { at, depth: 1, label: name, value: theme.muted(oneLine(description)), help: description, keys },
      ...stepRows(tab, name),
    ];
  });
  const inherited = [...tab.config.pipelines]
    .filter(([, { origin }]) => origin !== tab.draft.stored.scope)
    .map(([name, { value, origin }]): Row => {
      const steps = oneLine(
        listSteps(value.steps)
          .map((step) => step.name)
          .join(", "),
      );
      const copy = (): void => putPipeline(tab, name, value);
      // A config has no key that makes a whole pipeline read-only, so a copy of such a one would write.
      const keys: Binding[] = value.readOnly ? [] : [{ keys: ["enter"], label: "copy here to edit", run: copy }];
      const help = `${value.description ?? ""}\n${steps}`.trim();
      return { at: ["pipelines", name], depth: 1, label: name, value: theme.muted(`${origin}: ${steps}`), help, keys };
    });
  return [headingRow("pipelines"), ...own, ...inherited];
}

export async function addPipeline(tab: Tab): Promise<void> {
  const validate = (name: string): string | undefined => {
    if (!isSafeName(name)) return `It must be ${SAFE_NAME}.`;
    return Object.hasOwn(tab.data.pipelines ?? {}, name) ? "This file has a pipeline of that name." : undefined;
  };
  const name = await tab.screen.ask(
    textPrompt({ title: "New pipeline", placeholder: "its name", action: "add", validate }),
  );
  if (name) putPipeline(tab, name, { steps: [IMPLEMENTER] });
}

function putPipeline(tab: Tab, name: string, value: unknown): void {
  tab.drafts.change(tab.draft, (text) => editText(text, { kind: "set", at: ["pipelines", name], value }));
  tab.select(["pipelines", name, "steps", 0]);
}

async function deletePipeline(tab: Tab, name: string): Promise<void> {
  if (!(await tab.screen.ask(confirmation({ title: `Delete the pipeline ${name}?` }, "delete")))) return;
  tab.drafts.change(tab.draft, (text) => withSetting(text, ["pipelines", name], undefined));
}
