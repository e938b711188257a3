// Takes the manual's screenshots of a phone, into the current folder.

import { launch, serve } from "./browser.js";

/** Each with the link that it shows, and the place of the tab that is tapped. */
const PICTURES = [
  { link: "ruleset=gray-scott&size=120x212&smooth&generation=4000&paused" },
  { link: "ruleset=falling-sand&size=195x132&generation=400&paused", tab: 27 },
  { link: "ruleset=lava&size=130x80&generation=200&paused", tab: 268 },
];

const site = await serve();
const browser = await launch();
for (const [number, { link, tab }] of PICTURES.entries()) {
  const page = await browser.newPage({
    viewport: { width: 390, height: 844 },
    hasTouch: true,
    isMobile: true,
    deviceScaleFactor: 2,
  });
  await page.goto(`${site.address}#${link}`);
  await page.evaluate("cellweave.ready");
  await page.waitForTimeout(1000);
  await (tab ? page.touchscreen.tap(tab, 820) : page.keyboard.press("f"));
  await page.waitForTimeout(1000);
  await page.screenshot({ path: `phone-${number}.png` });
}
await browser.close();
site.close();
