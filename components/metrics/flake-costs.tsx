import { keepPreviousData, useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { OwnerChoice } from "@/components/tests/owners";
import { Card, type Column, DataTable, QueryState } from "@/components/ui";
import { formatDuration, formatNumber, plural } from "@/lib/format";
import { routes } from "@/lib/routes";
import { type RouterOutputs, useTRPC } from "@/lib/trpc/client";
import { ColumnChart, dayLabel } from "./column-chart";

type Costs = RouterOutputs["dashboard"]["flakeCosts"];
type Cost = Pick<Costs, "redPulls" | "rerunMs">;
type Scope = { project: string; from: string | null; to: string | null; timeZone: string | null; owner: string | null };

const DAY_MS = 86_400_000;
const MOST_BARS = 400;

const COST_COLUMNS: Column<Cost>[] = [
  { header: "Red PRs", width: "w-20", align: "right", cell: (row) => formatNumber(row.redPulls) },
  { header: "Reruns", width: "w-24", align: "right", cell: (row) => formatDuration(row.rerunMs) },
];

/** With the days that cost nothing. */
function everyDay({ byDay }: Costs, { from, to }: Scope): Costs["byDay"] {
  const [first, last] = [Date.parse(from ?? byDay[0]?.day ?? ""), Date.parse(to ?? byDay.at(-1)?.day ?? "")];
  const length = (last - first) / DAY_MS + 1;
  if (!(length <= MOST_BARS)) return byDay;
  const days = Array.from({ length }, (_, index) => new Date(first + index * DAY_MS).toISOString().slice(0, 10));
  return days.map((day) => byDay.find((each) => each.day === day) ?? { day, redPulls: 0, rerunMs: 0 });
}

function Figures({ costs, scope }: { costs: Costs; scope: Scope }): ReactNode {
  const { project, owner } = scope;
  if (costs.byDay.length === 0)
    return <p className="text-muted">No flake turned a pull request red or cost a rerun in this period.</p>;
  const flaky = (whose: string | null): string =>
    `${routes.tests(project)}?${new URLSearchParams({ kind: "flaky", ...(whose && { owner: whose }) })}`;
  const chart = (figure: (cost: Cost) => [value: number, text: string]): ReactNode => (
    <ColumnChart
      columns={everyDay(costs, scope).map((each) => {
        const [value, text] = figure(each);
        return { label: dayLabel(each.day), value: value || null, part: 0, text, href: flaky(owner) };
      })}
    />
  );
  const none = <p className="grid h-52 place-items-center text-muted">none</p>;
  const [unit, unitMs] = costs.byDay.some(({ rerunMs }) => rerunMs > 180_000) ? ["minutes", 60_000] : ["seconds", 1000];
  return (
    <div className="grid grid-cols-1 items-start gap-4 lg:grid-cols-2">
      <Card title="Pull requests turned red" description={`${formatNumber(costs.redPulls)} in this period.`}>
        {costs.redPulls > 0 ? chart(({ redPulls }) => [redPulls, plural(redPulls, "pull request")]) : none}
      </Card>
      <Card title={`CI ${unit} spent on reruns`} description={`${formatDuration(costs.rerunMs)} in this period.`}>
        {costs.rerunMs > 0 ? chart(({ rerunMs }) => [rerunMs / unitMs, formatDuration(rerunMs)]) : none}
      </Card>
      <Card flush title="What to fix first" description="By red pull requests, then by time.">
        <DataTable
          label="The dearest flaky tests"
          rows={costs.tests}
          columns={[{ header: "Test", cell: (row) => row.name }, ...COST_COLUMNS]}
          rowKey={(row) => String(row.testNumber)}
          rowHref={(row) => routes.test(project, row.testNumber)}
        />
      </Card>
      {costs.byOwner.length > 0 && (
        <Card flush title="By owner" description="A test with several owners counts for each.">
          <DataTable
            label="Cost by owner"
            rows={costs.byOwner}
            columns={[{ header: "Owner", cell: (row) => row.owner }, ...COST_COLUMNS]}
            rowKey={(row) => row.owner}
            rowHref={(row) => flaky(row.owner)}
          />
        </Card>
      )}
    </div>
  );
}

export function FlakeCosts({
  scope,
  onOwner,
}: {
  scope: Scope;
  onOwner: (owner: string | null) => unknown;
}): ReactNode {
  const options = { enabled: scope.timeZone !== null, placeholderData: keepPreviousData };
  const query = useQuery(useTRPC().dashboard.flakeCosts.queryOptions(scope, options));
  return (
    <>
      <div className="mt-2 flex min-h-8 flex-wrap items-center justify-between gap-2">
        <h2 className="text-base font-semibold">What flaky tests cost</h2>
        <OwnerChoice value={scope.owner} onChange={onOwner} />
      </div>
      <QueryState query={query}>{(costs) => <Figures costs={costs} scope={scope} />}</QueryState>
    </>
  );
}
