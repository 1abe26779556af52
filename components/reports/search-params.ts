import { parseAsString, parseAsStringLiteral } from "nuqs/server";
import { reportResult } from "@/lib/contracts/dashboard";
import { classification } from "@/lib/contracts/results";

export const reportsParams = {
  search: parseAsString,
  branch: parseAsString,
  workflow: parseAsString,
  result: parseAsStringLiteral(reportResult.options),
};

export const reportParams = {
  search: parseAsString,
  classification: parseAsStringLiteral(classification.options),
};
