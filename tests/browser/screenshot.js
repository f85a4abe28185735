// Takes the README's picture. `scripts/test screenshot` runs it.

import { join } from "node:path";
import { ROOT, expect, test } from "./support.js";

test("docs/screenshot.png", async ({ app, page }) => {
  await app.runs.getByRole("listitem").last().hover();
  await expect(page.locator(".layer .lit")).toBeVisible();
  await page.screenshot({ path: join(ROOT, "docs/screenshot.png") });
});
