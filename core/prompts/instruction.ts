import { findingLabel, paragraphs, type Check, type Proof } from "../protocol/index.ts";

export interface Briefing {
  step: string;
  readOnly: boolean;
  /** Each attachment's name, and what it is. */
  attachments: [name: string, role: string][];
  proof: Proof;
  /** The end of each red check's output, by command. */
  redOutput: Record<string, string>;
  /** Files that already hold work of this step, or that go into its commit. */
  written: string[];
  request?: string;
}

const MOST_FILES_NAMED = 50;

/** The first message of a session. */
export function briefingText(briefing: Briefing): string {
  const { step, readOnly, written, request } = briefing;
  return paragraphs(
    `You are the step "${step}" of an Archer run in this repository. Do the job of your role, then answer with your report.`,
    readOnly && "You are read-only in this run: change nothing, and report what you would change as open findings.",
    ...context(briefing),
    written.length > 0 &&
      section(
        "These files hold uncommitted work that goes into your commit. Build on it:",
        written.slice(0, MOST_FILES_NAMED),
      ),
    request,
  );
}

/** A later message to a session that has been briefed. */
export function followUpText(briefing: Briefing): string {
  return paragraphs(briefing.request, ...context(briefing));
}

function context({ attachments, proof, redOutput }: Briefing): (string | false)[] {
  const open = proof.findings.filter(({ status }) => status === "open");
  const dismissed = proof.findings.filter(({ status }) => status === "dismissed");
  return [
    section(
      "Attached:",
      attachments.map(([name, role]) => `${name}: ${role}`),
    ),
    section(
      "Acceptance criteria:",
      proof.criteria.map(({ id, text, status }) => `${id}${status === "unmet" ? " (unmet so far)" : ""}: ${text}`),
    ),
    section(
      "Open findings. Fix those within your role, and give each one's id, title and status in your block:",
      open.map(findingLabel),
    ),
    section(
      "Findings that the user has dismissed. Leave them be:",
      dismissed.map((finding) => `${findingLabel(finding)}: ${finding.dismissal}`),
    ),
    section("Checks that Archer runs after you:", proof.checks.map(checkLine)),
    ...Object.entries(redOutput).map(([command, output]) => `Output of \`${command}\`:\n${fenced(output)}`),
  ];
}

function checkLine({ command, status, brokenBy }: Check): string {
  if (status !== "red") return `\`${command}\``;
  return `\`${command}\` (${brokenBy ? `RED, broken by ${brokenBy}: mend it if you can` : "red before this run began"})`;
}

function section(heading: string, items: string[]): string | false {
  return items.length > 0 && [heading, ...items.map((item) => `- ${item}`)].join("\n");
}

/** In a fence that nothing inside it can close. */
export function fenced(text: string): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}\n${text.trimEnd()}\n${fence}`;
}
