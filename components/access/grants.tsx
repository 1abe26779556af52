import type { ReactNode } from "react";
import type { Role, TokenScope } from "@/lib/permissions";

export const ROLES: Record<Role, string> = {
  viewer: "Reads everything but the admin's pages.",
  engineer: "Also requests and cancels fixes, and chats with Claude.",
  admin: "Also configures, and manages people and tokens.",
};

export const SCOPES: Record<TokenScope, string> = {
  upload: "Sends reports to one project. This is the one for CI.",
  read: "Reads what a viewer can.",
  engineer: "Does what an engineer can.",
  runner: "Takes and reports on repair sessions.",
  admin: "May do everything.",
};

export function optionsOf(grants: Record<string, string>): ReactNode {
  return Object.keys(grants).map((grant) => <option key={grant}>{grant}</option>);
}
