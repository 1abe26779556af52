import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

/** Waits until React has taken over the page. A click or key before that is lost. */
export async function hydrated(page: Page) {
  await page.locator("html[data-hydrated]").waitFor({ state: "attached" });
}

const OPPOSITE_VIEWS = [
  { colorScheme: "light", width: 1280 },
  { colorScheme: "dark", width: 390 },
] as const;
export const ALL_VIEWS = [
  ...OPPOSITE_VIEWS,
  { colorScheme: "light", width: 390 },
  { colorScheme: "dark", width: 1280 },
] as const;

/**
 * The page as it stands has no serious axe violation and no sideways scroll: light and wide, then dark and narrow.
 * With REGREEN_SCREENSHOTS set to a folder, each view is saved there.
 */
export async function expectSoundPage(
  page: Page,
  name: string,
  views: readonly (typeof ALL_VIEWS)[number][] = OPPOSITE_VIEWS,
) {
  for (const { colorScheme, width } of views) {
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await page.setViewportSize({ width, height: 800 });
    await expect(page.locator("html")).toContainClass(colorScheme);
    await page.evaluate(() => scrollTo(0, 0));
    const folder = process.env.REGREEN_SCREENSHOTS;
    if (folder) await page.screenshot({ path: `${folder}/${name}-${colorScheme}-${width}.png`, fullPage: true });
    const { violations } = await new AxeBuilder({ page })
      .setLegacyMode()
      .options({ resultTypes: ["violations"] })
      .analyze();
    const serious = violations
      .filter(({ impact }) => impact === "serious" || impact === "critical")
      .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 200)}`));
    expect(serious, `${name}, ${colorScheme}, ${width} px`).toEqual([]);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), `width of ${name}`).toBeLessThanOrEqual(
      width,
    );
  }
  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize({ width: 1280, height: 800 });
}
