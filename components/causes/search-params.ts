import { parseAsString, parseAsStringLiteral } from "nuqs/server";
import { causeStanding } from "@/lib/contracts/dashboard";

export const causesParams = {
  search: parseAsString,
  owner: parseAsString,
  standing: parseAsStringLiteral(causeStanding.options),
};
