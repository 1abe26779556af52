import { test } from "@playwright/test";

// Never runs, because its project depends on one that fails.
test("waits for the others", () => {});
