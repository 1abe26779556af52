import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { basicAuth } from "hono/basic-auth";
import { bearerAuth } from "hono/bearer-auth";
import Provider from "oidc-provider";

const CLIENT = { username: "regreen", password: "client-secret" };
const ACCESS_TOKEN = "access-token";

const urlOf = (server) => `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

/** A stand-in for a GitHub Enterprise server. Whoever `visitor` names is signed in. */
export async function startGitHubLogin() {
  const visitor = { email: "", verified: true };
  const app = new Hono();
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(server, "listening");
  app.get("/login/oauth/authorize", ({ req, redirect }) => {
    const { redirect_uri, state = "" } = req.query();
    return redirect(`${redirect_uri}?${new URLSearchParams({ code: "code", state })}`);
  });
  app.post("/login/oauth/access_token", basicAuth(CLIENT), ({ json }) =>
    json({ access_token: ACCESS_TOKEN, token_type: "bearer" }),
  );
  app.get("/api/v3/user/emails", bearerAuth({ token: ACCESS_TOKEN }), ({ json }) =>
    json([{ ...visitor, primary: true }]),
  );
  return {
    visitor,
    env: {
      GITHUB_API_URL: `${urlOf(server)}/api/v3`,
      REGREEN_GITHUB_CLIENT_ID: CLIENT.username,
      REGREEN_GITHUB_CLIENT_SECRET: CLIENT.password,
    },
    stop: () => void server.close(),
  };
}

/** The certified `oidc-provider`, for Regreen at `site`. It signs in at once, and gives `claims` where they are set. */
export async function startOidcProvider(site: string) {
  const claims = { id_token: {}, userinfo: {} };
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const provider = new Provider(urlOf(server), {
    clients: [
      { client_id: CLIENT.username, client_secret: CLIENT.password, redirect_uris: [`${site}/api/auth/callback/oidc`] },
    ],
    claims: { openid: ["sub"], email: ["email", "email_verified", "xms_edov"] },
    conformIdTokenClaims: false,
    features: { devInteractions: { enabled: false } },
    findAccount: (_, sub) => ({ accountId: sub, claims: (use) => ({ sub, ...claims[use] }) }),
  });
  const answer = provider.callback();
  server.on("request", async (request, response) => {
    if (!request.url?.startsWith("/interaction/")) return answer(request, response);
    const grant = new provider.Grant({ accountId: "visitor", clientId: CLIENT.username });
    grant.addOIDCScope("openid email");
    const result = { login: { accountId: "visitor" }, consent: { grantId: await grant.save() } };
    await provider.interactionFinished(request, response, result);
  });
  return {
    claims,
    env: {
      REGREEN_OIDC_ISSUER: urlOf(server),
      REGREEN_OIDC_CLIENT_ID: CLIENT.username,
      REGREEN_OIDC_CLIENT_SECRET: CLIENT.password,
    },
    stop: () => void server.close(),
  };
}
