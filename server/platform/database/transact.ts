import type { Prisma, PrismaClient } from "../generated/client";

/** The client or a transaction: enough for reading. */
export type Db = Prisma.TransactionClient;

declare const inTransaction: unique symbol;
/** Only `transact` makes one, so a function that takes it cannot be called outside a transaction. */
export type Tx = Db & { readonly [inTransaction]: true };

const followUps = new WeakMap<Tx, (() => void)[]>();

/** Inside `work` use only `tx`: the embedded database has one connection, and the outer client would wait for it. */
export async function transact<T>({ db }: { db: PrismaClient }, work: (tx: Tx) => Promise<T>): Promise<T> {
  const callbacks: (() => void)[] = [];
  const result = await db.$transaction((client) => {
    const tx = client as Tx;
    followUps.set(tx, callbacks);
    return work(tx);
  });
  for (const callback of callbacks) callback();
  return result;
}

export function afterCommit(tx: Tx, callback: () => void): void {
  followUps.get(tx)?.push(callback);
}

/** Waits until no other transaction, in any process, holds `key`, and holds it until this one ends. */
export async function lockKey(tx: Tx, key: string): Promise<void> {
  await tx.$executeRaw`SELECT pg_advisory_xact_lock(hashtextextended(${key}, 0))`;
}
