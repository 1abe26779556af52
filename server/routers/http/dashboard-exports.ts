import { getPatch } from "@/server/insights";
import type { Route } from "./route";

function download(body: BodyInit, type: string, filename: string): Response {
  const headers = {
    "content-type": `${type}; charset=utf-8`,
    "content-disposition": `attachment; filename="${filename}"`,
  };
  return new Response(body, { headers });
}

export const dashboardExportRoutes: Route[] = [
  {
    method: "GET",
    path: "/api/v1/attempts/:id/patch",
    access: "read",
    async handle({ deps, http }) {
      const id = http.req.param("id") ?? "";
      return download(await getPatch(deps.db, id), "text/plain", `regreen-${id}.patch`);
    },
  },
];
