// Which upload is worked on when: small ones in a lane of their own, large ones within a memory budget, projects in turn.
import { open } from "node:fs/promises";
import { AppError } from "@/lib/errors";
import { ByteBudget, MAX_REPORT_BYTES, openZip } from "@/readers";
import { type Deps, MB } from "@/server/platform";

/** About 20,000 tests. */
const SMALL_BYTES = 4 * MB;
/** Of reports in work at one time. One that is larger runs alone. */
const BUDGET_BYTES = 64 * MB;
const REPORT_ENTRY = /\.(jsonl?|ndjson|xml|trx|html|txt|log)$|report[^/]*\.zip$/i;

interface Waiter {
  weight: number;
  start(): void;
}

export class Lane {
  /** In the order in which the projects get their next turn. */
  private readonly waiting = new Map<string, Waiter[]>();
  private inWork = 0;

  constructor(private readonly capacity: number) {}

  async run<Result>(project: string, weight: number, work: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((start) => {
      this.waiting.set(project, [...(this.waiting.get(project) ?? []), { weight, start }]);
      this.startNext();
    });
    try {
      return await work();
    } finally {
      this.inWork -= weight;
      // A project that arrived meanwhile comes before this one's next.
      const own = this.waiting.get(project);
      if (own && this.waiting.delete(project)) this.waiting.set(project, own);
      this.startNext();
    }
  }

  private startNext(): void {
    for (const [project, [next, ...rest]] of this.waiting) {
      // Nothing overtakes it, or the heaviest would wait for ever.
      if (!next || (this.inWork > 0 && this.inWork + next.weight > this.capacity)) return;
      this.waiting.delete(project);
      if (rest.length > 0) this.waiting.set(project, rest);
      this.inWork += next.weight;
      next.start();
    }
  }
}

interface Gate {
  small: Lane;
  large: Lane;
  /** By project: being received, waiting or in work. */
  pending: Map<string, number>;
  /** A running mean of an upload's time in work. */
  workMs: number;
}

const gates = new WeakMap<Deps, Gate>();

function gateOf(deps: Deps): Gate {
  // The embedded database has one connection, for which a page would queue behind every upload in work.
  const small = new Lane(deps.env.DATABASE_URL ? 4 : 2);
  const gate = gates.get(deps) ?? {
    small,
    large: new Lane(BUDGET_BYTES),
    pending: new Map<string, number>(),
    workMs: 0,
  };
  gates.set(deps, gate);
  return gate;
}

/** Holds a place in the queue during `work`. A project with no upload pending gets one however full the queue is. */
export async function withPlace<Result>(deps: Deps, project: string, work: () => Promise<Result>): Promise<Result> {
  const { pending, workMs } = gateOf(deps);
  const total = [...pending.values()].reduce((sum, count) => sum + count, 0);
  if (pending.has(project) && total >= deps.env.REGREEN_UPLOAD_QUEUE) {
    // Spread out, so that those refused together do not come back together.
    const seconds = Math.ceil(Math.min(30, Math.max(1, (total * workMs) / 1000)) * (1 + Math.random()));
    throw new AppError("unavailable", `Regreen is busy with ${total} other uploads.`, "busy", seconds);
  }
  pending.set(project, (pending.get(project) ?? 0) + 1);
  try {
    return await work();
  } finally {
    const left = (pending.get(project) ?? 1) - 1;
    if (left > 0) pending.set(project, left);
    else pending.delete(project);
  }
}

/** The size of a report once it is unpacked, as its archive states it. Traces and screenshots weigh little. */
async function weightOf(path: string): Promise<number> {
  const file = await open(path);
  try {
    const { size } = await file.stat();
    const bytesAt = async (at: number): Promise<Buffer> =>
      (await file.read(Buffer.alloc(4), 0, 4, Math.max(0, at))).buffer;
    const start = (await bytesAt(0)).toString("hex", 0, 2);
    if (start === "1f8b")
      return Math.min(MAX_REPORT_BYTES, Math.max(4 * size, (await bytesAt(size - 4)).readUInt32LE()));
    const zip = start === "504b" ? await openZip(path, new ByteBudget()).catch(() => null) : null;
    zip?.close();
    return zip
      ? [...zip.sizes].reduce((sum, [name, bytes]) => sum + (REPORT_ENTRY.test(name) ? bytes : bytes / 8), 0)
      : size;
  } finally {
    await file.close();
  }
}

export async function weigh(reports: readonly { path: string }[]): Promise<number> {
  let weight = 0;
  for (const { path } of reports) weight += await weightOf(path);
  return weight;
}

export const isLarge = (weight: number): boolean => weight > SMALL_BYTES;

export interface Turn {
  isLarge: boolean;
  /** To be awaited between steps. */
  giveWay(): Promise<void>;
}

export async function inTurn<Result>(
  deps: Deps,
  project: string,
  weight: number,
  work: (turn: Turn) => Promise<Result>,
): Promise<Result> {
  const gate = gateOf(deps);
  const rank = isLarge(weight) ? "large upload" : "small upload";
  const turn = { isLarge: isLarge(weight), giveWay: () => deps.precedence.giveWay(rank) };
  return (turn.isLarge ? gate.large : gate.small).run(project, turn.isLarge ? weight : 1, async () => {
    const [end, began] = [deps.precedence.begin(rank), performance.now()];
    try {
      return await work(turn);
    } finally {
      end();
      gate.workMs += (performance.now() - began - gate.workMs) / 4;
    }
  });
}
