import { readFile, realpath } from "node:fs/promises";
import { sep } from "node:path";
import { createSdkMcpServer, type McpSdkServerConfigWithInstance, tool } from "@anthropic-ai/claude-agent-sdk";
import { z } from "zod";
import { type Evidence, EVIDENCE_ATTACHMENT, type Observation, observeInput } from "@/lib/contracts/evidence";
import { messageOf } from "@/lib/errors";
import { observe, OBSERVE_DESCRIPTION, readEvidence, readLastFrame } from "@/readers/evidence";
import { log } from "../problem";
import type { Miss, Reproduction, RunSample } from "../proof";
import type { Session } from "../repair/session";
import { secretsOf } from "../text";
import type { Picture } from "./run-claude";

export const OBSERVE_TOOL = "mcp__regreen__observe";

const source = z.enum(["ci", "reproduction", "rerun"]);
type Source = z.infer<typeof source>;

const RUNS: Record<Source, string> = {
  ci: "CI's run, before any change",
  reproduction: "Regreen's reproduction, before your change",
  rerun: "Regreen's failed rerun, with the change that you last gave it",
};

const input = observeInput.extend({
  source: source
    .optional()
    .describe(
      "ci: the run that was reported. reproduction: Regreen's own run before your change. rerun: its failed run with " +
        "your last change. Default: rerun if there is one, else ci, else reproduction. The answer's `run` says which.",
    ),
});
type Query = z.infer<typeof input>;

/** An observation that says which run it shows. */
export type Seen = { run: string } & Observation;

/** What a prompt shows of the latest failing run. */
export interface Glance {
  timeline: Seen | null;
  picture?: Picture & { run: string };
}

/** Claude's window on what a browser recorded. */
export interface Observer {
  glance(): Promise<Glance>;
  /** One runtime can connect to each. */
  serve(): McpSdkServerConfigWithInstance;
}

/** The API takes 5 MB of base64. */
const MAX_PICTURE_BYTES = 3_500_000;
const PICTURE_STARTS = { "image/png": "89504e470d0a1a0a", "image/jpeg": "ffd8ff" } as const;

function pictureOf(bytes: Buffer | undefined): Picture | undefined {
  if (!bytes || bytes.length > MAX_PICTURE_BYTES) return undefined;
  const type = (["image/png", "image/jpeg"] as const).find((each) =>
    bytes.toString("hex", 0, 8).startsWith(PICTURE_STARTS[each]),
  );
  return type && { type, base64: bytes.toString("base64") };
}

/** Null where neither CI nor the reproduction has browser evidence: such a test gets no tool and no advice for it. */
export async function openObserver(
  session: Session,
  proof: { reproduction: Reproduction; misses(): Miss[]; tracedFailure(id: string): Promise<RunSample | undefined> },
): Promise<Observer | null> {
  const { site, work, held, spent } = session;
  const { tests } = proof.reproduction;
  const first = (tests.find(({ status }) => status === "REPRODUCED") ?? tests[0])?.id ?? "";
  const read = new Map<RunSample, Promise<Evidence | undefined>>();

  // Project code wrote these paths, and this process can read more than it can.
  async function pathOf(sample: RunSample | undefined, wanted: string): Promise<string | undefined> {
    const named = sample?.attachments.find(({ name }) => name === wanted)?.path;
    const path = named && (await realpath(named).catch(() => undefined));
    return path?.startsWith(site.paths.proof + sep) ? path : undefined;
  }

  async function readSample(sample: RunSample): Promise<Evidence | undefined> {
    const [trace, fixture] = [await pathOf(sample, "trace"), await pathOf(sample, EVIDENCE_ATTACHMENT)];
    if (!trace && !fixture) return undefined;
    return readEvidence(
      { trace, fixture: fixture && (await readFile(fixture)) },
      { patterns: work.maskPatterns, secrets: secretsOf(site.config) },
    );
  }

  function evidenceOf(sample: RunSample | undefined): Promise<Evidence | undefined> | undefined {
    if (sample && !read.has(sample)) read.set(sample, readSample(sample));
    return sample && read.get(sample);
  }

  const reproduced = (failureId: string, outcome: RunSample["outcome"]): RunSample | undefined =>
    tests.find(({ id }) => id === failureId)?.samples.find((sample) => sample.outcome === outcome);
  const missed = (failureId: string): RunSample | undefined => proof.misses().find(({ id }) => id === failureId);

  async function see(from: Source, query: Query & { failureId: string }): Promise<Seen | null> {
    const { failureId } = query;
    if (from === "ci") {
      const stored = await held.call("observe", { ...query, lease: held.lease }, held.signal);
      return stored ? { run: RUNS.ci, ...(JSON.parse(stored) as Observation) } : null;
    }
    const failing = await evidenceOf(from === "rerun" ? missed(failureId) : await proof.tracedFailure(failureId));
    // The passing run is one of the code before the change, which would mislead beside a rerun.
    const passing = from === "rerun" ? undefined : await evidenceOf(reproduced(failureId, "passed"));
    return failing ? { run: RUNS[from], ...observe(failing, query, passing) } : null;
  }

  const trySee: typeof see = (from, query) =>
    see(from, query).catch((error: unknown) => {
      log(`The evidence of ${RUNS[from]} could not be read: ${messageOf(error)}`);
      return null;
    });

  async function look({ source: named, ...asked }: Query): Promise<string> {
    const query = { ...asked, failureId: asked.failureId ?? proof.misses()[0]?.id ?? first };
    if (!work.notification.failedTests.some(({ id }) => id === query.failureId)) {
      throw new Error("That failureId is not one of this session's failures.");
    }
    const from = named ?? (missed(query.failureId) && "rerun");
    const seen = from ? await see(from, query) : ((await trySee("ci", query)) ?? (await see("reproduction", query)));
    if (seen) return JSON.stringify(seen);
    return `There is no browser evidence of ${from ? RUNS[from] : "this failure"}. Work from the error and the code.`;
  }

  async function pictureIn(sample: RunSample | undefined, from: Source): Promise<Glance["picture"]> {
    const [screenshot, trace] = [await pathOf(sample, "screenshot"), await pathOf(sample, "trace")];
    const picture =
      pictureOf(screenshot ? await readFile(screenshot) : undefined) ??
      pictureOf(trace ? await readLastFrame(trace).catch(() => undefined) : undefined);
    return picture && { ...picture, run: RUNS[from] };
  }

  const query = { what: "timeline", failureId: first } as const;
  const inCi = await trySee("ci", query);
  // The reproduction's trace may cost a run, so it is asked for only where it can add something.
  const own = !inCi || reproduced(first, "passed") ? await trySee("reproduction", query) : null;
  const recorded = [inCi, own].filter((seen) => seen !== null);
  const before: Glance = {
    timeline: recorded.find((seen) => "passingRun" in seen && seen.passingRun) ?? recorded[0] ?? null,
    picture:
      (await pictureIn(reproduced(first, "failed"), "reproduction")) ??
      (await pictureIn(await proof.tracedFailure(first).catch(() => undefined), "reproduction")),
  };
  if (!before.timeline && !before.picture) return null;

  return {
    async glance() {
      const [miss] = proof.misses();
      if (!miss) return before;
      return {
        timeline: await trySee("rerun", { ...query, failureId: miss.id }),
        picture: await pictureIn(miss, "rerun"),
      };
    },
    serve() {
      const observeTool = tool("observe", OBSERVE_DESCRIPTION, input.shape, async (asked) => {
        const { testsMs } = spent;
        try {
          return { content: [{ type: "text", text: await look(asked) }] };
        } catch (error) {
          return { content: [{ type: "text", text: site.clean.text(messageOf(error)) }], isError: true };
        } finally {
          // A run for a trace is test time, though Claude's clock goes on.
          spent.modelMs -= spent.testsMs - testsMs;
        }
      });
      return createSdkMcpServer({ name: "regreen", tools: [observeTool], alwaysLoad: true });
    },
  };
}
