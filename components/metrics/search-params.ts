import { parseAsBoolean, parseAsString, parseAsStringLiteral } from "nuqs/server";
import { parseAsDay, parseAsTimeZone } from "@/components/remediations/search-params";

export const PERIODS = {
  "7": "Last 7 days",
  "30": "Last 30 days",
  "90": "Last 90 days",
  "365": "Last 365 days",
  all: "All time",
};
export type PeriodName = keyof typeof PERIODS;

/** `from` or `to` takes the place of `period`. */
export const metricsParams = {
  period: parseAsStringLiteral(Object.keys(PERIODS) as PeriodName[]).withDefault("30"),
  from: parseAsDay,
  to: parseAsDay,
  timeZone: parseAsTimeZone,
  by: parseAsStringLiteral(["day", "week"]),
  excludeScripted: parseAsBoolean,
  owner: parseAsString,
};
