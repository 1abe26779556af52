// Loaded through NODE_OPTIONS into every Node process of a run that is disturbed, or has others beside it.
import { syncBuiltinESMExports } from "node:module";
import os from "node:os";
import vm from "node:vm";
import { disturbBrowsers } from "./browser";
import { disturbCalls } from "./calls";
import { type Plan, PLAN_VARIABLE } from "./plan";
import { realmDisturber } from "./realm";
import { refuseSharing } from "./sharing";
import { intercept, startWatch } from "./watch";

/** Enough that each framework's default is to use several workers. */
const CORES = 8;

function disturb(plan: Plan): void {
  if (plan.moment && plan.offsetMs === undefined) {
    plan.offsetMs = new Date(plan.moment).getTime() - Date.now();
    process.env[PLAN_VARIABLE] = JSON.stringify(plan);
  }
  const watch = startWatch(plan);
  const disturbRealm = realmDisturber(watch);
  disturbRealm(globalThis);
  intercept(vm, "createContext", (run, args) => {
    const context = run(...args) as vm.Context;
    disturbRealm(vm.runInContext("globalThis", context) as typeof globalThis);
    return context;
  });
  if (plan.notes || plan.delays || plan.jitter) disturbCalls(watch);
  disturbBrowsers(watch);
  if (plan.others?.atOnce) {
    intercept(os, "availableParallelism", (run) => Math.max(CORES, Number(run())));
    intercept(os, "cpus", (run) => {
      const real = run() as os.CpuInfo[];
      return Array.from({ length: Math.max(CORES, real.length) }, (_, index) => real[index % real.length]);
    });
  }
}

const given = process.env[PLAN_VARIABLE];
if (given) {
  const plan = JSON.parse(given) as Plan;
  if (plan.sideBySide) refuseSharing(startWatch(plan));
  else disturb(plan);
  syncBuiltinESMExports();
}
