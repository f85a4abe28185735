import { defineConfig } from "@playwright/test";

const chromium = {
  launchOptions: { executablePath: process.env.CHROMIUM, args: ["--disable-quic"] },
};

export default defineConfig({
  timeout: 240_000,
  expect: { timeout: 60_000 },
  forbidOnly: true,
  reporter: "list",
  use: { viewport: { width: 1440, height: 900 } },
  projects: [
    { name: "chromium", testMatch: "*.spec.js", use: chromium },
    { name: "screenshot", testMatch: "screenshot.js", use: chromium },
    {
      // An ordinary Firefox, driven through WebDriver BiDi. Playwright 1.66 needs one newer than 153.
      name: "firefox",
      testMatch: "*.spec.js",
      grep: /@firefox/,
      use: {
        browserName: "firefox",
        channel: "moz-firefox",
        launchOptions: { executablePath: process.env.FIREFOX },
      },
    },
  ],
});
