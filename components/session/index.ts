export { Chat } from "./chat";
export { Fold } from "./fold";
export { Markdown } from "./markdown";
export { StopButton } from "./stop-button";
