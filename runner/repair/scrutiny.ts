// What a session adds to a proof: hidden tests before it, and the blind review after it.
import { readFile, writeFile } from "node:fs/promises";
import { z } from "zod";
import type { ProofResult, Review } from "@/lib/contracts/proof";
import { askChecker, type Checked } from "../claude/checker";
import { readTree } from "../git/tree";
import { changesProduct } from "../guard";
import {
  REVIEWER_ROLE,
  reviewerAnswer,
  reviewerPrompt,
  WRITER_ROLE,
  writerAnswer,
  writerPrompt,
} from "../prompts/checker-prompts";
import type { Failure } from "../prompts/failure";
import { hiddenTestsFile, type Site } from "../workspace";
import { held } from "./decisions";
import type { Session, WrittenTests } from "./session";

export async function needsHiddenTests({ repository, settings }: Site, from: string, to: string): Promise<boolean> {
  const [base, head] = await Promise.all([readTree(repository.path, from), readTree(repository.path, to)]);
  return changesProduct({ ...settings, base, head });
}

const savedTests = z.record(z.string(), z.record(z.string(), z.string()));

async function readSaved(site: Site): Promise<z.infer<typeof savedTests>> {
  try {
    return savedTests.parse(JSON.parse(await readFile(hiddenTestsFile(site.folder), "utf8")));
  } catch {
    return {};
  }
}

async function write(session: Session, failure: Failure): Promise<WrittenTests> {
  const { site } = session;
  const { signature } = failure.group;
  const { culprit, reason } = failure.search;
  if (!site.settings.hiddenTests) return { reason: "They are switched off." };
  if (!culprit) return { reason: `They need a culprit. ${reason}` };
  const saved = await readSaved(site);
  if (saved[signature]) return { files: saved[signature] };

  session.say("A separate conversation is writing hidden tests, without sight of the change.");
  const written = await askChecker(session, {
    ...{ role: "hiddenTests", signature, commit: culprit.before },
    ...{ system: WRITER_ROLE, prompt: writerPrompt(failure, site.clean), schema: writerAnswer },
  });
  if ("reason" in written) return { reason: `Their writer ${written.reason}` };
  const { files: list, note } = written.answer;
  if (list.length === 0) return { reason: `Their writer gave none. ${site.clean.text(note, 500)}` };
  const files = Object.fromEntries(list.map(({ path, text }) => [path, text]));
  // Without the sandbox, the fixer's commands could read any file of the runner's.
  if (site.sandbox.sandboxed) {
    await writeFile(hiddenTestsFile(site.folder), JSON.stringify({ ...saved, [signature]: files }));
  }
  return { files };
}

/** A signature's hidden tests. They are written once, and serve every later round and proof. */
export async function hiddenTestsFor(session: Session, failure: Failure): Promise<WrittenTests> {
  const { signature } = failure.group;
  const written = session.hiddenTests.get(signature) ?? (await write(session, failure));
  session.hiddenTests.set(signature, written);
  return written;
}

/** Why no hidden test ran is known better here than in the proof, which was only given none. */
export function withoutHiddenTests(proof: ProofResult, reason: string): ProofResult {
  const explained = (said: string): string =>
    said.replace(/^There were no hidden tests\./, (none) => `${none} ${reason}`);
  return { ...proof, notChecked: proof.notChecked.map(explained) };
}

/** Has a change that passed its reruns read by a conversation that is given its diff and files, and not its commits. */
export async function askReviewer(session: Session, failure: Failure, proof: ProofResult): Promise<Checked<Review>> {
  const { repository, clean, settings } = session.site;
  if (!settings.review) return { reason: "is switched off." };
  const { base, head } = proof;
  const diff = await repository.local(["diff", "--text", base, head]);
  const files = (await repository.local(["diff", "--name-only", base, head])).split("\n");
  const read = await askChecker(session, {
    ...{ role: "review", signature: failure.group.signature, commit: head },
    ...{ system: REVIEWER_ROLE, prompt: reviewerPrompt(failure, { diff, files }, clean), schema: reviewerAnswer },
  });
  return "reason" in read ? read : { answer: { ...read.answer, reason: clean.text(read.answer.reason, 2000) } };
}

const EARLIER = "It was said of an earlier change, and no review could read this one:";

const despite = (objection: string): string => `Is the change right, although the review objects to it? ${objection}`;

/** A review can only lower a verdict. An objection in the `last` one stands until another review has been had. */
export function withReview(proof: ProofResult, read: Checked<Review>, last?: Review | null): ProofResult {
  if ("reason" in read) {
    const notChecked = [...proof.notChecked, `There was no blind review. The reviewer ${read.reason}`];
    if (last?.verdict !== "unsound") return { ...proof, notChecked };
    const reason = last.reason.startsWith(EARLIER) ? last.reason : `${EARLIER} ${last.reason}`;
    const objected = { ...proof, notChecked, review: { ...last, reason } };
    return held(objected, [despite(reason)], `The blind review's objection stands. ${reason}`);
  }
  const { verdict, reason } = read.answer;
  const found = { sound: "found it sound", ask: "has a question", unsound: "found it unsound" }[verdict];
  const checked = [
    ...proof.checked,
    `A blind review of the change ${found}${verdict === "sound" ? `: ${reason}` : "."}`,
  ];
  const reviewed = { ...proof, review: read.answer, checked };
  if (verdict === "sound") return reviewed;
  const question = verdict === "ask" ? reason : despite(reason);
  return held(reviewed, [question], `The blind review ${found}: ${reason}`);
}
