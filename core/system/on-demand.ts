type AsyncName<Module> = {
  [Name in keyof Module]: Module[Name] extends (...args: never[]) => Promise<unknown> ? Name : never;
}[keyof Module];

/** A module's async function, under its own type. The module is loaded at the first call. */
export function onDemand<Module, Name extends AsyncName<Module>>(
  load: () => Promise<Module>,
  name: Name,
): Module[Name] {
  const call = async (...args: unknown[]): Promise<unknown> =>
    Reflect.apply((await load())[name] as () => unknown, undefined, args);
  return call as Module[Name];
}
