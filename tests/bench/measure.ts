export function percentile(values: number[], share: number) {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
}

export const median = (values: number[]) => percentile(values, 0.5);

export async function timed(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Prints each figure with whether it meets its target. A miss makes the process fail. */
export function reportTargets(targets: [figure: string, met: boolean][]) {
  console.log();
  for (const [figure, met] of targets) console.log(`${met ? "met   " : "MISSED"} ${figure}`);
  if (targets.some(([, met]) => !met)) process.exitCode = 1;
}
