import "./dashboard.css";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { DashboardPage } from "../messages.ts";
import { Feed } from "./feed.tsx";
import { Header } from "./header.tsx";
import { Ending, QuestionCard } from "./notices.tsx";
import { ProofSections } from "./proof.tsx";
import { Steps } from "./steps.tsx";

export function Dashboard(page: DashboardPage): VNode {
  const { state } = page;
  const now = useClock(state.status === "running");
  return (
    <main class="dashboard">
      <Header {...page} now={now} />
      <div aria-live="polite">
        {state.questions.map((question) => (
          <QuestionCard key={question.id} {...page} question={question} />
        ))}
        <Ending state={state} />
      </div>
      <Steps {...page} now={now} />
      <ProofSections {...page} />
      <Feed lines={state.feed} />
    </main>
  );
}

function useClock(isTicking: boolean): number {
  const [, tick] = useState(0);
  useEffect(() => {
    const timer = isTicking ? setInterval(() => tick(Date.now()), 1000) : undefined;
    return () => clearInterval(timer);
  }, [isTicking]);
  return Date.now();
}
