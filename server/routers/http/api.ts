import type { RequestListener } from "node:http";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import { fetchRequestHandler } from "@trpc/server/adapters/fetch";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { ZodError } from "zod";
import { AppError } from "@/lib/errors";
import { authenticate, requirePermission } from "@/server/features/access";
import { type Deps, outageOf } from "@/server/platform";
import { appRouter } from "../root";
import { UNEXPECTED_ERROR } from "../trpc";
import { attachmentRoutes } from "./attachments";
import { clientRoute } from "./client";
import { exportRoutes } from "./exports";
import { mcpRoutes } from "./mcp";
import { healthRoute, metricsRoutes } from "./monitoring";
import { reportRoutes } from "./reports";
import { refusal, type Route } from "./route";
import { terminalHookRoute } from "./terminal-hook";
import { appRoutes, webhookRoutes } from "./webhooks";

export const ROUTES: Route[] = [
  healthRoute,
  clientRoute,
  ...reportRoutes,
  ...attachmentRoutes,
  ...mcpRoutes,
  ...metricsRoutes,
  ...exportRoutes,
  ...webhookRoutes,
  ...appRoutes,
  terminalHookRoute,
];

const MAX_CALL_MB = 64;

function answerError(deps: Deps, error: Error, path: string): Response {
  if (error instanceof AppError) return refusal(error);
  if (error instanceof ZodError) {
    const message = error.issues.map((issue) => `${issue.path.join(".")}: ${issue.message}`).join("; ");
    return refusal(new AppError("bad_request", message, "invalid_parameter"));
  }
  deps.log.error({ err: error, path }, "request failed");
  const outage = outageOf(error, deps.env);
  if (outage) return refusal(outage);
  return Response.json({ error: { code: "internal", message: UNEXPECTED_ERROR } }, { status: 500 });
}

/** Answers everything under /api but next-auth's routes. */
export function createApi(deps: Deps): RequestListener {
  const api = new Hono<{ Bindings: HttpBindings }>();
  for (const route of ROUTES) {
    api.on(route.method, route.path, async (http) => {
      const actor = await authenticate(deps, http.req.raw);
      if (route.access === "public") return route.handle({ deps, actor, http });
      requirePermission(actor, route.access);
      return route.handle({ deps, actor, http });
    });
  }
  const tooLarge = (): Response => refusal(new AppError("too_large", `A call may be ${MAX_CALL_MB} MB at most.`));
  api.all("/api/trpc/*", bodyLimit({ maxSize: MAX_CALL_MB * 2 ** 20, onError: tooLarge }), ({ req }) =>
    fetchRequestHandler({
      endpoint: "/api/trpc",
      req: req.raw,
      router: appRouter,
      allowMethodOverride: true,
      createContext: async () => ({ deps, actor: await authenticate(deps, req.raw) }),
      onError({ error, path }) {
        if (error.code === "INTERNAL_SERVER_ERROR") deps.log.error({ err: error.cause ?? error, path }, "call failed");
      },
    }),
  );
  api.notFound(({ req }) => refusal(new AppError("not_found", `There is no route ${req.method} ${req.path}.`)));
  api.onError((error, { req }) => answerError(deps, error, req.path));
  const listener = getRequestListener(api.fetch, { overrideGlobalObjects: false, autoCleanupIncoming: false });
  return (request, response) => {
    // Many clients read nothing until they have sent all, so the rest of a refused body is read and dropped.
    response.once("finish", () => {
      if (!request.complete)
        request
          .removeAllListeners("data")
          .on("data", () => {})
          .resume();
    });
    void listener(request, response);
  };
}
