import type { ReactNode } from "react";
import { Card, CLASSIFICATIONS, Select } from "@/components/ui";
import { formatNumber, formatPercent, NO_DATA, plural } from "@/lib/format";
import { type ChartColumn, ColumnChart, dayLabel } from "./column-chart";
import type { FigureProps, Stats } from "./types";

type Step = "day" | "week";
type Success = Pick<Stats, "succeeded" | "decided" | "successRate">;

const MOST_DAILY_BARS = 31;

function rate({ successRate, succeeded, decided }: Success): Pick<ChartColumn, "value" | "text"> {
  const counts = `${formatNumber(succeeded)} of ${plural(decided, "attempt")}`;
  return { value: successRate, text: successRate === null ? NO_DATA : `${formatPercent(successRate)}, ${counts}` };
}

function Chart(props: { columns: ChartColumn[]; percent?: boolean }): ReactNode {
  if (props.columns.some(({ value }) => value !== null)) return <ColumnChart {...props} />;
  return <p className="grid h-20 place-items-center text-muted">{NO_DATA}</p>;
}

type OverTimeProps = FigureProps & { by: Step | null; onStep: (by: Step) => void };

export function OverTime({ stats, rows, by, onStep }: OverTimeProps): ReactNode {
  const step = by ?? (stats.byDay.length > MOST_DAILY_BARS ? "week" : "day");
  const spans = step === "week" ? stats.byWeek : stats.byDay.map((each) => ({ ...each, from: each.day, to: each.day }));
  const labelled = spans.map((span) => ({ ...span, label: dayLabel(span.from) }));
  const choice = (
    <Select aria-label="Bars" value={step} onChange={({ target }) => onStep(target.value as Step)}>
      <option value="day">By day</option>
      <option value="week">By week</option>
    </Select>
  );
  return (
    <>
      <Card
        title="Success rate over time"
        description={`By the ${step} an attempt began. A gap means no data.`}
        actions={choice}
      >
        <Chart
          percent
          columns={labelled.map(({ label, from, to, ...span }) => ({
            label,
            ...rate(span),
            href: rows({ from, to, group: "decided" }),
          }))}
        />
      </Card>
      <Card
        title="Attempts over time"
        description={`All ${plural(stats.total, "attempt")}, with the successes in green.`}
      >
        <Chart
          columns={labelled.map(({ label, from, to, total, succeeded }) => ({
            ...{ label, value: total || null, part: succeeded, href: rows({ from, to }) },
            text: `${plural(total, "attempt")}, ${formatNumber(succeeded)} succeeded`,
          }))}
        />
      </Card>
    </>
  );
}

export function ByClass({ stats, rows }: FigureProps): ReactNode {
  const columns = stats.byClass.map(({ classification, ...success }) => ({
    ...rate(success),
    label: CLASSIFICATIONS[classification].label,
    href: rows({ classification, group: "decided" }),
  }));
  return (
    <Card title="Success rate by class" description="An attempt counts under each class among the tests it worked on.">
      <Chart percent columns={columns} />
      <dl className="grid grid-cols-2 gap-2 text-xs sm:-mt-4 sm:grid-cols-4 sm:pr-2 sm:pl-10 sm:text-center">
        {columns.map(({ label, text }) => (
          <div key={label}>
            <dt className="font-medium sm:sr-only">{label}</dt>
            <dd className="text-muted">{text}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}
