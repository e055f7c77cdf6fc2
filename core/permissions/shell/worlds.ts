import { likelyText, type Shell, type Stream, unknown, type World } from "./model.ts";

const MOST_WORLDS = 32;
const MOST_SKIMMED_WORLDS = 2;

/** Without repeats. Too many become one, in which whatever differs is unknown. */
export function distinct({ isSkimming }: Shell, worlds: World[]): World[] {
  if (worlds.length < 2) return worlds;
  const kept = [...new Map(worlds.map((world) => [keyOf(world), world])).values()];
  return kept.length > (isSkimming ? MOST_SKIMMED_WORLDS : MOST_WORLDS) ? [blur(kept)] : kept;
}

export function blur(worlds: World[]): World {
  const common = <T>(pick: (world: World) => T): T | undefined => {
    const values = worlds.map(pick);
    return new Set(values.map((value) => JSON.stringify(value))).size === 1 ? values[0] : undefined;
  };
  const names = new Set(worlds.flatMap((world) => [...world.variables.keys()]));
  return {
    cwd: common((world) => world.cwd),
    parameters: common((world) => world.parameters),
    variables: new Map(
      [...names].map((name) => [name, common((world) => world.variables.get(name)) ?? unknown(`$${name}`)]),
    ),
    functions: new Map(worlds.flatMap((world) => [...world.functions])),
  };
}

export function keyOf({ cwd, variables, functions, parameters, succeeded }: World): string {
  const bodies = [...functions].map(([name, body]) => [name, body.pos, body.end]);
  return JSON.stringify([cwd, [...variables], bodies, parameters, succeeded]);
}

export function unsettled(world: World): World {
  return world.succeeded === undefined ? world : { ...world, succeeded: undefined };
}

/** The output of commands that run one after the other. */
export function concatenated(streams: Stream[]): Stream {
  if (streams.length === 1) return streams[0] ?? {};
  const isKnown = streams.every(({ text }) => text !== undefined);
  return { ...mixed(streams), text: isKnown ? streams.map(({ text }) => text).join("") : undefined };
}

/** The output of commands of which it is not known which run. */
export function mixed(streams: Stream[]): Stream {
  return streams.length === 1 ? (streams[0] ?? {}) : guessed(streams);
}

/** The output of commands of which it is not known how often they run, if at all. */
export function guessed(streams: Stream[]): Stream {
  return {
    downloaded: streams.some(({ downloaded }) => downloaded),
    guess: () => [...new Set(streams.map(likelyText))].join("") || undefined,
  };
}

/** The output of a command that may not get to run. A list of names can be empty anyway. */
export function mayBeLost(output: Stream): Stream {
  return { ...guessed([output]), names: output.names };
}
