import { oneLine, problemOf, modelNames, type Problem, type RunOptions } from "../../core/protocol/index.ts";
import { withPrompter, type Prompter } from "./ask.ts";
import { paint, print } from "./output.ts";

const MOST_MODELS_LISTED = 30;

/** Calls `begin` again with the option that cures a refusal, as long as the user chooses one. */
export async function withOffers<T>(options: RunOptions, begin: (options: RunOptions) => Promise<T>): Promise<T> {
  try {
    return await begin(options);
  } catch (error) {
    const problem = problemOf(error);
    const offer = problem.code === "dirty-tree" ? offerForDirtyTree : problem.models ? offerModels : undefined;
    const cure = offer && (await withPrompter(undefined, (prompter) => offer(prompter, problem)));
    if (!cure) throw error;
    return withOffers({ ...options, ...cure }, begin);
  }
}

async function offerForDirtyTree(prompter: Prompter, { message }: Problem): Promise<RunOptions | undefined> {
  print(paint("warning", message));
  const choice = await prompter.choose("[i]nclude them in the first commit, use a [w]orktree, or [q]uit? >", [
    "include",
    "worktree",
    "quit",
  ]);
  if (choice?.word === "include") return { includeDirty: true };
  return choice?.word === "worktree" ? { worktree: true } : undefined;
}

async function offerModels(prompter: Prompter, { models }: Problem): Promise<RunOptions | undefined> {
  const { missing, available } = models!;
  print(paint("warning", `Your OpenCode does not offer ${missing.join(", ")}.`), "These can stand in:");
  for (let matches = available; ;) {
    const shown = matches.slice(0, MOST_MODELS_LISTED);
    print(...shown.map(({ id }, index) => `${String(index + 1).padStart(4)}  ${oneLine(id)}`));
    if (matches.length > shown.length) print(paint("muted", `      and ${matches.length - shown.length} more`));
    const typed = await prompter.ask("a number, a model, a word to search for, or nothing to quit >");
    if (!typed) return undefined;
    const model = /^\d+$/.test(typed)
      ? shown[Number(typed) - 1]?.id
      : modelNames(available).find((name) => name === typed);
    if (model) {
      print(paint("muted", "That is for this run. To keep a model, set it in `archer config`."));
      return { substituteModel: model };
    }
    const found = available.filter(({ id }) => id.toLowerCase().includes(typed.toLowerCase()));
    matches = found.length > 0 ? found : available;
  }
}
