// A session is queued, leased and ended. Call these with it locked, unless they take no transaction.
import { addSeconds } from "date-fns/addSeconds";
import { type Lease, LEASE_SECONDS, type ResumeReason } from "@/lib/contracts/runner";
import { type Deps, Prisma, type Session, transact, type Tx } from "@/server/platform";
import { announce, type LockedSession, lockSession, newLease, underLease, WORK_TOPIC } from "./locks";

type Fields<Names extends keyof Prisma.SessionCreateManyInput> = Partial<Pick<Prisma.SessionCreateManyInput, Names>>;

export async function createSession(
  deps: Deps,
  tx: Tx,
  data: { projectId: string } & Fields<"id" | "state" | "notificationId" | "attemptId" | "payload">,
): Promise<string> {
  const { id } = await tx.session.create({ data: { state: "queued", queuedAt: deps.clock.now(), ...data } });
  announce(deps, tx, WORK_TOPIC);
  return id;
}

/** It keeps its place in the queue unless given a new `queuedAt`. */
export async function queueSession(
  deps: Deps,
  tx: Tx,
  id: string,
  data: { resume?: ResumeReason; queuedAt?: Date },
): Promise<void> {
  const afresh = { leaseId: null, leaseUntil: null, progress: Prisma.DbNull, cancelRequested: false, expiredAt: null };
  await tx.session.update({ where: { id }, data: { ...data, ...afresh, state: "queued" } });
  announce(deps, tx, WORK_TOPIC);
}

export async function leaseSession(
  deps: Deps,
  tx: Tx,
  id: string,
  runnerId: string,
): Promise<Session & { leaseId: string }> {
  const lease = newLease(deps, runnerId);
  return { ...(await tx.session.update({ where: { id }, data: { ...lease, lastSeq: 0 } })), ...lease };
}

/** Gives the id of the runner that holds it, or null if the lease has lapsed or is not a session's. */
export async function renewSession(deps: Deps, lease: Lease): Promise<string | null> {
  const [session] = await deps.db.session.updateManyAndReturn({
    where: underLease(deps, lease),
    data: { leaseUntil: addSeconds(deps.clock.now(), LEASE_SECONDS) },
    select: { runnerId: true },
  });
  return session?.runnerId ?? null;
}

export async function extendLeases({ db, clock }: Deps): Promise<void> {
  const where = { state: "running", leaseUntil: { not: null } } as const;
  await db.session.updateMany({ where, data: { leaseUntil: addSeconds(clock.now(), LEASE_SECONDS) } });
}

export async function noteOnSession(
  tx: Tx,
  id: string,
  data: Fields<"progress" | "sandbox" | "lastSeq" | "runnerId">,
): Promise<void> {
  await tx.session.update({ where: { id }, data });
}

/** Its runner learns of this at its next poll. */
export async function askToStop(tx: Tx, id: string): Promise<void> {
  await tx.session.update({ where: { id }, data: { cancelRequested: true } });
}

export async function endSession(
  tx: Tx,
  id: string,
  data: Fields<"leaseId" | "timing" | "lostRunners" | "cancelRequested">,
): Promise<void> {
  await tx.session.update({ where: { id }, data: { ...data, state: "ended", progress: Prisma.DbNull } });
}

export async function removeSession(tx: Tx, id: string): Promise<void> {
  await tx.session.delete({ where: { id } });
}

/** Counts a lost runner against each running session that matches, and lets `recover` decide what becomes of it. */
export async function recoverSessions(
  deps: Deps,
  lost: Prisma.SessionWhereInput,
  recover: (tx: Tx, session: LockedSession) => Promise<void>,
): Promise<void> {
  const where = { ...lost, state: "running" } as const;
  for (const { id } of await deps.db.session.findMany({ where, select: { id: true } })) {
    await transact(deps, async (tx) => {
      const session = await lockSession(deps, tx, id);
      const lostRunners = session.lostRunners + 1;
      const { count } = await tx.session.updateMany({ where: { ...where, id }, data: { lostRunners } });
      if (count === 1) await recover(tx, { ...session, lostRunners });
    });
  }
}
