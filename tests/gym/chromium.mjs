// One headless Chromium for the drivers that use Playwright.
import { execFileSync } from 'node:child_process';
import { chromium } from 'playwright-core';

export const executablePath =
  process.env.SUREFOOT_BROWSER ?? execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();

let launched;

/** Runs `work` on a fresh page at `url`, and tells it when that began to load. */
export async function withPage(url, timeoutMs, work) {
  launched ??= chromium.launch({ executablePath });
  const browser = await launched;
  const context = await browser.newContext({ viewport: { width: 1280, height: 720 } });
  context.setDefaultTimeout(timeoutMs);
  try {
    const page = await context.newPage();
    const began = performance.now();
    await page.goto(url);
    return await work(page, began);
  } finally {
    await context.close();
  }
}

export async function close() {
  // A launch that failed has been reported by each case already.
  const browser = await launched?.catch(() => {});
  await browser?.close();
}
