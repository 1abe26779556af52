export type Role = "viewer" | "engineer" | "admin";
export type TokenScope = "upload" | "read" | "engineer" | "runner" | "admin";

/** `engineer` covers requesting, cancelling, chatting, quarantining and annotating; `notify` starts a session unchecked. */
export type Permission = "read" | "engineer" | "admin" | "upload" | "runner" | "notify";

/** What each role and token scope may do. Server and dashboard both go by this table. */
export const PERMISSIONS: Record<Role | TokenScope | "notifier", readonly Permission[]> = {
  viewer: ["read"],
  read: ["read"],
  engineer: ["read", "engineer"],
  admin: ["read", "engineer", "admin", "upload", "runner", "notify"],
  upload: ["upload"],
  runner: ["runner"],
  notifier: ["notify"],
};

export type Grant = keyof typeof PERMISSIONS;

export function can(grant: Grant, permission: Permission): boolean {
  return PERMISSIONS[grant].includes(permission);
}
