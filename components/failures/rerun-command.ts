import { quote } from "shlex";
import type { ProjectSettings } from "@/lib/contracts/project-settings";

export type RerunFacts = {
  /** The report's. */
  format: string;
  framework: ProjectSettings["framework"];
  test: { file: string; titlePath: string[]; variant: string };
};

const SCRIPT = /\.[cm]?[jt]sx?$/;

const asPattern = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");

/** A name that begins with a dash must not be read as an option. */
const asOperand = (file: string): string => file.replace(/^-+/, "");

function wordsOf({ format, framework, test: { file, titlePath, variant } }: RerunFacts): string[] | null {
  const titles = titlePath.map(asPattern);
  if (!SCRIPT.test(file)) return null;
  if (format.startsWith("playwright") || (framework === "playwright" && format !== "jest-json")) {
    // Playwright matches "project file describe title", with any tags after their titles.
    const grep = `/ ${titles.map((title) => `${title}( @\\S+)*`).join(" ")}$/`;
    const project = variant ? [`--project=${variant}`] : [];
    return ["npx", "playwright", "test", asPattern(asOperand(file)), `--grep=${grep}`, ...project];
  }
  const name = `--testNamePattern=^ ?${titles.join(" (> )?")}$`;
  if (framework === "vitest") return ["npx", "vitest", "run", asOperand(file), name];
  return framework === "jest" ? ["npx", "jest", asPattern(asOperand(file)), name] : null;
}

/** A shell command that runs one test. Null where the framework is not known. */
export function rerunCommand(facts: RerunFacts): string | null {
  return wordsOf(facts)?.map(quote).join(" ") ?? null;
}
