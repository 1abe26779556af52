// Playwright starts a process for each repeat, and each would compile the same 10 MB of script again.
import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import Module from "node:module";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { intercept } from "./disturb/watch";

/** Cached code cannot use `import()`. These have it only where no test run goes; other files load the tests with it. */
const BUNDLE = /\/node_modules\/playwright(-core)?\/lib\/.*(Bundle|BundleImpl|BundleImpl\/index|\/expect)\.js$/;

function read(file: string): Buffer | undefined {
  try {
    return readFileSync(file);
  } catch {
    return undefined;
  }
}

/** Other processes read the file meanwhile. A cache that cannot be written only costs time. */
function write(file: string, script: Script): void {
  const draft = `${file}-${randomUUID()}`;
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(draft, script.createCachedData());
    renameSync(draft, file);
  } catch {
    // The next process compiles the script itself.
  }
}

function compile(folder: string, source: string, filename: string): Script {
  // V8 itself checks only the source's length.
  const file = join(folder, createHash("sha1").update(source).digest("hex"));
  const cachedData = read(file);
  const script = new Script(Module.wrap(source), { filename, cachedData });
  // Only what loading has compiled is kept, so that the first run's test goes no slower than a later one's.
  if (!cachedData) setImmediate(() => write(file, script));
  return script;
}

/** Node's own cache would also hold the project's code, whose cold start may be what fails. */
export function cacheCode(folder: string): void {
  intercept(Module.prototype, "_compile", (run, args, self) => {
    const [source, filename] = args as [string, string];
    if (!BUNDLE.test(filename)) return run(...args);
    const module = self as Module;
    const load = compile(folder, source, filename).runInThisContext() as (...given: unknown[]) => unknown;
    return load.call(
      module.exports,
      module.exports,
      Module.createRequire(filename),
      module,
      filename,
      dirname(filename),
    );
  });
}
