import type { Page } from 'playwright-core';
import sharp from 'sharp';
import { beforeAll, describe, expect, test } from 'vitest';
import { greenPdf, greenPixels } from '../fixtures/green.ts';
import { wav } from '../fixtures/index.ts';
import { hasBrowser, pageProblems, useBrowser } from '../support/browser.ts';
import { type Dashboard, newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';

const SCRIPTED_SVG = `<svg xmlns="http://www.w3.org/2000/svg" width="40" height="40" onload="localStorage.ran = 'onload'">
  <rect width="40" height="40" fill="teal"/>
  <script>document.documentElement.setAttribute('data-ran', ''); localStorage.ran = 'script'</script>
</svg>`;

/** Chromium records it, since nothing else here can encode video. */
async function greenVideo(page: Page, withSound = false) {
  const recorded = await page.evaluate(async (withSound) => {
    const canvas = Object.assign(document.createElement('canvas'), { width: 640, height: 480 });
    const context = Object.assign(canvas.getContext('2d') as CanvasRenderingContext2D, { fillStyle: '#0f0' });
    const painter = setInterval(() => context.fillRect(0, 0, 640, 480), 30);
    context.fillRect(0, 0, 640, 480);
    const stream = canvas.captureStream();
    if (withSound) {
      const sound = new AudioContext();
      const [tone, output] = [sound.createOscillator(), sound.createMediaStreamDestination()];
      tone.connect(output);
      tone.start();
      stream.addTrack(output.stream.getAudioTracks()[0]);
    }
    const recorder = new MediaRecorder(stream, {
      mimeType: `video/webm;codecs=vp8${withSound ? ',opus' : ''}`,
    });
    const parts: Blob[] = [];
    recorder.ondataavailable = ({ data }) => {
      parts.push(data);
      if (parts.length >= 5 && recorder.state === 'recording') recorder.stop();
    };
    recorder.start(100);
    await new Promise((resolve) => recorder.addEventListener('stop', resolve));
    clearInterval(painter);
    return [...new Uint8Array(await new Blob(parts).arrayBuffer())];
  }, withSound);
  return Buffer.from(recorded);
}

function expectGreenOnScreen(page: Page) {
  const painted = async () => greenPixels(await page.screenshot({ caret: 'initial' }));
  return expect.poll(painted, { interval: 250, timeout: 30_000 }).toBeGreaterThan(20_000);
}

describe.skipIf(!hasBrowser).each([
  ['one origin', () => ({})],
  ['a CDN origin of its own', (port: number) => ({ STOWAGE_CDN_URL: `http://127.0.0.1:${port}` })],
])('files in Chromium, on %s', (_, env) => {
  const stowage = useStowage({ env });
  const openPage = useBrowser({ withPdfViewer: true });
  let owner: Dashboard;
  beforeAll(async () => {
    owner = await newOwner(stowage);
  });

  const upload = async (name: string, content: Buffer | string) =>
    (await owner.client.upload(name, content)).file;
  const previewUrl = (file: { fileId: string }) => owner.pageUrl(`/files?fileId=${file.fileId}`);

  test('an SVG shows in the preview, is saved when opened, and never runs its script', async () => {
    const file = await upload('logo.svg', SCRIPTED_SVG);
    const page = await openPage({ session: owner.session });
    await page.goto(previewUrl(file));
    const image = page.getByRole('img', { name: 'logo.svg' });
    await expect.poll(() => image.evaluate((element: HTMLImageElement) => element.naturalWidth)).toBe(40);

    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.evaluate((url) => location.assign(url), file.url),
    ]);
    expect(download.suggestedFilename()).toBe('logo.svg');
    expect(await page.evaluate(() => localStorage.getItem('ran'))).toBeNull();
  });

  test.each([
    ['is stopped by the policy alone if a proxy drops Content-Disposition', ['content-disposition'], false],
    [
      'would run without both headers, so the test above proves something',
      ['content-disposition', 'content-security-policy'],
      true,
    ],
  ])('the script of an SVG %s', async (_, dropped, runs) => {
    const file = await upload('logo.svg', SCRIPTED_SVG);
    const page = await openPage();
    await page.route(file.url, async (route) => {
      const response = await route.fetch();
      const headers = Object.fromEntries(
        Object.entries(response.headers()).filter(([name]) => !dropped.includes(name)),
      );
      await route.fulfill({ response, headers });
    });
    await page.goto(file.url);
    const seen = await page.evaluate(() => [
      document.documentElement.hasAttribute('data-ran'),
      window.origin,
    ]);
    expect(seen).toEqual([runs, runs ? new URL(file.url).origin : 'null']);
    for (const problem of pageProblems(page).splice(0)) expect(problem).toMatch(/Blocked script execution/);
  });

  test.each([
    [
      'green.png',
      () =>
        sharp({ create: { width: 400, height: 300, channels: 3, background: '#0f0' } })
          .png()
          .toBuffer(),
    ],
    ['green.pdf', greenPdf],
    ['green.webm', greenVideo],
  ])('%s displays at its own URL and in the preview', async (name, make) => {
    const page = await openPage({ session: owner.session });
    const file = await upload(name, await make(page));
    await page.goto(file.url);
    await expectGreenOnScreen(page);
    await page.goto(previewUrl(file));
    if (name.endsWith('.pdf')) {
      await page.getByRole('button', { name: 'Use the PDF viewer' }).click();
      await page.getByTitle(name).and(page.locator('iframe')).waitFor();
    }
    await expectGreenOnScreen(page);
  });

  test('audio loads in the preview, and text stays text in any encoding', async () => {
    const page = await openPage({ session: owner.session });
    await page.goto(previewUrl(await upload('tone.wav', wav())));
    await expect
      .poll(() => page.locator('audio').evaluate((audio: HTMLAudioElement) => audio.duration))
      .toBeGreaterThan(0);

    const text = '<b>café</b>';
    for (const content of [
      Buffer.from(text),
      Buffer.from(`\ufeff${text}`, 'utf16le'),
      Buffer.from(text, 'latin1'),
    ]) {
      await page.goto(previewUrl(await upload('note.txt', content)));
      expect(await page.locator('pre').textContent()).toBe(text);
    }
    const shiftJis = Buffer.from('96bc914f2c8f5a8f8a0a8e52936391be98592c938c8b9e93730a', 'hex');
    await page.goto(previewUrl(await upload('people.csv', shiftJis)));
    expect(await page.locator('pre').textContent()).toBe('名前,住所\n山田太郎,東京都\n');
  });

  test('a video whose picture cannot be decoded says so', async () => {
    const page = await openPage({ session: owner.session });
    const video = await greenVideo(page, true);
    video.write('V_NEW', video.indexOf('V_VP8'));
    await page.goto(previewUrl(await upload('film.webm', video)));
    await page.getByText('This video has no picture that this browser can show').waitFor();
    expect(await page.locator('video').count()).toBe(0);
  });
});
