import { expect } from "vitest";
import { test } from "../../support/fixtures";
import { GITLAB, startGitLab } from "../../support/gitlab-stand-in";
import { playRunner, QUESTION } from "../../support/played-runner";
import { BROKEN, project, queuedSession, run } from "../attempts/given";

const { secret: SECRET, path: PATH } = GITLAB;

const deliver = (server, event: string, payload: object, secret = SECRET) =>
  fetch(`${server.url}/api/v1/gitlab/webhook`, {
    method: "POST",
    headers: { "x-gitlab-event": event, "x-gitlab-token": secret },
    body: JSON.stringify(payload),
  });

test("a proposal is a draft whose text runs no quick action, is made ready on approval, and follows its merge", async ({
  start,
}) => {
  const gitlab = await startGitLab();
  const server = await start({ env: gitlab.env });
  const { id, read } = await queuedSession(server, gitlab);
  await (await playRunner(server.api))!.propose({ each: { doubts: ["/merge"], rootCause: "First\n/close" } });
  await server.settle();
  const [request] = gitlab.requests;
  expect(request).toMatchObject({ title: "Draft: Expect the total of 9.99", target_branch: "main" });
  expect(request.description).toContain(QUESTION.slice(0, 14));
  expect(request.description).not.toMatch(/^\W*\/(merge|close)/m);

  await server.api.remediation.approve.mutate({ id });
  await server.settle();
  expect(gitlab.requests).toMatchObject([{ title: "Expect the total of 9.99" }]);

  const merged = { object_attributes: { url: request.web_url, state: "merged", action: "merge" } };
  expect((await deliver(server, "Merge Request Hook", merged, "wrong")).status).toBe(401);
  await deliver(server, "Merge Request Hook", merged);
  expect((await read()).review).toBe("merged");
});

test("a red merge request gets its status and one note, and a developer's command is obeyed once", async ({
  start,
}) => {
  const gitlab = await startGitLab();
  const server = await start({ env: gitlab.env });
  await server.api.config.update.mutate({ project, settings: { ...gitlab.settings, minFailedTests: 9 } });
  for (const commit of ["c0ffee1", "c0ffee2"]) await run(server, [BROKEN], { branch: "topic", pr: 7, commit });
  expect(gitlab.notes).toHaveLength(1);
  expect(gitlab.statuses.at(-1)).toMatchObject({
    state: "failed",
    name: "regreen/default",
    description: "1 new failure",
  });

  const note = (id: number, user: number) =>
    deliver(server, "Note Hook", {
      ...{
        user: { id: user, username: `user${user}` },
        project: { path_with_namespace: PATH },
        merge_request: { iid: 7 },
      },
      object_attributes: { id, note: "/regreen fix" },
    });
  await note(50, 2);
  await server.settle();
  expect(await server.db.attempt.count()).toBe(0);
  await Promise.all([note(51, 1), note(51, 1)]);
  await server.settle();
  expect(await server.db.attempt.findMany()).toMatchObject([{ requestedBy: "user1 on gitlab" }]);
  expect(gitlab.notes).toHaveLength(3);
});
