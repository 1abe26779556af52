import type { AttemptParams } from "@/components/remediations/search-params";
import type { RouterOutputs } from "@/lib/trpc/types";

export type Stats = RouterOutputs["remediation"]["getStats"];

export type FigureProps = {
  stats: Stats;
  /** The address of the attempts behind a figure: those of the page's period, narrowed by `filter`. */
  rows: (filter?: Partial<AttemptParams>) => string;
};
