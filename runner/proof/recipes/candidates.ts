// Which recipes are worth trying on a test, likeliest first.
import { addDays } from "date-fns/addDays";
import { addWeeks } from "date-fns/addWeeks";
import { format } from "date-fns/format";
import { getYear } from "date-fns/getYear";
import { nextSaturday } from "date-fns/nextSaturday";
import { nextSunday } from "date-fns/nextSunday";
import type { Note, RecipeKind } from "../../presets";
import type { Hints } from "../types";
import type { Recipe } from "./recipe";

/** What undisturbed runs showed of a test and its surroundings. */
export interface Survey {
  notes: readonly Note[];
  /** The other tests of its file. */
  titles: readonly string[];
  /** Other test files, in groups that are small enough to run together. */
  files: readonly string[][];
}

export interface Candidate {
  recipe: Recipe;
  /** More than 1 if the seed decides whether it bites. */
  tries: number;
}

const MOST_SINGLY = 8;
const MOST_PLACES = 6;

/** In the order in which they are tried if the words suggest none. */
const SUGGESTED_BY: Record<RecipeKind, RegExp> = {
  request: /locator|page\.|response/i,
  delay: /ENOENT|ECONN|undefined|not called|race/i,
  random: /random|duplicate|unique|collision|out of (range|bounds)/i,
  shuffle: /already|to have been called|toHaveBeenCalledTimes/i,
  clock: /\b(date|month|day|week|year|expir)|\d{4}-\d\d-\d\d/i,
  tick: /\b1\d{9}(\d{3})?\b|\d\d:\d\d:\d\d/,
  zone: /GMT|UTC|time ?zone|\d\d:\d\d|\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun)\b/,
  locale: /locale|\d,\d{3}|\d\/\d+\/\d/i,
  after: /EEXIST|already exists|duplicate key/i,
  beside: /EADDRINUSE|EBUSY|in use|locked|deadlock/i,
  page: /not stable|detached|intercepts pointer/i,
  hash: /(?!)/,
};

const local = (date: Date, time: string): string => `${format(date, "yyyy-MM-dd")}T${time}`;

/** The next such date. A clock is only put forward, since the past may lack what a test needs. */
function next(now: Date, month: number, day: number): Date {
  const years = [0, 1, 2, 3, 4].map((ahead) => new Date(getYear(now) + ahead, month - 1, day));
  return years.find((date) => date > now && date.getDate() === day) ?? now;
}

function moments(now: Date, failedAt: readonly string[]): Recipe[] {
  const dates = [
    local(next(now, 1, 31), "12:30:00"),
    local(next(now, 3, 31), "23:30:00"),
    local(next(now, 12, 31), "23:30:00"),
    local(next(now, 1, 1), "00:05:03"),
    local(next(now, 2, 29), "09:07:00"),
    local(next(now, 10, 15), "15:45:30"),
    local(nextSaturday(now), "18:30:00"),
    local(nextSunday(now), "06:30:00"),
  ];
  // The eves of the two changes of summer time, in the evening, when UTC has the next day already.
  const eves = [addDays(nextSunday(next(now, 3, 7)), -1), addDays(nextSunday(next(now, 10, 31)), -1)];
  return [
    ...[...new Set(failedAt)].map((time) => ({ clock: [new Date(time).toISOString().slice(0, 19)], zone: ["UTC"] })),
    ...dates.map((date) => ({ clock: [date] })),
    ...eves.map((date) => ({ clock: [local(date, "23:30:00")], zone: ["America/Los_Angeles"] })),
  ];
}

/** A few are tried one by one. Many are tried in overlapping groups, which are shrunk later. */
function groupsOf(keys: readonly string[]): string[][] {
  if (keys.length <= MOST_SINGLY) return keys.map((key) => [key]);
  const some = keys.slice(0, MOST_SINGLY ** 2 / 2);
  const rows = Array.from({ length: Math.ceil(some.length / 4) }, (_, row) => some.slice(row * 4, row * 4 + 4));
  return [some.slice(0, 1), ...rows, ...[0, 1, 2, 3].map((column) => rows.flatMap((row) => row[column] ?? []))];
}

function candidatesOfKind(kind: RecipeKind, survey: Survey, hints: Hints, now: Date): Candidate[] {
  const all = (wanted: Note["kind"]): string[] =>
    survey.notes.flatMap((note) => (note.kind === wanted ? note.key : []));
  const isNamed = (key: string): number => Number(hints.words?.includes(/ (\S{2,})#\d+$/.exec(key)?.[1] ?? "\0") ?? 0);
  const keys = (wanted: Note["kind"]): string[] => [...new Set(all(wanted))].sort((a, b) => isNamed(b) - isNamed(a));
  const each = (tries: number, recipes: Recipe[]): Candidate[] => recipes.map((recipe) => ({ recipe, tries }));
  const { titles, files } = survey;
  switch (kind) {
    case "shuffle":
      return each(5, titles.length > 0 ? [{ shuffle: [] }] : []);
    case "after":
    case "beside":
      return each(
        5,
        files.map((group) => ({ [kind]: group })),
      );
    case "delay":
      return each(
        1,
        groupsOf(keys("call")).map((delay) => ({ delay })),
      );
    case "request":
      // The first request is the page itself, for which the test waits.
      return each(
        1,
        groupsOf(keys("request").filter((key) => key !== all("request")[0])).map((request) => ({ request })),
      );
    case "page":
      return each(2, all("request").length > 0 ? [{ page: ["16"] }] : []);
    case "clock":
      return each(1, all("reading").length + all("request").length > 0 ? moments(now, hints.failedAt ?? []) : []);
    case "tick": {
      // Midnight at New Year ends a second, a day, a month and a year at once. Rounding turns half a second later.
      const boundaries = ["00:00:00.000", "00:00:00.500"].map((time) => local(next(now, 1, 1), time));
      const leads = all("reading").slice(0, -1).slice(0, MOST_PLACES);
      const leadOf = (ms: string, index: number): string => String(index && Math.ceil((Number(ms) || 0) * 1.25) + 5);
      return each(
        1,
        boundaries.flatMap((at) => leads.map((ms, index) => ({ tick: [at, String(index + 1), leadOf(ms, index)] }))),
      );
    }
    case "zone":
      return each(
        1,
        ["America/Los_Angeles", "Pacific/Auckland", "Asia/Calcutta", "UTC"].map((zone) => ({ zone: [zone] })),
      );
    case "locale":
      return each(1, [{ locale: ["de_DE"] }, { locale: ["tr_TR"] }]);
    case "random":
      return keys("draw")
        .slice(0, MOST_PLACES)
        .flatMap((site) => [
          ...each(1, [{ random: ["high", site] }, { random: ["low", site] }]),
          ...each(3, all("draw").filter((key) => key === site).length > 1 ? [{ random: ["repeat", site] }] : []),
        ]);
    case "hash":
      // No seed is likelier than another, so there is nothing to try, only a rate to measure.
      return [];
  }
}

export function candidatesOf(kinds: readonly RecipeKind[], survey: Survey, hints: Hints, now: Date): Candidate[] {
  const order = Object.keys(SUGGESTED_BY);
  const rank = (kind: RecipeKind): number =>
    order.indexOf(kind) - (SUGGESTED_BY[kind].test(hints.words ?? "") ? order.length : 0);
  return kinds.toSorted((a, b) => rank(a) - rank(b)).flatMap((kind) => candidatesOfKind(kind, survey, hints, now));
}

/** The same means put to no harm. A test that fails under that too is broken by the means, or has an expiry date. */
export function controlOf({ clock, tick, beside, ...rest }: Recipe, now: Date): Recipe | null {
  if (beside) return { ...rest, beside: [] };
  const at = clock?.[0] ?? tick?.[0];
  if (!at) return null;
  // Whole years of 52 weeks keep the weekday and nearly the date.
  const alike = [1, 2, 3, 4, 5].map((years) => addWeeks(now, 52 * years)).find((date) => date > new Date(at)) ?? now;
  const ordinary = format(alike, "yyyy-MM-dd'T'HH:mm:ss");
  // A tick moves only the process that reads the clock. Its control does so too, with the boundary never reached.
  return tick ? { ...rest, tick: [ordinary, "9999999", "900"] } : { ...rest, clock: [ordinary] };
}
