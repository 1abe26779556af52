import { ADMIN_TOKEN, apiClient } from "../../support/api-client";
import { readConfig } from "./config";

export const PROJECT = "agent-tests";

/** For the test's process and the hooks. Claude's own calls to the model always check certificates. */
export const IGNORE_CERTIFICATES = { NODE_TLS_REJECT_UNAUTHORIZED: "0" };

/** The server under test, as its admin, with the suite's project on it. */
export async function reachServer() {
  const { url, token } = readConfig().server ?? { url: process.env.REGREEN_AGENT_OWN_SERVER ?? "", token: ADMIN_TOKEN };
  if (url.startsWith("https:")) Object.assign(process.env, IGNORE_CERTIFICATES);
  const { api, request } = apiClient(url, token);
  const projects = await api.projects.list.query();
  if (!projects.some(({ name }) => name === PROJECT)) await api.projects.create.mutate({ name: PROJECT });
  return { url, token, api, request };
}

export type Server = Awaited<ReturnType<typeof reachServer>>;
