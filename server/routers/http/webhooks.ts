import { bodyLimit } from "hono/body-limit";
import { AppError } from "@/lib/errors";
import { hearComment } from "@/server/features/notifications";
import { finishApp, hearOfReview } from "@/server/features/pull-requests";
import { FORGES } from "@/server/forges";
import type { Route } from "./route";

const limit = bodyLimit({
  maxSize: 5 * 2 ** 20,
  onError() {
    throw new AppError("too_large", "A webhook may be 5 MB at most. Send only pull request and comment events.");
  },
});

export const webhookRoutes = FORGES.filter((kind) => kind.readWebhook).map((kind): Route => ({
  method: "POST",
  path: `/api/v1/${kind.name}/webhook`,
  // A forge holds no token of Regreen's. Its `readWebhook` checks who sent this.
  access: "public",
  async handle({ deps, http }) {
    await limit(http, async () => {
      const news = await kind.readWebhook?.(deps.env, {
        header: (name) => http.req.header(name),
        body: await http.req.text(),
      });
      if (news?.kind === "review") await hearOfReview(deps, news);
      if (news?.kind === "comment") await hearComment(deps, kind, news);
    });
    return http.body(null, 204);
  },
}));

/** Where a forge sends an admin's browser once it has made an App. */
export const appRoutes = FORGES.filter((kind) => kind.app).map(({ name: forge }): Route => ({
  method: "GET",
  path: `/api/v1/${forge}/app`,
  access: "admin",
  async handle({ deps, actor, http }) {
    const { code = "", state = "" } = http.req.query();
    return http.redirect(await finishApp(deps, actor, { forge, code, state }));
  },
}));
