import type { Framework } from "@/lib/frameworks";
import { go } from "./go";
import { jest } from "./jest";
import { playwright } from "./playwright";
import type { Preset } from "./preset";
import { pytest } from "./pytest";
import { template } from "./template";
import { vitest } from "./vitest";

export { planEnv } from "./disturb/environment";
export { type Disturbance, type Note, REFUSED } from "./disturb/plan";
export {
  CODE_CACHE,
  type Preset,
  type RecipeKind,
  type RunDetail,
  type RunRequest,
  shellWord,
  type TestName,
  type TestRequest,
} from "./preset";

const PRESETS: Record<Framework, Preset> = { playwright, vitest, jest, pytest, go, command: template };

export const presetOf = (framework: Framework): Preset => PRESETS[framework];
