"use client";

import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { formatISO } from "date-fns/formatISO";
import { subDays } from "date-fns/subDays";
import { useRouter } from "next/navigation";
import { useQueryStates } from "nuqs";
import type { ReactNode } from "react";
import { CsvLink } from "@/components/remediations/csv-link";
import { BackwardsPeriod, DateRange } from "@/components/remediations/date-range";
import { attemptsHref, csvHref, isBackwards } from "@/components/remediations/search-params";
import { useTimeZone } from "@/components/remediations/use-time-zone";
import { useProject, useProjects } from "@/components/shell/hooks";
import { Checkbox, cn, Notice, Page, PageHeader, QueryState, Select, Toolbar, useNow } from "@/components/ui";
import { formatNumber, plural } from "@/lib/format";
import { routes } from "@/lib/routes";
import { useTRPC } from "@/lib/trpc/client";
import { Endings, Errors, Funnel, TestRankings } from "./breakdowns";
import { FlakeCosts } from "./flake-costs";
import { Headline } from "./headline";
import { metricsParams, type PeriodName, PERIODS } from "./search-params";
import { ByClass, OverTime } from "./success-charts";
import type { FigureProps } from "./types";

function lastDays(period: PeriodName, now: number | null): { from: string | null; to: string | null } {
  if (period === "all" || now === null) return { from: null, to: null };
  const dayOf = (ago: number): string => formatISO(subDays(now, ago), { representation: "date" });
  return { from: dayOf(Number(period) - 1), to: dayOf(0) };
}

function ProjectChoice(): ReactNode {
  const [project, projects, router] = [useProject(), useProjects(), useRouter()];
  return (
    <Select
      aria-label="Project"
      className="max-w-56"
      value={project}
      onChange={({ target }) => router.push(routes.metrics(target.value) + location.search)}
    >
      {projects.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
}

function Caveat({ stats: { total, scripted } }: Pick<FigureProps, "stats">): ReactNode {
  if (total === 0) {
    return (
      <Notice tone="neutral" title="No attempt began in this period">
        Choose a longer one, or request a fix from a report&apos;s failures.
      </Notice>
    );
  }
  if (scripted === 0) return null;
  return (
    <Notice tone="warning" title={`Scripted: ${formatNumber(scripted)} of ${plural(total, "attempt")}`}>
      A scripted model stood in for Claude in them. Leave them out before you take these figures for Claude&apos;s.
    </Notice>
  );
}

export function MetricsPage(): ReactNode {
  const [project, ownZone, now] = [useProject(), useTimeZone(), useNow(10_000)];
  const [{ period, from, to, timeZone: linkedZone, by, excludeScripted, owner }, setParams] =
    useQueryStates(metricsParams);
  const custom = from !== null || to !== null;
  const timeZone = (custom && linkedZone) || ownZone;
  const view = { ...(custom ? { from, to } : lastDays(period, now)), timeZone, excludeScripted };
  const scope = { ...view, project };
  const backwards = isBackwards(view);
  const query = useQuery(
    useTRPC().remediation.getStats.queryOptions(scope, {
      enabled: timeZone !== null && !backwards,
      placeholderData: keepPreviousData,
      refetchInterval: 60_000,
    }),
  );
  const rows: FigureProps["rows"] = (filter) => attemptsHref(project, { ...view, ...filter });
  return (
    <Page>
      <PageHeader
        title="Metrics"
        description={`Whether Claude's fixes work, hold and are worth their cost.${timeZone ? ` Days are those of ${timeZone}.` : ""}`}
        actions={
          !backwards && (
            <>
              <CsvLink href={csvHref("metrics", scope)}>Days as CSV</CsvLink>
              <CsvLink href={csvHref("attempts", scope)}>Attempts as CSV</CsvLink>
            </>
          )
        }
      />
      <Toolbar>
        <ProjectChoice />
        <Select
          aria-label="Period"
          value={custom ? "" : period}
          onChange={({ target }) =>
            void setParams({ period: target.value as PeriodName, from: null, to: null, timeZone: null })
          }
        >
          {custom && <option value="">Chosen days</option>}
          {Object.entries(PERIODS).map(([name, label]) => (
            <option key={name} value={name}>
              {label}
            </option>
          ))}
        </Select>
        <DateRange
          from={view.from}
          to={view.to}
          timeZone={timeZone}
          onChange={(days) => void setParams({ ...days, period: days.from || days.to ? null : "all" })}
        />
        <label className="flex h-8 items-center gap-2 sm:ml-2">
          <Checkbox
            checked={excludeScripted ?? false}
            onChange={({ target }) => void setParams({ excludeScripted: target.checked || null })}
          />
          Leave out scripted runs
        </label>
      </Toolbar>
      {backwards ? (
        <BackwardsPeriod />
      ) : (
        <QueryState query={query}>
          {(stats) => (
            <div
              aria-busy={query.isPlaceholderData}
              className={cn("flex flex-col gap-4", query.isPlaceholderData && "opacity-60")}
            >
              <Caveat stats={stats} />
              <Headline stats={stats} rows={rows} />
              <div className="grid grid-cols-1 gap-4 lg:grid-cols-2">
                <OverTime stats={stats} rows={rows} by={by} onStep={(step) => void setParams({ by: step })} />
                <ByClass stats={stats} rows={rows} />
                <Funnel stats={stats} rows={rows} />
                <Endings stats={stats} rows={rows} />
                <Errors stats={stats} rows={rows} />
                <TestRankings stats={stats} rows={rows} />
              </div>
            </div>
          )}
        </QueryState>
      )}
      {!backwards && (
        <FlakeCosts
          scope={{ project, from: view.from, to: view.to, timeZone, owner }}
          onOwner={(chosen) => setParams({ owner: chosen })}
        />
      )}
    </Page>
  );
}
