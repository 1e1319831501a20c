// Firefox and WebKit by WebDriver, since Playwright drives only its own builds of them.

import { Builder, By, Key } from "selenium-webdriver";
import chrome from "selenium-webdriver/chrome.js";
import firefox from "selenium-webdriver/firefox.js";
import { until } from "../harness.js";

/** @import { WebDriver } from "selenium-webdriver" */

const { FIREFOX = "", GECKODRIVER = "", WEBKIT_DRIVER = "" } = process.env;

export const BROWSERS = [
  {
    name: "Firefox",
    skip: !(FIREFOX && GECKODRIVER) && "it needs Firefox and geckodriver",
    start: startFirefox,
  },
  {
    name: "WebKit",
    skip: !WEBKIT_DRIVER && "it needs WebKitWebDriver, which is Debian's webkit2gtk-driver",
    start: startWebKit,
  },
];

async function startFirefox() {
  const options = new firefox.Options();
  options.setBinary(FIREFOX);
  options.addArguments("-headless");
  const service = new firefox.ServiceBuilder(GECKODRIVER).build();
  return new Tab(firefox.Driver.createSession(options, service), service);
}

async function startWebKit() {
  // Selenium has no service for this driver, which takes its port as Chrome's does.
  const service = new chrome.ServiceBuilder(WEBKIT_DRIVER).build();
  const builder = new Builder().usingServer(await service.start());
  return new Tab(await builder.withCapabilities({ browserName: "MiniBrowser" }).build(), service);
}

/** What `Playground` is for Chromium. Elements are named by CSS selectors. */
export class Tab {
  /**
   * @param {WebDriver} driver
   * @param {{ kill: () => Promise<unknown> }} service
   */
  constructor(driver, service) {
    this.driver = driver;
    this.service = service;
  }

  async close() {
    await this.driver.quit().finally(() => this.service.kill());
  }

  /** Loads it anew, even if only the fragment differs. @param {string} url */
  async open(url) {
    await this.driver.get("about:blank");
    await this.driver.get(url);
  }

  /** As a link within the page does. @param {string} fragment */
  goTo(fragment) {
    return this.driver.executeScript("location.hash = arguments[0]", fragment);
  }

  /** @type {(selector: string) => Promise<string>} */
  text(selector) {
    const read = (/** @type {string} */ selector) =>
      [...document.querySelectorAll(selector)]
        .map((it) => (it instanceof HTMLTextAreaElement ? it.value : it.textContent))
        .join("\n");
    return this.driver.executeScript(read, selector);
  }

  /** @type {(selector: string, wanted: RegExp) => Promise<string>} */
  async shows(selector, wanted) {
    const holds = async () => wanted.test(await this.text(selector));
    await until(holds, `${selector} does not show ${wanted}`);
    return this.text(selector);
  }

  /** Each is how a button's text or label starts. @param {string[]} names */
  async press(...names) {
    for (const name of names) {
      const path = `//button[starts-with(normalize-space(), "${name}") or @aria-label="${name}"]`;
      const click = async () => {
        for (const button of await this.driver.findElements(By.xpath(path))) {
          if (await button.isDisplayed()) return button.click().then(() => true);
        }
        return false;
      };
      // The page may be drawing the button anew.
      await until(() => click().catch(() => false), `${name} cannot be pressed`);
    }
  }

  /** @param {string} keys */
  type(keys) {
    return this.driver.actions().sendKeys(keys).perform();
  }

  /** @param {string} key */
  withControl(key) {
    return this.driver.actions().keyDown(Key.CONTROL).sendKeys(key).keyUp(Key.CONTROL).perform();
  }

  /** Replaces an editor's text through the clipboard. @type {(editor: string, text: string) => Promise<void>} */
  async paste(editor, text) {
    const select = (/** @type {string} */ value) => {
      const field = Object.assign(document.createElement("textarea"), { value });
      field.onblur = () => field.remove();
      document.body.append(field);
      field.focus();
      field.select();
    };
    await this.driver.executeScript(select, text);
    await this.withControl("c");
    await this.driver.findElement(By.css(editor)).click();
    await this.withControl("a");
    await this.withControl("v");
  }
}
