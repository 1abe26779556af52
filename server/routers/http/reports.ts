import { setTimeout } from "node:timers/promises";
import { uploadParameters } from "@/lib/contracts/upload";
import { acceptUpload } from "@/server/intake";
import type { Route } from "./route";

export const reportRoutes: Route[] = [
  {
    method: "POST",
    path: "/api/v1/reports",
    access: "upload",
    async handle({ deps, actor, http }) {
      // A CI script leaves a parameter empty when its variable is unset.
      const given = Object.entries(http.req.query()).map(([name, value]) => [name, value.trim() || undefined]);
      const { answer, repeated } = await acceptUpload(
        deps,
        actor,
        uploadParameters.parse(Object.fromEntries(given)),
        http.env.incoming,
      );
      // A misspelt `branch` would otherwise file the run under the default branch without a word.
      const unknown = given.filter(([name = ""]) => !Object.hasOwn(uploadParameters.shape, name));
      const ignored = unknown.map(([name]) => `The parameter "${name}" is unknown, and was ignored.`);
      // Building and writing the answer each take a while with 100,000 failures; other requests get a turn between.
      await setTimeout();
      return Response.json({ ...answer, warnings: [...answer.warnings, ...ignored] }, { status: repeated ? 200 : 201 });
    },
  },
];
