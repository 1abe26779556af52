// npm's `prepare`: the only script that runs both for `npm pack` and for an install from a git URL.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { buildServer, buildWeb, root } from "./build-steps.mjs";

const { npm_command: command, npm_config_local_prefix: project = "" } = process.env;
// npm also runs it after installing a checkout's dependencies. A checkout builds later, and only what it uses.
const inOwnCheckout = existsSync(project) && realpathSync(project) === realpathSync(root);

if (!inOwnCheckout || command === "pack" || command === "publish") {
  await buildServer();
  await buildWeb();
  // Turbopack reaches a package that it does not bundle through a link, and npm packs no links.
  const links = join(root, ".next", "node_modules");
  if (existsSync(links)) {
    throw new Error(`The pages must bundle all they import, but these are left out: ${readdirSync(links).join(", ")}`);
  }
}
