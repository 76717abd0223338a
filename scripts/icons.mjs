// Draws the manifest's PNG icons from extension/icons/icon.svg. Run it from the project's root after changing that.
import fs from 'node:fs/promises';
import { close, withPage } from '../tests/gym/chromium.mjs';

const { icons } = JSON.parse(await fs.readFile('extension/manifest.json', 'utf8'));
const svg = await fs.readFile('extension/icons/icon.svg', 'utf8');

await withPage('about:blank', 30_000, async (page) => {
  await page.setContent(`<body style="margin: 0">${svg}`);
  for (const [size, file] of Object.entries(icons)) {
    await page.setViewportSize({ width: Number(size), height: Number(size) });
    await page.screenshot({ path: `extension/${file}`, omitBackground: true });
  }
});
await close();
