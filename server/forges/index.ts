export { OWNER_FILES, readCodeOwners } from "./code-owners";
export {
  type App,
  type Comment,
  type Forge,
  type News,
  ForgeError,
  type ForgeKind,
  pullNumberOf,
  type PullText,
  type Status,
  useApps,
} from "./forge";
export { list, type Markup } from "./markdown";
export { forgeFor, FORGES, whyNoPulls } from "./registry";
export { fastForward, readBranch } from "./remote-git";
