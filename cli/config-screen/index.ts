import { catalogModels, type Where } from "../../core/config/authoring/index.ts";
import { repositoryRoot, type Archer } from "../../core/index.ts";
import { modelNames } from "../../core/protocol/index.ts";
import { Screen } from "../screens/kit/index.ts";
import { Drafts } from "./drafts.ts";
import { ConfigView } from "./view.ts";

/** The screen opens at once, and the models arrive while it is up. */
export async function editConfig(archer: Archer, directory: string, env: Where["env"]): Promise<void> {
  const drafts = await Drafts.open({ env, root: await repositoryRoot(directory, env) });
  const screen = new Screen(env);
  const closed = new AbortController();
  let models: string[] = [];
  const fetchModels = async (): Promise<void> => {
    const own = await archer.models(directory).catch(() => []);
    models = modelNames(own.length > 0 ? own : await catalogModels(env, closed.signal));
    screen.redraw();
  };
  void fetchModels();
  await screen.show(new ConfigView(screen, drafts, () => models));
  closed.abort();
}
