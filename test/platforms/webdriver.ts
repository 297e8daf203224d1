// Debian's Firefox and WebKit, driven by the W3C WebDriver protocol. Playwright drives only its own builds of them.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { vi } from 'vitest';
import { freePort } from '../support/services/free-port.ts';
import { requireProgram } from '../support/services/programs.ts';
import { scratchDirectory } from '../support/stack.ts';

const PATIENCE = { timeout: 90_000, interval: 200 };

/** No telemetry, updates or background requests. With DNS off, only localhost has an address. */
const QUIET_FIREFOX = {
  'network.dns.disabled': true,
  'network.trr.mode': 5,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.normandy.enabled': false,
  'app.update.disabledForTesting': true,
  'browser.region.update.enabled': false,
  'browser.safebrowsing.malware.enabled': false,
  'browser.safebrowsing.phishing.enabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.usage.uploadEnabled': false,
  'dom.push.connection.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'toolkit.telemetry.enabled': false,
};

function miniBrowser() {
  const files = execFileSync('sh', ['-c', 'ls /usr/lib/*/webkit2gtk-*/MiniBrowser'], { encoding: 'utf8' });
  return files.split('\n')[0];
}

const ENGINES = {
  Firefox: () => ({
    driver: ['geckodriver'],
    options: {
      'moz:firefoxOptions': {
        binary: requireProgram('firefox-esr'),
        args: ['-headless'],
        prefs: QUIET_FIREFOX,
      },
    },
  }),
  // WebKitGTK has no headless mode. Its MiniBrowser sends nothing of its own.
  WebKit: () => ({
    driver: ['xvfb-run', '--auto-servernum', '--server-args=-screen 0 1400x1000x24', 'WebKitWebDriver'],
    options: { 'webkitgtk:browserOptions': { binary: miniBrowser(), args: ['--automation'] } },
  }),
};

async function command(url: string, method = 'GET', body?: object) {
  const reply = await fetch(url, {
    method,
    headers: { 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  });
  const { value } = await reply.json();
  if (!reply.ok) throw new Error(`${value.error}: ${value.message} (${JSON.stringify(body)})`);
  return value;
}

export async function launch(engine: keyof typeof ENGINES) {
  const { driver, options } = ENGINES[engine]();
  const [port, home] = [await freePort(), scratchDirectory()];
  const child = spawn(driver[0], [...driver.slice(1), '--host=127.0.0.1', `--port=${port}`], {
    env: {
      PATH: process.env.PATH,
      HOME: home,
      TMPDIR: home,
      LANG: 'C.UTF-8',
      MOZ_CRASHREPORTER_DISABLE: '1',
    },
    stdio: 'ignore',
    // A process group, so that the browser and its screen end with the driver.
    detached: true,
  });
  const ended = once(child, 'exit');
  async function close() {
    if (child.exitCode === null) process.kill(-(child.pid as number), 'SIGTERM');
    await ended;
    rmSync(home, { recursive: true, force: true, maxRetries: 10 });
  }

  let session = `http://127.0.0.1:${port}`;
  const post = (path: string, body = {}) => command(session + path, 'POST', body);
  try {
    await vi.waitFor(() => command(`${session}/status`), PATIENCE);
    session += `/session/${(await post('/session', { capabilities: { alwaysMatch: options } })).sessionId}`;
    await post('/window/rect', { width: 1280, height: 900 });
  } catch (error) {
    await close();
    throw error;
  }

  /** Waits until the element is there and takes the action. A selector that starts with `//` is XPath. */
  const act = (selector: string, action: string, body?: object) =>
    vi.waitFor(async () => {
      const using = selector.startsWith('//') ? 'xpath' : 'css selector';
      const [id] = Object.values(await post('/element', { using, value: selector }));
      await post(`/element/${id}/${action}`, body);
    }, PATIENCE);

  return {
    open: (url: string) => post('/url', { url }),
    click: (selector: string) => act(selector, 'click'),
    /** Into a file input, the text is a path. */
    type: (selector: string, text: string) => act(selector, 'value', { text }),
    text: (): Promise<string> =>
      post('/execute/sync', { script: 'return document.body.innerText', args: [] }),
    url: (): Promise<string> => command(`${session}/url`),
    screenshot: async () => Buffer.from(await command(`${session}/screenshot`), 'base64'),
    close: () => command(session, 'DELETE').finally(close),
  };
}
