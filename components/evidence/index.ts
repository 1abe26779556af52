export { EvidenceView } from "./evidence-view";
