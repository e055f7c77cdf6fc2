export interface Scenario {
  /** What `npm run bench -- <name>` selects it by. The start of a name will do. */
  name: string;
  title: string;
  unit: "ms" | "kB" | "MB" | "%";
  /** The most that is good enough: the ratio where there is a baseline, else the value. */
  goal?: number;
  rounds?: number;
  /** Sets up what all rounds share. None of it is timed. */
  prepare(): Promise<Trial>;
}

export interface Trial {
  /** One round. It throws where the work was not really done. */
  measure(): Promise<number>;
  /** What `measure` is compared with. The two take turns. */
  baseline?(): Promise<number>;
  close?(): Promise<void>;
}

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}
