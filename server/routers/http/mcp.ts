import { WebStandardStreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/webStandardStreamableHttp.js";
import { AppError } from "@/lib/errors";
import { createMcpServer } from "../mcp/create-mcp-server";
import type { Route } from "./route";

const path = "/api/mcp";

/** The protocol's way of saying that a server keeps no session and opens no stream of its own. */
const onlyPost = async (): Promise<Response> => new Response(null, { status: 405, headers: { allow: "POST" } });

export const mcpRoutes: Route[] = [
  {
    method: "POST",
    path,
    access: "read",
    // Each request stands alone, so any server of a fleet can answer it.
    handle: async ({ deps, actor, http }) => {
      if (actor.kind === "user") throw new AppError("unauthorized", "Send a token as Authorization: Bearer.");
      const server = createMcpServer(deps, actor);
      const transport = new WebStandardStreamableHTTPServerTransport({ enableJsonResponse: true });
      await server.connect(transport);
      try {
        return await transport.handleRequest(http.req.raw);
      } finally {
        await server.close();
      }
    },
  },
  { method: "GET", path, access: "read", handle: onlyPost },
  { method: "DELETE", path, access: "read", handle: onlyPost },
];
