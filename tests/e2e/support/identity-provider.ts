import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { Hono } from "hono";
import { basicAuth } from "hono/basic-auth";
import { bearerAuth } from "hono/bearer-auth";

const CLIENT = { username: "regreen", password: "client-secret" };
const ACCESS_TOKEN = "access-token";

/** A stand-in on loopback for an OIDC provider and a GitHub Enterprise server. Whoever `visitor` names is signed in. */
export async function startIdentityProvider() {
  const { publicKey, privateKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });
  const visitor = { email: "", verified: true };
  const app = new Hono();
  const server = serve({ fetch: app.fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  function idToken(nonce: string) {
    const iat = Math.floor(Date.now() / 1000);
    const parts = [{ alg: "RS256" }, { iss: url, aud: CLIENT.username, sub: "visitor", nonce, iat, exp: iat + 300 }];
    const signed = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
    return `${signed}.${sign("sha256", Buffer.from(signed), privateKey).toString("base64url")}`;
  }

  app.get("/.well-known/openid-configuration", ({ json }) =>
    json({
      issuer: url,
      authorization_endpoint: `${url}/authorize`,
      token_endpoint: `${url}/token`,
      userinfo_endpoint: `${url}/userinfo`,
      jwks_uri: `${url}/keys`,
    }),
  );
  app.get("/keys", ({ json }) => json({ keys: [publicKey.export({ format: "jwk" })] }));
  app.on("GET", ["/authorize", "/login/oauth/authorize"], ({ req, redirect }) => {
    // The nonce travels as the code, which spares the stand-in a memory.
    const { redirect_uri, state = "", nonce = "none" } = req.query();
    return redirect(`${redirect_uri}?${new URLSearchParams({ code: nonce, state })}`);
  });
  const tokens = { access_token: ACCESS_TOKEN, token_type: "bearer" };
  app.post("/token", basicAuth(CLIENT), async ({ req, json }) =>
    json({ ...tokens, id_token: idToken(String((await req.parseBody()).code)) }),
  );
  app.post("/login/oauth/access_token", basicAuth(CLIENT), ({ json }) => json(tokens));
  const signedIn = bearerAuth({ token: ACCESS_TOKEN });
  app.get("/userinfo", signedIn, ({ json }) =>
    json({ sub: "visitor", email: visitor.email, email_verified: visitor.verified }),
  );
  app.get("/api/v3/user/emails", signedIn, ({ json }) => json([{ ...visitor, primary: true }]));

  return {
    visitor,
    env: {
      GITHUB_API_URL: `${url}/api/v3`,
      REGREEN_GITHUB_CLIENT_ID: CLIENT.username,
      REGREEN_GITHUB_CLIENT_SECRET: CLIENT.password,
      REGREEN_OIDC_ISSUER: url,
      REGREEN_OIDC_CLIENT_ID: CLIENT.username,
      REGREEN_OIDC_CLIENT_SECRET: CLIENT.password,
    },
    stop: () => void server.close(),
  };
}
