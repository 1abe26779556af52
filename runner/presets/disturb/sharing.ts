// Runs that go side by side must not meet. What could reach another run is noted and refused, so it never happens.
import childProcess from "node:child_process";
import dgram from "node:dgram";
import fs from "node:fs";
import net from "node:net";
import { resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { onContext } from "./browser";
import { REFUSED } from "./plan";
import { onPlaywright } from "./playwright-core";
import { intercept, type Watch } from "./watch";

/** Each with the range of its arguments that name what it changes. */
const WRITES: Record<string, [from: number, to: number]> = {
  ...Object.fromEntries(
    [
      "writeFile",
      "appendFile",
      "truncate",
      "mkdir",
      "rm",
      "rmdir",
      "unlink",
      "chmod",
      "utimes",
      "createWriteStream",
    ].map((name) => [name, [0, 1]]),
  ),
  ...Object.fromEntries(["copyFile", "cp", "link", "symlink"].map((name) => [name, [1, 2]])),
  rename: [0, 2],
};
/** Compilers. Any other native code, such as a database's, could do anything unseen. */
const COMPILER = /rollup|rolldown|swc|oxc|oxide|lightningcss|unrs|fsevents/;
const LOOPBACK = /^(localhost|127\.0\.0\.1|\[?::1?\]?|0\.0\.0\.0)$/;

type Refuse = (what: string) => never;
type Address = { port?: number | string; host?: string | null; path?: string | null };

function refuseWrites(refuse: Refuse, isProjects: () => boolean): void {
  const ownFolders: string[] = [];
  const own = (made: unknown): unknown => (ownFolders.push(resolve(String(made)) + sep), made);
  intercept(fs, "mkdtempSync", (run, args) => own(run(...args)));
  intercept(fs.promises, "mkdtemp", (run, args) => Promise.resolve(run(...args)).then(own));

  function isOwn(file: unknown): boolean {
    // One that is already open was judged then.
    if (typeof file !== "string" && !Buffer.isBuffer(file) && !(file instanceof URL)) return true;
    const path = resolve(file instanceof URL ? fileURLToPath(file) : String(file)) + sep;
    return ownFolders.some((folder) => path.startsWith(folder));
  }
  function watch(name: string, changed: (args: unknown[]) => unknown[]): void {
    for (const [owner, key] of [
      [fs, name],
      [fs, `${name}Sync`],
      [fs.promises, name],
    ] as const)
      intercept(owner, key, (run, args) => (!changed(args).every(isOwn) && isProjects() ? refuse(name) : run(...args)));
  }
  for (const [name, range] of Object.entries(WRITES)) watch(name, (args) => args.slice(...range));
  const { O_WRONLY, O_RDWR } = fs.constants;
  watch("open", ([path, flags]) =>
    (typeof flags === "number" ? flags & (O_WRONLY | O_RDWR) : typeof flags === "string" && /[wa+]/.test(flags))
      ? [path]
      : [],
  );
}

/** `listen` and `connect` take an object, a list that holds one, a path, or a port and a host. */
function addressOf([first, second]: unknown[]): Address {
  if (Array.isArray(first)) return addressOf(first);
  if (typeof first === "object" && first) return first;
  if (typeof first === "string" && Number.isNaN(Number(first))) return { path: first };
  return {
    port: typeof first === "function" ? 0 : (first as number),
    host: typeof second === "string" ? second : null,
  };
}

/** A process may use only the servers that it has itself started on free ports. */
function refuseNetwork(refuse: Refuse, noteShared: (what: string) => void): void {
  const ownPorts = new Set<number | undefined>();
  const isOwn = ({ port, host, path }: Address): boolean =>
    !path && LOOPBACK.test(host ?? "localhost") && ownPorts.has(Number(port));
  intercept(net.Server.prototype, "listen", (run, args, self) => {
    const [server, { port, path }] = [self as net.Server, addressOf(args)];
    if (path || Number(port)) refuse("listen");
    const keep = (): unknown => ownPorts.add((server.address() as net.AddressInfo | null)?.port);
    server.prependOnceListener("listening", keep);
    const result = run(...args);
    // Without a host the port is known at once, and may be used at once.
    keep();
    return result;
  });
  intercept(net.Socket.prototype, "connect", (run, args) =>
    isOwn(addressOf(args)) ? run(...args) : refuse("connect"),
  );
  intercept(dgram.Socket.prototype, "bind", () => refuse("bind"));

  onPlaywright((browserType) => intercept(browserType, "launchPersistentContext", () => refuse("browser profile")));
  onContext((context) => {
    function check(url: string): void {
      const { protocol, hostname, port } = new URL(url);
      if (!/^(http|ws)/.test(protocol) || isOwn({ host: hostname, port })) return;
      // A page's request cannot be refused without changing how all of them are made, so the page is ended.
      noteShared("request");
      context.close().catch(() => undefined);
    }
    context.on("request", (request) => check(request.url()));
    context.on("page", (page) => page.on("websocket", (socket) => check(socket.url())));
    return context;
  });
}

export function refuseSharing({ caller, note }: Watch): void {
  let isNoting = false;
  function noteShared(what: string): void {
    // The note is itself a write.
    isNoting = true;
    try {
      note("shared", what);
    } catch {
      // The refusal's own words tell of it.
    }
    isNoting = false;
  }
  const refuse: Refuse = (what) => {
    noteShared(what);
    throw new Error(`${REFUSED} (${what}), and will run them in turn.`);
  };
  const isProjects = (): boolean => {
    if (isNoting) return false;
    const from = caller({ orAwaiting: true });
    return from !== null && from !== "framework";
  };
  refuseWrites(refuse, isProjects);
  refuseNetwork(refuse, noteShared);
  const starters = [
    [childProcess.ChildProcess.prototype, "spawn"],
    ...["spawnSync", "execSync", "execFileSync"].map((name) => [childProcess, name] as const),
  ] as const;
  for (const [owner, name] of starters)
    intercept(owner, name, (run, args) => (isProjects() ? refuse("spawn") : run(...args)));
  intercept(process, "dlopen", (run, args) => (COMPILER.test(String(args[1])) ? run(...args) : refuse("addon")));
}
