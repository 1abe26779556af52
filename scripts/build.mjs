// Usage: node scripts/build.mjs [server]
import { buildServer, buildWeb } from "./build-steps.mjs";

await buildServer();
if (process.argv[2] !== "server") await buildWeb();
