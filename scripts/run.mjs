// Runs a TypeScript file of this checkout once all that it needs is installed and built.
// Usage: node scripts/run.mjs [--web] FILE [ARGUMENTS]
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { buildServer, buildWeb, root } from "./build-steps.mjs";

const args = process.argv.slice(2);
const needsWeb = args[0] === "--web" && args.shift();
await buildServer();
if (needsWeb) await buildWeb();

const file = resolve(root, args.shift());
process.argv = [process.execPath, file, ...args];
const { register } = await import("tsx/esm/api");
register({ tsconfig: resolve(root, "scripts/tsconfig.json") });
await import(pathToFileURL(file).href);
