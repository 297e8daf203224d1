import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { jpeg, pdf } from '../fixtures/index.ts';
import { PHONE } from '../support/browser.ts';
import type { TestIntake } from '../support/intakes.ts';
import { sha256 } from '../support/values.ts';
import type { WebhookReceiver } from '../support/webhook-receiver.ts';

export const ON_A_PHONE = { viewport: PHONE, hasTouch: true, isMobile: true };

export const RENTAL_FIELDS = [
  { label: 'Passport', description: 'The page with your photo.', allowedCategories: ['image', 'document'] },
  {
    label: 'Payslips',
    description: 'Your last three months.',
    maxFiles: 3,
    allowedCategories: ['document', 'image'],
  },
  { label: 'Photo', required: false, allowedCategories: ['image'] },
];

export interface TestFile {
  name: string;
  mimeType: string;
  buffer: Buffer;
}

/** With no type, as a browser gives for the files it does not know. */
export function fileOf(name: string, content: Buffer | string): TestFile {
  return { name, mimeType: '', buffer: Buffer.from(content) };
}

/** Valid, and different for each `mark`. */
export const pdfNamed = (name: string) => fileOf(name, Buffer.concat([pdf(), Buffer.from(`\n% ${name}\n`)]));
export const photoNamed = (name: string, mark = name) =>
  fileOf(name, Buffer.concat([jpeg, Buffer.from(mark)]));
export const textOfSize = (name: string, bytes: number) =>
  fileOf(name, Buffer.from(Array.from({ length: bytes / 8 }, (_, line) => `${line}`.padStart(7)).join('\n')));

/** A file on disk keeps its modification time from one pick to the next. */
export function onDisk(folder: string, { name, buffer }: TestFile) {
  writeFileSync(join(folder, name), buffer);
  return join(folder, name);
}

/** The page at an intake's link, driven by what a visitor sees. */
export class IntakePage {
  constructor(
    readonly page: Page,
    readonly intake: TestIntake,
  ) {}

  async open() {
    await this.page.goto(this.intake.data.url);
    await this.page.getByRole('heading', { level: 1 }).waitFor();
    return this;
  }

  /** The same link in another tab of the same browser. */
  async newTab() {
    return new IntakePage(await this.page.context().newPage(), this.intake).open();
  }

  field(label: string) {
    return this.page.getByRole('region', { name: label, exact: true });
  }

  row(name: string) {
    return this.page.getByRole('listitem').filter({ hasText: name });
  }

  press(name: string | RegExp) {
    return this.page.getByRole('button', { name }).click();
  }

  /** Waits for text that is on show, and not only spoken. */
  shows(text: string | RegExp) {
    return this.page.getByText(text).and(this.page.locator(':not(.sr-only)')).first().waitFor();
  }

  async pick(
    label: string,
    files: TestFile[] | string[],
    button: string | RegExp = /^Choose (a file|files)|^Add another/,
  ) {
    const chooser = this.page.waitForEvent('filechooser');
    await this.field(label).getByRole('button', { name: button }).click();
    await (await chooser).setFiles(files);
  }

  async ready(count: number) {
    await expect.poll(() => this.page.getByText('Ready', { exact: true }).count()).toBe(count);
  }

  async send(count: number) {
    await this.press('Send files');
    await this.sent(count);
  }

  sent(count: number) {
    return this.page.getByRole('heading', { name: `${count} file${count === 1 ? '' : 's'} sent` }).waitFor();
  }

  /** The receipt, the inbox, the webhook and the stored bytes all hold exactly these files, by field key. */
  async expectDelivered(receiver: WebhookReceiver, byField: Record<string, TestFile[]>) {
    const submissionId = await this.page.locator('dt:text("Receipt number") + dd').innerText();
    const files = Object.entries(byField).flatMap(([key, sent]) => sent.map((file) => ({ key, ...file })));
    const names = files.map(({ key, name }) => `${key}/${name}`).sort();
    const nameOf = ({ fieldKey, name }) => `${fieldKey}/${name}`;

    const listed = await this.page.locator('li bdi').allInnerTexts();
    expect(listed.sort()).toEqual(files.map(({ name }) => name).sort());

    const { submission } = await this.intake.read(`/submissions/${submissionId}`);
    expect(submission.status).toBe('submitted');
    expect(submission.files.map(nameOf).sort()).toEqual(names);

    const { data: event } = await receiver.event('intake.completed', { submissionId });
    const downloaded = await Promise.all(
      event.files.map(
        async (file) => `${nameOf(file)} ${sha256(Buffer.from(await (await fetch(file.url)).arrayBuffer()))}`,
      ),
    );
    expect(downloaded.sort()).toEqual(
      files.map(({ key, name, buffer }) => `${key}/${name} ${sha256(buffer)}`).sort(),
    );
    return { submission, event };
  }
}
