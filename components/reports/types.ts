import type { RouterInputs, RouterOutputs } from "@/lib/trpc/types";

export type Dashboard = RouterOutputs["dashboard"];
export type ReportRow = Dashboard["reports"]["items"][number];
export type Report = Dashboard["report"];
export type FailureGroup = Dashboard["failureGroups"]["items"][number];
export type FailureRow = FailureGroup["failures"][number];
export type FailureFilter = Omit<RouterInputs["dashboard"]["failures"], "cursor">;
export type Failure = Dashboard["failure"];
export type TestRun = Failure["runs"][number];
