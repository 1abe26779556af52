// What GitHub knows of commits and branches: statuses, check runs, rulesets and signing.
import { RE2JS } from "re2js";
import { z } from "zod";
import type { SignedCommit } from "@/lib/contracts/runner";
import { clip } from "@/lib/text";
import type { PullRequests, Status } from "./forge";
import type { Api, Repository } from "./github-client";

const MOST_MARKS = 50;
const BUTTONS = {
  fix: { label: "Request a fix", description: "Claude fixes it, Regreen proves it" },
  apply: { label: "Apply the fix", description: "Put the fix on this branch" },
};

/** Only an App may make a check run. A newer one of the same name takes the place of the last. */
export async function setStatus(api: Api, isApp: boolean, repository: Repository, status: Status): Promise<void> {
  const { commit: sha, name, passes, description, url, marks = [], button } = status;
  if (!isApp) {
    const plain = { sha, context: name, description, target_url: url, state: passes ? "success" : "failure" } as const;
    // One that is there only for its button would say nothing.
    if (button?.command !== "apply")
      await api.request("POST /repos/{owner}/{repo}/statuses/{sha}", { ...repository, ...plain });
    return;
  }
  const annotations = marks.slice(0, MOST_MARKS).map(({ path, line, title, message, isOwn }) => ({
    ...{ path, start_line: line, end_line: line, title: clip(title, 255), message: clip(message, 4000) },
    annotation_level: isOwn ? ("failure" as const) : ("warning" as const),
  }));
  await api.request("POST /repos/{owner}/{repo}/check-runs", {
    ...{ ...repository, name, head_sha: sha, details_url: url, status: "completed" },
    conclusion: passes ? "success" : "failure",
    output: { title: description, summary: `[Open it in Regreen](${url})`, annotations },
    ...(button && {
      external_id: String(button.pr),
      actions: [{ ...BUTTONS[button.command], identifier: button.command }],
    }),
  });
}

const namePattern = z.object({ operator: z.string(), pattern: z.string(), negate: z.boolean().default(false) });

function allowsName(parameters: unknown, branch: string): boolean {
  const { operator, pattern, negate } = namePattern.parse(parameters);
  const matchers: Record<string, () => boolean> = {
    starts_with: () => branch.startsWith(pattern),
    ends_with: () => branch.endsWith(pattern),
    contains: () => branch.includes(pattern),
    regex: () => RE2JS.compile(pattern).matcher(branch).find(),
  };
  return (matchers[operator]?.() ?? !negate) !== negate;
}

type Verdict = ReturnType<NonNullable<PullRequests["checkBranch"]>>;

/** A dry run of a push does not show these. */
export async function checkBranch(api: Api, repository: Repository, branch: string): Verdict {
  const wanted = { ...repository, branch, per_page: 100 };
  const rules = await api.paginate("GET /repos/{owner}/{repo}/rules/branches/{branch}", wanted);
  for (const rule of rules) {
    if (rule.type === "branch_name_pattern" && !allowsName(rule.parameters, branch)) {
      const { negate, operator = "", pattern } = rule.parameters ?? {};
      const demand = `${negate ? "not " : ""}${operator.replace("_", " ")} ${pattern}`;
      const message = `A ruleset refuses the name ${branch}. Its condition: ${demand}. Change fixBranchPrefix.`;
      return { status: "failed", message };
    }
  }
  if (rules.some(({ type }) => type === "creation" || type === "update")) {
    const message = `A ruleset restricts who may push ${branch}. Let Regreen's account bypass it, or change fixBranchPrefix.`;
    return { status: "warning", message };
  }
  if (!rules.some(({ type }) => type === "required_signatures")) return null;
  const message =
    "A ruleset wants signed commits, so GitHub will make each fix's commits. It cannot set a file's mode.";
  return { status: "warning", message };
}

const CREATE_COMMIT = `mutation ($input: CreateCommitOnBranchInput!) {
  createCommitOnBranch(input: $input) { commit { oid } }
}`;

/** GitHub signs what this mutation makes, whoever asks. It refuses if the branch no longer stands at `parent`. */
export async function commit(api: Api, repository: Repository, wanted: SignedCommit): Promise<string> {
  const { branch, parent, message, files } = wanted;
  await api
    .request("POST /repos/{owner}/{repo}/git/refs", { ...repository, ref: `refs/heads/${branch}`, sha: parent })
    .catch((error: Error) => (/already exists/i.test(error.message) ? null : Promise.reject(error)));
  const [headline, ...body] = message.split("\n");
  const input = {
    branch: { repositoryNameWithOwner: `${repository.owner}/${repository.repo}`, branchName: branch },
    expectedHeadOid: parent,
    message: { headline, body: body.join("\n").trim() },
    fileChanges: {
      additions: files.filter(({ contents }) => contents !== null),
      deletions: files.flatMap(({ path, contents }) => (contents === null ? { path } : [])),
    },
  };
  const made = await api.graphql<{ createCommitOnBranch: { commit: { oid: string } } }>(CREATE_COMMIT, { input });
  return made.createCommitOnBranch.commit.oid;
}
