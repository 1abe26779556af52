import { addSeconds } from "date-fns/addSeconds";
import { HOLD_SECONDS, type Lease, LEASE_SECONDS, type RunnerInput, type RunnerOutput } from "@/lib/contracts/runner";
import { handOver, stopSession } from "@/server/features/attempts";
import {
  asRepair,
  extendLeases,
  hold,
  leaseLapsed,
  lockLeased,
  recoverSessions,
  renewSession,
  sessionTopic,
  underLease,
  UNFINISHED,
} from "@/server/features/sessions";
import { type Deps, type Prisma, transact } from "@/server/platform";

async function renew(deps: Deps, lease: Lease): Promise<void> {
  const { db, clock } = deps;
  const renewal = {
    where: underLease(deps, lease),
    data: { leaseUntil: addSeconds(clock.now(), LEASE_SECONDS) },
    select: { runnerId: true },
  } as const;
  const id = (await renewSession(deps, lease)) ?? (await db.setupCheck.updateManyAndReturn(renewal))[0]?.runnerId;
  if (!id) throw leaseLapsed();
  await db.runner.updateMany({ where: { id }, data: { lastSeenAt: clock.now() } });
}

export async function pollWork(
  deps: Deps,
  { lease, known, wait }: RunnerInput<"poll">,
  gone?: AbortSignal,
): Promise<RunnerOutput<"poll">> {
  await renew(deps, lease);
  const news = await hold(
    deps,
    { topic: sessionTopic(lease.id), seconds: wait ? HOLD_SECONDS.poll : 0, gone },
    async () => {
      const session = await deps.db.session.findFirst({
        where: underLease(deps, lease),
        select: {
          cancelRequested: true,
          commands: {
            where: { status: { in: UNFINISHED }, id: { notIn: known } },
            orderBy: { turnId: "asc" },
            select: { id: true, text: true },
          },
        },
      });
      if (!session || (!session.cancelRequested && session.commands.length === 0)) return null;
      return { cancelled: session.cancelRequested, messages: session.commands };
    },
  );
  return news ?? { cancelled: false, messages: [] };
}

/** A session that kills whichever runner takes it must not go round for ever. */
const MAX_LOST_RUNNERS = 3;

function recover(deps: Deps, lost: Prisma.SessionWhereInput): Promise<void> {
  return recoverSessions(deps, { ...lost, attemptId: { not: null } }, (tx, locked) => {
    const session = asRepair(locked);
    if (session.lostRunners < MAX_LOST_RUNNERS) return handOver(deps, tx, session, "The runner stopped answering.");
    const error = `${MAX_LOST_RUNNERS} runners in a row stopped answering during this session. Check their logs and memory, then request the fix again.`;
    return stopSession(deps, tx, session, error);
  });
}

/** Longer than any pause between two sweeps of a server that is well. */
const STALL_MS = 60_000;
const attended = new WeakMap<Deps, number>();

/** A runner cannot renew its lease with a server that stands still, so that time is not held against it. */
export async function excuseStall(deps: Deps): Promise<void> {
  const last = attended.get(deps);
  if (last !== undefined && performance.now() - last > STALL_MS) {
    deps.log.warn("the server or its database stood still, so the runners' leases are extended");
    await extendLeases(deps);
    const data = { leaseUntil: addSeconds(deps.clock.now(), LEASE_SECONDS) };
    await deps.db.setupCheck.updateMany({ where: { state: "running" }, data });
    attended.set(deps, performance.now());
  }
}

export async function recoverLapsedWork(deps: Deps): Promise<void> {
  await excuseStall(deps);
  attended.set(deps, performance.now());
  const lapsed = { leaseUntil: { lte: deps.clock.now() } };
  await recover(deps, lapsed);
  const steps = [
    { step: "clone", status: "failed", message: "The runner stopped answering. Check its log, then try again." },
  ];
  await deps.db.setupCheck.updateMany({ where: { ...lapsed, state: "running" }, data: { state: "ended", steps } });
}

/** A runner that asks for work but has stopped renewing a lease was restarted, so there is no need to wait the lease out. */
export function recoverSessionsOf(deps: Deps, runnerId: string): Promise<void> {
  const unrenewed = addSeconds(deps.clock.now(), LEASE_SECONDS - 3 * HOLD_SECONDS.poll);
  return recover(deps, { runnerId, leaseUntil: { lte: unrenewed } });
}

export async function releaseWork(deps: Deps, { lease, reason }: RunnerInput<"release">): Promise<void> {
  const { count } = await deps.db.setupCheck.updateMany({ where: underLease(deps, lease), data: { state: "queued" } });
  if (count === 0)
    await transact(deps, async (tx) => handOver(deps, tx, asRepair(await lockLeased(deps, tx, lease)), reason));
}
