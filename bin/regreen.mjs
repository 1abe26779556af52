#!/usr/bin/env node
import { existsSync } from "node:fs";

const [major, minor] = process.versions.node.split(".").map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`regreen: Node.js 20.19 or newer is needed, and this is ${process.version}. See https://nodejs.org.`);
  process.exit(1);
}

// A package ships built. A checkout has the sources and builds what is out of date.
if (existsSync(new URL("../server", import.meta.url))) {
  const { buildServer, buildWeb } = await import("../scripts/build-steps.mjs");
  const args = process.argv.slice(2);
  try {
    await buildServer();
    if (args[0] === "start" && !args.some((arg) => ["--dev", "--api-only", "--help"].includes(arg))) await buildWeb();
  } catch (error) {
    console.error(`regreen: ${error.message}`);
    process.exit(1);
  }
} else if (!existsSync(new URL("../dist/cli.mjs", import.meta.url))) {
  console.error("regreen: this copy was packed without being built. Install it again, without --ignore-scripts.");
  process.exit(1);
}

await import("../dist/cli.mjs");
