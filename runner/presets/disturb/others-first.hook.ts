// A Jest sequencer that runs a disturbed run's other files in their order, and then the test's own.
import { type Plan, PLAN_VARIABLE } from "./plan";

export default class OthersFirst {
  sort<Test extends { path: string }>(tests: Test[]): Test[] {
    const { others } = JSON.parse(process.env[PLAN_VARIABLE] ?? "{}") as Partial<Plan>;
    const lastFirst = others?.files.toReversed() ?? [];
    const fromEnd = ({ path }: Test): number => lastFirst.findIndex((file) => path.endsWith(`/${file}`));
    return tests.toSorted((a, b) => fromEnd(b) - fromEnd(a));
  }

  cacheResults(): void {
    // The order does not depend on earlier runs.
  }
}
