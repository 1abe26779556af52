import { TZDate } from "@date-fns/tz";
import type { AttemptScope } from "@/lib/contracts/insights";
import { addDays } from "@/server/history";
import type { Deps, Prisma } from "@/server/platform";
import { periodOf } from "../period";
import type { CountRow } from "./count-attempts";
import { NONE, type Success, successOf, totalSuccess } from "./success";

const DAY_MS = 86_400_000;
/** Further than this from the attempts and from today, a period's days are left out: they are all empty. */
const MARGIN_MS = 366 * DAY_MS;

export type DaySuccess = Success & { day: string };
/** `week` is its Monday; `from` and `to` are its first and last day within the period. */
export type WeekSuccess = Success & { week: string; from: string; to: string };

const textOf = (date: Date): string => date.toISOString().slice(0, 10);

function daysBetween(first: number, last: number, timeZone: string): string[] {
  const days: string[] = [];
  const end = new Date(textOf(new TZDate(last, timeZone)));
  for (let day = new Date(textOf(new TZDate(first, timeZone))); day <= end; day = addDays(day, 1))
    days.push(textOf(day));
  return days;
}

/** Every day of the period, the empty ones too. */
export async function daysOf({ db, clock }: Deps, input: AttemptScope, scope: Prisma.Sql): Promise<string[]> {
  const { from, before } = periodOf(input);
  const [found] = await db.$queryRaw<{ first: Date | null; last: Date | null }[]>`
    SELECT min(a."triggeredAt") AS first, max(a."triggeredAt") AS last FROM "Attempt" a WHERE ${scope}`;
  if (!from && !found?.first) return [];
  const now = clock.now().getTime();
  const newest = Math.max(found?.last?.getTime() ?? now, now);
  const last = before ? Math.min(before.getTime() - 1, newest + MARGIN_MS) : newest;
  const oldest = found?.first?.getTime() ?? Math.min(now, last);
  return daysBetween(from ? Math.max(from.getTime(), oldest - MARGIN_MS) : oldest, last, input.timeZone ?? "UTC");
}

export function successByDay(days: string[], rows: CountRow[]): DaySuccess[] {
  const counts = new Map(rows.map((row) => [row.day, row]));
  return days.map((day, index) => ({ day, ...successOf(counts.get(index + 1) ?? NONE) }));
}

export function foldIntoWeeks(days: DaySuccess[]): WeekSuccess[] {
  const weeks = new Map<string, WeekSuccess>();
  for (const each of days) {
    const date = new Date(each.day);
    const week = textOf(addDays(date, -((date.getUTCDay() + 6) % 7)));
    const soFar = weeks.get(week);
    weeks.set(week, { week, from: soFar?.from ?? each.day, to: each.day, ...totalSuccess([soFar ?? NONE, each]) });
  }
  return [...weeks.values()];
}
