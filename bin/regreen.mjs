#!/usr/bin/env node
import { existsSync } from "node:fs";

// A package ships built. A checkout has the sources and builds what is out of date.
if (existsSync(new URL("../server", import.meta.url))) {
  const { buildServer, buildWeb } = await import("../scripts/build-steps.mjs");
  const args = process.argv.slice(2);
  await buildServer();
  if (args[0] === "start" && !args.some((arg) => ["--dev", "--api-only", "--help"].includes(arg))) await buildWeb();
}

await import("../dist/cli.mjs");
