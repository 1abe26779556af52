import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import which from "which";

const DEBIAN = "/usr/lib/postgresql";

/** The folder of PostgreSQL's server programs, or null if they are not installed. */
export function findPostgres() {
  const debian = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, "bin/initdb")) : [];
  const initdb = debian.findLast(existsSync) ?? which.sync("initdb", { nothrow: true });
  return initdb ? dirname(initdb) : null;
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** A private PostgreSQL server on loopback. `durable` keeps fsync on, as benchmarks and fault tests need. */
export async function startPostgres({ durable = false } = {}) {
  const bin = findPostgres();
  if (!bin) throw new Error("PostgreSQL's server is not installed. On Debian: apt-get install postgresql");
  const folder = mkdtempSync(join(tmpdir(), "regreen-postgres-"));
  chmodSync(folder, 0o777);
  const [data, port] = [join(folder, "data"), await freePort()];
  // PostgreSQL refuses to run as root.
  const prefix = process.getuid?.() === 0 ? ["runuser", "-u", "nobody", "--"] : [];
  const run = (program, ...args) => {
    const [command, ...rest] = [...prefix, join(bin, program), "-D", data, ...args];
    execFileSync(command, rest, { cwd: folder, env: { PATH: process.env.PATH }, stdio: ["ignore", "ignore", "pipe"] });
  };
  const settings = `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1 -c fsync=${durable ? "on" : "off"}`;
  const control = (...args) => run("pg_ctl", "-w", "-l", join(folder, "log"), "-o", settings, ...args);

  run("initdb", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--no-sync");
  control("start");
  return {
    url: `postgresql://postgres@127.0.0.1:${port}/postgres`,
    crashAndRestart: () => control("-m", "immediate", "restart"),
    stop() {
      control("-m", "immediate", "stop");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
