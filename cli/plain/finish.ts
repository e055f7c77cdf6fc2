import { finishRun, type Env } from "../../core/history.ts";
import { paint, print } from "./output.ts";

/** On the bare terminal, since a hook or a signer may need it. Either can take long. */
export function finishAloud(env: Env, id: string, message: string | undefined): ReturnType<typeof finishRun> {
  print(paint("muted", `Finishing run ${id}, with your hooks and signing…`));
  return finishRun(env, id, message);
}
