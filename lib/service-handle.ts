import type { ServiceHandle } from "@/server/routers";

/** The running service, for server components and next-auth. There is none during a build. */
export function service(): ServiceHandle {
  const handle = (globalThis as { regreenService?: ServiceHandle }).regreenService;
  if (!handle) throw new Error("The dashboard runs inside `regreen start`.");
  return handle;
}
