import type { RouterOutputs } from "@/lib/trpc/types";

export type AttemptRow = RouterOutputs["remediation"]["list"]["items"][number];
export type AttemptDetail = RouterOutputs["remediation"]["getById"];
export type AttemptProps = { attempt: AttemptDetail };
