// Whose a test is, by the default branch's CODEOWNERS.
import { posix } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { z } from "zod";
import { defineJob, type Deps, handle, type Test, type Tx } from "@/server/platform";
import { asWebhookText, postToWebhook } from "@/server/features/alerts";
import { getConfig } from "@/server/features/projects";
import { routes } from "@/lib/routes";
import { forgeFor, OWNER_FILES, readBranch, readCodeOwners } from "@/server/forges";

const FRESH_MS = 600_000;
/** A page is shown without its owners rather than late. */
const PAGE_WAIT_MS = 3000;

type Placed = Pick<Test, "file" | "package">;
type OwnersOf = (test: Placed) => string[];
const NOBODY: OwnersOf = () => [];

/** Reports name a file from its package or test folder, or by a dotted class, or by a Go package. */
function pathFinder(paths: string[]): (test: Placed) => string {
  const byName = new Map<string, string[]>();
  for (const path of paths) {
    const names = [posix.parse(path).name, ...(path.endsWith("_test.go") ? [posix.basename(posix.dirname(path))] : [])];
    for (const name of names) if (!byName.get(name)?.push(path)) byName.set(name, [path]);
  }
  const ending = (stem: string): string[] =>
    (byName.get(posix.basename(stem)) ?? []).filter((path) => `/${path.replace(/\.\w+$/, "")}`.endsWith(`/${stem}`));
  return ({ file, package: inPackage }) => {
    const parts = file.split(".");
    const stems = [
      file.replace(/\.\w+$/, ""),
      ...parts.map((_, dropped) => parts.slice(0, parts.length - dropped).join("/")),
    ];
    const inGo = (byName.get(posix.basename(file)) ?? []).filter((path) =>
      `/${file}`.endsWith(`/${posix.dirname(path)}`),
    );
    const found = [...stems.map(ending), inGo].find((each) => each.length > 0) ?? [];
    return (
      found.find((path) => inPackage && path.includes(inPackage)) ??
      found.toSorted((a, b) => a.length - b.length)[0] ??
      file
    );
  };
}

/** What the default branch says of a test. */
interface Reading {
  ownersOf: OwnersOf;
  pathOf: (test: Placed) => string;
}
const UNREAD: Reading = { ownersOf: NOBODY, pathOf: ({ file }) => file };

const known = new WeakMap<Deps, Map<string, { key: string; readAt: number; read: Promise<Reading>; last: Reading }>>();

/** Read anew when the default branch reports another commit, and every ten minutes. */
async function readingOf(deps: Deps, projectId: string, { patient = false } = {}): Promise<Reading> {
  const { settings } = await getConfig(deps.db, projectId);
  const { repository, defaultBranch: branch } = settings;
  if (!repository) return UNREAD;
  const forge = forgeFor(deps.env, settings);
  const rules = forge.ownerRules;
  const latest = await deps.db.report.findFirst({
    where: { projectId, branch },
    orderBy: { startedAt: "desc" },
    select: { commit: true },
  });
  const [key, now] = [JSON.stringify([repository, branch, rules, latest?.commit]), deps.clock.now().getTime()];
  const projects = known.get(deps) ?? new Map<string, never>();
  known.set(deps, projects);
  let entry = projects.get(projectId);
  if (entry?.key !== key || now - entry.readAt > FRESH_MS) {
    const last = entry?.last ?? UNREAD;
    const read = readBranch(deps, { forge, repository }, branch, OWNER_FILES[rules]).then(
      ({ paths, text }): Reading => {
        const [ownersOf, pathOf] = [readCodeOwners(rules, text), pathFinder(paths)];
        return (fresh.last = { pathOf, ownersOf: text ? (test) => ownersOf(pathOf(test)) : NOBODY });
      },
      (error: unknown) => {
        deps.log.info({ err: error, projectId }, "CODEOWNERS could not be read");
        return last;
      },
    );
    const fresh = { key, readAt: now, read, last };
    projects.set(projectId, (entry = fresh));
  }
  const wait = entry.readAt + PAGE_WAIT_MS - now;
  return patient ? entry.read : Promise.race([entry.read, delay(Math.max(0, wait), entry.last, { ref: false })]);
}

export const ownersIn = async (deps: Deps, projectId: string, options?: { patient: boolean }): Promise<OwnersOf> =>
  (await readingOf(deps, projectId, options)).ownersOf;

/** Gives a test's path from the repository's root, as far as that can be told. */
export const pathsIn = async (deps: Deps, projectId: string): Promise<Reading["pathOf"]> =>
  (await readingOf(deps, projectId, { patient: true })).pathOf;

/** The numbers of a project's tests, by owner. */
export async function testsByOwner(deps: Deps, projectId: string): Promise<Map<string, number[]>> {
  const ownersOf = await ownersIn(deps, projectId);
  const byOwner = new Map<string, number[]>();
  if (ownersOf === NOBODY) return byOwner;
  const files = await deps.db.$queryRaw<(Placed & { numbers: number[] })[]>`
    SELECT file, package, array_agg(number) AS numbers FROM "Test"
    WHERE "projectId" = ${projectId} AND "joinedTo" IS NULL GROUP BY file, package`;
  for (const file of files)
    for (const owner of ownersOf(file))
      if (!byOwner.get(owner)?.push(...file.numbers)) byOwner.set(owner, [...file.numbers]);
  return byOwner;
}

export async function listOwners(deps: Deps, { projectId }: { projectId: string }): Promise<string[]> {
  return [...(await testsByOwner(deps, projectId)).keys()].sort();
}

export async function ownersOfTests(
  deps: Deps,
  projectId: string,
  numbers: number[],
  options?: { patient: boolean },
): Promise<string[]> {
  const ownersOf = await ownersIn(deps, projectId, options);
  if (ownersOf === NOBODY) return [];
  const tests = await deps.db.test.groupBy({ by: ["file", "package"], where: { projectId, number: { in: numbers } } });
  return [...new Set(tests.flatMap(ownersOf))];
}

const tellOwnersJob = defineJob("tell-owners", { projectId: z.string(), tests: z.array(z.number()), news: z.string() });
const NAMED = 5;

/** Tells each owner who has a webhook about their own of these tests. */
export async function tellOwners(deps: Deps, tx: Tx, projectId: string, tests: number[], news: string): Promise<void> {
  const { ownerWebhooks } = (await getConfig(tx, projectId)).settings;
  if (Object.keys(ownerWebhooks).length > 0 && tests.length > 0)
    await deps.jobs.enqueue(tx, tellOwnersJob, { projectId, tests: tests.slice(0, 1000), news });
}

export const ownersHandler = handle(tellOwnersJob, async (deps, { projectId, tests: numbers, news }) => {
  const { project, settings } = await getConfig(deps.db, projectId);
  const ownersOf = await ownersIn(deps, projectId, { patient: true });
  const tests = await deps.db.test.findMany({ where: { projectId, number: { in: numbers } } });
  // A message that one webhook refuses is not sent again, or the others would get it twice.
  for (const [owner, url] of Object.entries(settings.ownerWebhooks)) {
    const own = tests.filter((test) => ownersOf(test).some((each) => each.toLowerCase() === owner.toLowerCase()));
    const lines = own
      .slice(0, NAMED)
      .map(({ name, number }) => `${asWebhookText(name)}\n${deps.publicUrl}${routes.test(project, number)}`);
    const rest = own.length > NAMED ? [`and ${own.length - NAMED} more`] : [];
    const problem =
      own.length > 0 &&
      (await postToWebhook(deps, url, [asWebhookText(`${news} (${project})`), ...lines, ...rest].join("\n")));
    if (problem) deps.log.warn({ project, owner, reason: problem }, "an owner was not told");
  }
});
