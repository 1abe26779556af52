export { ensureProject } from "./ensure-project";
export { type Config, configOf, getConfig, getServerSettings } from "./get-config";
export { updateConfig } from "./update-config";
