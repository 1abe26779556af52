export { acceptInvite } from "./accept-invite";
export { type Actor, requirePermission, SYSTEM_ACTOR } from "./actor";
export { authenticate } from "./authenticate";
export { createToken } from "./create-token";
export { firstAdminLink } from "./first-admin-link";
export { recordAudit } from "./record-audit";
export { type Login, signIn } from "./sign-in";
