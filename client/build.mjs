// Bundles the package into dist/, so that installing it adds nothing else to a project.
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import ts from "typescript";

process.chdir(import.meta.dirname);
rmSync("dist", { recursive: true, force: true });

const common = {
  absWorkingDir: import.meta.dirname,
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["@playwright/test"],
  metafile: true,
};
// A bundled library asks for its own address, which CommonJS spells differently.
const commonJs = { ...common, define: { "import.meta.url": "__filename" } };
const capture = { ...common, entryPoints: ["src/capture-entry.ts"] };
const bundles = await Promise.all([
  build({ ...commonJs, entryPoints: ["src/cli.ts"], outfile: "dist/cli.cjs", banner: { js: "#!/usr/bin/env node" } }),
  build({
    ...commonJs,
    entryPoints: ["src/reporter.ts"],
    outfile: "dist/reporter.cjs",
    // Playwright takes the class as the default export, whether it imports the file or requires it.
    footer: { js: "module.exports = Object.assign(module.exports.default, { default: module.exports.default });" },
  }),
  build({ ...capture, outfile: "dist/capture.cjs" }),
  build({ ...capture, outfile: "dist/capture.mjs", format: "esm" }),
]);

const inputs = bundles.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const libraries = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
const notices = [...libraries].flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(join(folder, name), "utf8")}`),
);
writeFileSync("dist/THIRD-PARTY-NOTICES.txt", notices.join("\n\n"));

mkdirSync("dist/types");
for (const name of ["reporter", "options", "capture-entry"]) {
  const { outputText, diagnostics } = ts.transpileDeclaration(readFileSync(`src/${name}.ts`, "utf8"), {});
  if (diagnostics.length > 0) throw new Error(`src/${name}.ts: each export needs a type annotation.`);
  writeFileSync(`dist/types/${name}.d.ts`, outputText);
}
