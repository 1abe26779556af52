import { randomUUID } from "node:crypto";
import { addSeconds } from "date-fns/addSeconds";
import { type Lease, LEASE_SECONDS } from "@/lib/contracts/runner";
import { AppError } from "@/lib/errors";
import { afterCommit, type Deps, lockKey, type Session, type Tx } from "@/server/platform";

/** There may be work for a runner. */
export const WORK_TOPIC = "work";

/** Something changed that the session's page or its runner waits for. */
export const sessionTopic = (id: string): string => `session:${id}`;

/** How soon a waiting reader notices what another server process wrote. */
export const LOOK_EVERY_MS = 400;

export function announce({ signals }: Deps, tx: Tx, topic: string): void {
  afterCommit(tx, () => signals.send(topic));
}

interface Hold {
  topic: string;
  /** 0 looks once. */
  seconds: number;
  /** The caller went away. */
  gone?: AbortSignal;
}

/** Holds a call until `look` finds something or the time is up. */
export async function hold<T>(
  deps: Deps,
  { topic, seconds, gone }: Hold,
  look: () => Promise<T | null>,
): Promise<T | null> {
  const until = performance.now() + seconds * 1000;
  // With the embedded database there is no other server, whose work no signal would tell of.
  const restMs = deps.env.DATABASE_URL ? 0 : seconds * 1000;
  for await (const _ of deps.signals.ticks(topic, LOOK_EVERY_MS, deps.stopping, restMs)) {
    if (gone?.aborted) break;
    const found = await look();
    if (found !== null || performance.now() >= until) return found;
  }
  return null;
}

export type LockedSession = Omit<Session, "payload">;

export type RepairSession = LockedSession & { attemptId: string };

/** Any other session is a terminal. */
export const isRepair = (session: LockedSession): session is RepairSession => session.attemptId !== null;

export function asRepair(session: LockedSession): RepairSession {
  if (isRepair(session)) return session;
  throw new AppError("bad_request", "This session is a terminal, not a repair.");
}

/** Every change to a session starts here. Its readers are woken when the transaction commits. */
export async function lockSession(deps: Deps, tx: Tx, id: string): Promise<LockedSession> {
  await lockKey(tx, sessionTopic(id));
  const session = await tx.session.findUnique({ where: { id }, omit: { payload: true } });
  if (!session) throw new AppError("not_found", "There is no such session.");
  announce(deps, tx, sessionTopic(id));
  return session;
}

export function newLease(
  { clock }: Deps,
  runnerId: string,
): { state: "running"; runnerId: string; leaseId: string; leaseUntil: Date } {
  return { state: "running", runnerId, leaseId: randomUUID(), leaseUntil: addSeconds(clock.now(), LEASE_SECONDS) };
}

export function leaseLapsed(): AppError {
  return new AppError("conflict", "This lease has lapsed, so the work is no longer this runner's.");
}

/** The filter that finds work only while the lease on it holds. */
export function underLease(
  { clock }: Deps,
  { id, leaseId }: Lease,
): Lease & { state: "running"; leaseUntil: { gt: Date } } {
  return { id, leaseId, state: "running", leaseUntil: { gt: clock.now() } };
}

export async function lockLeased(deps: Deps, tx: Tx, lease: Lease): Promise<LockedSession> {
  const session = await lockSession(deps, tx, lease.id);
  if ((await tx.session.count({ where: underLease(deps, lease) })) === 0) throw leaseLapsed();
  return session;
}
