// npm's `prepare`: the only script that runs both for `npm pack` and for an install from a git URL.
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { buildServer, buildWeb, root } from "./build-steps.mjs";

const { npm_command: command, npm_config_local_prefix: project = "" } = process.env;
// npm also runs it after installing a checkout's dependencies. A checkout builds later, and only what it uses.
const inOwnCheckout = existsSync(project) && realpathSync(project) === realpathSync(root);

// Without that option npm links its temporary clone into place and then deletes it, which leaves a broken command.
const { _PACOTE_NO_PREPARE_: fromGit, npm_config_global: global, npm_config_install_links: copies } = process.env;
if (fromGit && global === "true" && copies !== "true") {
  console.error("To install Regreen globally from a git URL, add --install-links to the npm command.");
  process.exit(1);
}

if (!inOwnCheckout || command === "pack" || command === "publish") {
  await buildServer();
  await buildWeb();
  // Turbopack reaches a package that it does not bundle through a link, and npm packs no links.
  const links = join(root, ".next", "node_modules");
  if (existsSync(links)) {
    throw new Error(`The pages must bundle all they import, but these are left out: ${readdirSync(links).join(", ")}`);
  }
}
