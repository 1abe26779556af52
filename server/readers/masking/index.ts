export { createMasker, type Masker, type MaskerOptions } from "./create-masker";
export { isSecretName } from "./names";
export { MASK } from "./spans";
