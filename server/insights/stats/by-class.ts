import { type Classification, classification } from "@/lib/contracts/results";
import type { CountRow } from "./count-attempts";
import { type Success, totalSuccess } from "./success";

export type ClassSuccess = Success & { classification: Classification };

/** An attempt counts once under each class among the tests that it worked on. */
export function successByClass(rows: CountRow[]): ClassSuccess[] {
  return classification.options.map((name) => ({
    classification: name,
    ...totalSuccess(rows.filter(({ classes }) => classes?.includes(name))),
  }));
}
