import type { PipelineEntry } from "../config/schema.ts";
import { IMPLEMENTER } from "../protocol/index.ts";

export const GATE = "human-review";
export const DEFAULT_PIPELINE = "default";
export const DEFAULT_MODEL = "openai/gpt-5.5#xhigh";
export const DEFAULT_ATTEMPTS = 2;
export const DEFAULT_TIMEOUT = "2h";
export const DEFAULT_CHECK_TIMEOUT = "10m";

const OPUS = "anthropic/claude-opus-4-7";

interface BuiltInAgent {
  name: string;
  /** The name of its step in the built-in pipelines, which names the agent too. */
  shortName: string;
  description: string;
  model?: string;
  fixRounds?: number;
}

export const BUILT_IN_AGENTS: readonly BuiltInAgent[] = [
  { name: IMPLEMENTER, shortName: IMPLEMENTER, description: "Builds the feature the way the repository does things" },
  { name: "pattern-auditor", shortName: "patterns", description: "Aligns the change with the code around it" },
  { name: "security-auditor", shortName: "security", description: "Finds and fixes security faults" },
  { name: "design-polisher", shortName: "design", description: "Fits the UI to the design system", model: OPUS },
  { name: "test-engineer", shortName: "tests", description: "Writes the tests that the change needs" },
  {
    name: "adversarial-reviewer",
    shortName: "adversarial",
    description: "Tries to break the change",
    model: OPUS,
    fixRounds: 1,
  },
];

export function builtInAgent(name: string): BuiltInAgent | undefined {
  return BUILT_IN_AGENTS.find((agent) => agent.name === name || agent.shortName === name);
}

export function fullAgentName(name: string): string {
  return builtInAgent(name)?.name ?? name;
}

export interface Pipeline extends PipelineEntry {
  /** Makes every step read-only, whatever its agent's setting. */
  readOnly?: boolean;
}

const UI_FILES = [
  "**/*.{tsx,jsx,vue,svelte,astro,html,htm,css,scss,sass,less,styl,mdx}",
  "**/*.{erb,haml,slim,hbs,ejs,pug,njk,twig,liquid,jinja,j2,heex,templ,gohtml,blade.php,cshtml,razor}",
  "**/*.{dart,swift,storyboard,xib,xaml,axaml,qml}",
  "**/{components,views,screens,pages,widgets,templates,styles,theme,ui}/**",
  "**/res/{layout,values}*/**",
];

export const BUILT_IN_PIPELINES: Readonly<Record<string, Pipeline>> = {
  [DEFAULT_PIPELINE]: {
    description: "Builds the feature, then improves and reviews it one step at a time",
    steps: [IMPLEMENTER, GATE, "patterns", "security", "design", "tests", "adversarial"],
  },
  fast: {
    description: "The default pipeline with its four middle steps at once",
    steps: [
      IMPLEMENTER,
      GATE,
      { parallel: ["patterns", "security", { agent: "design", when: { changed: UI_FILES } }, "tests"] },
      "adversarial",
    ],
  },
  quick: { description: "Builds the feature and tests it", steps: [IMPLEMENTER, "tests"] },
  review: {
    description: "Reviews the current branch and changes nothing",
    readOnly: true,
    steps: [
      { parallel: ["patterns", "security", "adversarial"].map((agent) => ({ agent, diff: true, fixRounds: 0 })) },
    ],
  },
};
