import { type inferParserType, parseAsIsoDate, parseAsString } from "nuqs/server";

/** Days are in UTC, as the export's times are, so that a shared address shows everyone the same entries. */
export const auditParams = {
  actor: parseAsString,
  action: parseAsString,
  project: parseAsString,
  from: parseAsIsoDate,
  to: parseAsIsoDate,
};

/** The filter for `audit.list` and the export. The address's `to` is the last day included. */
export function auditInput({ from, to, ...names }: inferParserType<typeof auditParams>): Record<string, string> {
  const all = { ...names, from: from?.toISOString(), to: to && new Date(to.getTime() + 86_400_000).toISOString() };
  return Object.fromEntries(Object.entries(all).filter((entry): entry is [string, string] => Boolean(entry[1])));
}
