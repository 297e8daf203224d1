import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectAccessibleEverywhere, hasBrowser, useBrowser } from '../support/browser.ts';
import { send } from '../support/client.ts';
import { newOwner } from '../support/dashboard.ts';
import { useStowage } from '../support/stowage.ts';
import { sha256 } from '../support/values.ts';

const stowage = useStowage();
const openPage = useBrowser();

test.skipIf(!hasBrowser)(
  "an admin empties the quarantine, and follows a file's and a key's trail",
  async () => {
    const owner = await newOwner(stowage);
    const { client } = owner;
    const { file } = await client.upload('Invoices/march.txt', 'suspect', { isPublic: true });
    await client.upload('april.txt', 'suspect');
    await Promise.all([send(file.url), send(file.url), client.get(`/files/${file.fileId}/access`)]);
    const blocklist = join(stowage.scratch, 'blocklist');
    writeFileSync(blocklist, sha256('suspect'));
    const { stdout } = await stowage.run(['rescan'], { env: { STOWAGE_BLOCKLIST: blocklist } });
    expect(stdout).toContain('and quarantined 2.');

    const page = await openPage({ session: owner.session });
    await page.goto(owner.pageUrl('/files'));
    await page.getByRole('link', { name: /Quarantine/ }).click();
    await page.getByRole('button', { name: 'Release march.txt' }).waitFor();
    await expectAccessibleEverywhere(page, 'quarantine');
    for (const [verb, name] of [
      ['Release', 'march.txt'],
      ['Delete', 'april.txt'],
    ]) {
      await page.getByRole('button', { name: `${verb} ${name}` }).click();
      await page.getByRole('button', { name: `${verb} file` }).click();
    }
    await page.getByText('Nothing is in quarantine').waitFor();

    await page.goto(owner.pageUrl(`/files?fileId=${file.fileId}`));
    const history = page.getByRole('region', { name: 'History' });
    await history.getByText('Released from quarantine').waitFor();
    await history.getByText('Downloaded by its public link').first().scrollIntoViewIfNeeded();
    await expectAccessibleEverywhere(page, 'file-history');

    await page.goto(owner.pageUrl('/api-keys'));
    await page.getByRole('link', { name: /^Activity of/ }).click();
    await page.getByRole('row', { name: /Took a download link/ }).waitFor();
    expect(await page.getByRole('row').count()).toBe(2);
    await expectAccessibleEverywhere(page, 'key-activity');
  },
);
