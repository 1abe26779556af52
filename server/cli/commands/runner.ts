import type { Command } from "commander";

export function addRunnerCommand(program: Command): void {
  program.command("runner");
}
