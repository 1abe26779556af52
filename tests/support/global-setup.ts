import { buildServer } from "../../scripts/build-steps.mjs";

export default async function setup() {
  for (const name of Object.keys(process.env)) if (/^(ANTHROPIC|CLAUDE)_/.test(name)) delete process.env[name];
  // Worker threads, hooks and the command line run from dist/.
  await buildServer();
}
