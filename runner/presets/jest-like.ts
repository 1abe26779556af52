// What Jest and Vitest have in common: one report format, and one way to choose tests.
import { join } from "node:path";
import { z } from "zod";
import { escapePattern } from "@/lib/frameworks";
import {
  chosenTitles,
  filesOf,
  NODE_RECIPES,
  type Preset,
  type RunDetail,
  type RunPlace,
  type RunRequest,
} from "./preset";

const assertionResult = z.object({
  ancestorTitles: z.array(z.string()),
  title: z.string(),
  status: z.string(),
  failureMessages: z.array(z.string()).nullish(),
  numPassingAsserts: z.number().optional(),
  meta: z.object({ regreenAssertions: z.number().optional(), regreenDiff: z.string().optional() }).optional(),
});
const report = z.object({ testResults: z.array(z.object({ assertionResults: z.array(assertionResult) })) });

function readDetails(text: string): RunDetail[] {
  const results = report.parse(JSON.parse(text)).testResults.flatMap((file) => file.assertionResults);
  return results.flatMap(({ ancestorTitles, title, status, failureMessages, numPassingAsserts, meta }) => {
    const failedOne = Number(failureMessages?.some((message) => /^Error: \S*expect\(/.test(message)) ?? false);
    const count = numPassingAsserts === undefined ? meta?.regreenAssertions : numPassingAsserts + failedOne;
    const ran = status === "passed" || status === "failed";
    return ran ? [{ titlePath: [...ancestorTitles, title].filter(Boolean), count, diff: meta?.regreenDiff }] : [];
  });
}

export function nameFilter(request: RunRequest): string[] {
  // Both frameworks report the tests that a pattern leaves out, so one that matches nothing lists a file.
  if (request.kind === "list") return ["--testNamePattern=(?!)"];
  const names = request.kind === "test" ? chosenTitles(request) : [];
  const patterns = names.map((titles) => `^\\s*${titles.map(escapePattern).join("\\s+(?:> )?")}\\s*$`);
  return patterns.length > 0 ? [`--testNamePattern=${patterns.join("|")}`] : [];
}

export function pathsOf(request: RunRequest, place: RunPlace): string[] {
  return (request.kind === "test" ? filesOf(request) : request.files).map((file) => join(place.folder, file));
}

export const jestLike: Pick<Preset, "report" | "readDetails" | "recipes" | "sideBySide" | "everyRunLists"> = {
  everyRunLists: true,
  sideBySide: "processes",
  recipes: () => [...NODE_RECIPES, "shuffle", "after", "beside"],
  report: { name: "report.json", pathsFromConfig: true, explainsExit: true },
  readDetails,
};
