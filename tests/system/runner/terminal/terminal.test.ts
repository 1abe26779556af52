import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, vi } from "vitest";
import which from "which";
import { Tmux } from "@/runner/terminal/tmux";
import { answer, bash, type Conversation, read, say, type Step } from "../../../support/scripted-model";
import { test } from "../scene";
import { BUGS, git, SOURCE, undo } from "../till";

const until = <T>(look: () => Promise<T>) => vi.waitFor(look, { timeout: 60_000, interval: 100 });
const inTerminal = ({ tools }: Conversation) => !tools.includes("StructuredOutput");
const givesUp = [answer({ action: "gave_up", rootCause: "The sum looks odd." })];

test.skipIf(!which.sync("tmux", { nothrow: true }))(
  "an engineer takes over an escalated attempt in a terminal, and its change is proven and published",
  async ({ scene }) => {
    const { api } = scene.server;
    let steps: Step[] = [];
    const repair = await scene.failing([BUGS.total], (conversation) => (inTerminal(conversation) ? steps : givesUp));
    const runner = scene.startRunner({}, []);
    const ends = (status: string, session: Pick<typeof repair, "read"> = repair) =>
      until(async () => {
        const attempt = await session.read();
        expect([attempt.status, attempt.session.state]).toEqual([status, "ended"]);
        return attempt;
      });
    const { id: attemptId } = await ends("escalated");

    /** Opens the terminal and has Claude play these steps for one message. */
    async function work(script: Step[]) {
      steps = [...script, say("Done.")];
      const session = await api.terminals.open.mutate({ attemptId });
      await api.sessions.send.mutate({ ...session, text: "Go on." });
      const status = await until(async () => {
        const last = (await api.sessions.get.query(session)).commands.at(-1)!;
        expect(["COMPLETE", "FAILED"]).toContain(last.status);
        return last.error ?? last.status;
      });
      expect(status).toBe("COMPLETE");
      return { session, tmux: new Tmux((await api.terminals.get.query(session)).agent!.tmuxSession) };
    }

    await work([]);
    await api.terminals.prove.mutate({ attemptId, description: "Nothing." });
    expect((await ends("escalated")).missedChange).toContain("there is nothing to prove");

    const outside = join(scene.root, "report.json");
    const first = await work([
      bash("env; ls /tmp/tmux-$(id -u) | sed s/^/socket:/; echo '// looked at' >> src/till.mjs"),
      read(outside),
    ]);
    const [environment] = scene.model.resultsOf("Bash");
    expect(environment?.text).toContain("PATH=");
    expect(environment?.text).not.toMatch(/ANTHROPIC_API_KEY=|HOOK_TOKEN=|RUNNER_TOKEN|GITHUB_TOKEN|^TMUX=/m);
    const { sandbox } = await api.sessions.get.query(first.session);
    expect(environment?.text.includes(`socket:${first.tmux.name}`)).toBe(!sandbox?.sandboxed);
    expect(scene.model.resultsOf("Read")).toMatchObject([{ isError: true }]);
    expect(scene.model.requests.at(-1)?.system).toContain("The sum looks odd.");
    const settings = join(
      scene.root,
      "work",
      "sessions",
      readdirSync(join(scene.root, "work", "sessions"))[0]!,
      "claude",
      "terminal.json",
    );
    expect(readFileSync(settings, "utf8")).not.toMatch(/HOOK_TOKEN=|sk-ant/);

    // The runner goes on taking repairs.
    await ends("escalated", await scene.notify(repair.till.reportPath, { commit: repair.till.commit }));
    expect(await first.tmux.state()).toBe("alive");

    await api.terminals.prove.mutate({ attemptId, description: "Add a comment." });
    expect((await ends("escalated")).transcript).toContain("Nothing was published.");
    expect(await repair.fixBranches()).toBe("");
    expect(await first.tmux.state()).toBe("gone");
    expect(existsSync(first.tmux.scratch)).toBe(false);

    const second = await work([read(SOURCE), undo(BUGS.total)]);
    await api.terminals.prove.mutate({ attemptId, description: "Add the prices instead of multiplying them." });
    const fixed = await ends("fixed");
    expect(fixed.fixes[0]?.proof).toMatchObject({ status: "PASSED", after: { runs: 10, failed: 0 } });
    expect(fixed.fixDescription).toContain("Add the prices");
    expect(await git(repair.till.remote, "diff", "--name-only", "main", fixed.fixBranch!)).toBe(SOURCE);
    expect(await git(repair.till.remote, "show", `${fixed.fixBranch}:${SOURCE}`)).toContain("// looked at");
    expect(second.session).toEqual(first.session);

    // A killed runner leaves its terminal behind, and ends it when it is back.
    const third = await work([]);
    runner.kill("SIGKILL");
    await runner;
    scene.startRunner({}, []);
    await until(async () =>
      expect(await api.terminals.get.query(third.session)).toMatchObject({
        status: "ended",
        endReason: "The terminal's runner was restarted.",
      }),
    );
    expect(await third.tmux.state()).toBe("gone");
  },
);
