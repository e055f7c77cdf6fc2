import {
  CHOICES,
  type Answer,
  type GateAnswer,
  type PermissionAnswer,
  type Question,
  type RecoveryAnswer,
} from "../protocol/index.ts";
import type { Recorder } from "../runs/index.ts";

interface Answers {
  permission: PermissionAnswer;
  gate: GateAnswer;
  recovery: RecoveryAnswer;
}

type Draft<Kind extends Question["kind"]> = Omit<Extract<Question, { kind: Kind }>, "id" | "askedAt" | "kind">;

/** Puts questions into the run's state, where any view can answer them. */
export class Questions {
  private readonly recorder: Recorder;
  private readonly open = new Map<string, { kind: Question["kind"]; close(answer?: Answer): void }>();

  constructor(recorder: Recorder) {
    this.recorder = recorder;
  }

  /** Resolves without an answer when the signal withdraws the question. */
  ask<Kind extends Question["kind"]>(
    kind: Kind,
    draft: Draft<Kind>,
    signal: AbortSignal,
  ): Promise<Answers[Kind] | undefined> {
    if (signal.aborted) return Promise.resolve(undefined);
    const id = `q${this.recorder.state.sequence + 1}`;
    return new Promise((resolve) => {
      const close = (answer?: Answer): void => {
        this.open.delete(id);
        signal.removeEventListener("abort", withdraw);
        this.recorder.emit({ type: "question.closed", question: id, answer });
        resolve(answer as Answers[Kind] | undefined);
      };
      const withdraw = (): void => close();
      signal.addEventListener("abort", withdraw);
      this.open.set(id, { kind, close });
      const question = { ...draft, kind, id, askedAt: Date.now() } as unknown as Question;
      this.recorder.emit({ type: "question.asked", question });
    });
  }

  answer(id: string, answer: Answer): void {
    const question = this.open.get(id);
    if (question && CHOICES[question.kind].includes(answer.choice)) question.close(answer);
  }
}
