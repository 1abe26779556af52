import { setFlagsFromString } from "node:v8";
import { firstAdminLink } from "@/server/features/access";
import { startReader } from "@/server/features/uploads";
import { parseEnv } from "@/server/platform";
import { type ServiceOptions, startService } from "../start-service";

const SHUTDOWN_MS = 55_000;

export async function serve(pages: ServiceOptions["pages"]): Promise<void> {
  const env = parseEnv(process.env);
  // By default a heap may grow to four times what is in use before it is collected: gigabytes, with a large report.
  setFlagsFromString("--heap-growing-percent=30");
  // The embedded database is WebAssembly. By default V8 spends seconds optimising code that only its start runs.
  setFlagsFromString("--wasm-tiering-budget=200000000");
  startReader();
  const { deps, stop } = await startService(env, { pages, background: true });

  let stopping = false;
  const shutDown = (): void => {
    // npm passes a terminal's Ctrl-C on, so one key press can arrive twice.
    if (stopping) return;
    stopping = true;
    deps.log.info("shutting down");
    const giveUp = (error: unknown): never => {
      deps.log.error({ err: error }, "could not shut down cleanly");
      process.exit(1);
    };
    // Such as when the database has stopped answering. What is left undone is taken up as after a crash.
    setTimeout(() => giveUp(new Error("Work under way did not end in time.")), SHUTDOWN_MS);
    stop().then(() => process.exit(0), giveUp);
  };
  process.on("SIGINT", shutDown).on("SIGTERM", shutDown);
  process.on("unhandledRejection", (error) => deps.log.error({ err: error }, "unhandled rejection"));

  const link = await firstAdminLink(deps);
  console.log(`Regreen is ready at ${deps.publicUrl}`);
  console.log(`Data: ${env.REGREEN_DATA_DIR} (${env.DATABASE_URL ? "with PostgreSQL" : "embedded database"})`);
  if (link) console.log(`Create the admin with this one-time link: ${link}`);
}
