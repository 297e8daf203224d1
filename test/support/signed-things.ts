import { expect } from 'vitest';
import { photo } from '../fixtures/scenes.ts';
import { send } from './client.ts';
import { Dashboard, signIn } from './dashboard.ts';
import { activeIntake } from './intakes.ts';

/** One of each thing that the secret signs. Gives the function that tries them all, and says each one's status. */
export async function signThings(owner: Dashboard) {
  const { client: api, stowage, email } = owner;
  const hidden = (await api.upload()).file;
  const picture = (await api.upload('a.jpg', await photo(), { isPublic: true })).file;
  const cropped = (await api.get(`/files/${picture.fileId}/access?width=20&height=10`)).body.access.url;
  const zip = (await owner.post('/files/archive', { projectId: owner.projectId })).body.archive.url;
  const { resumableUrl } = await api.session();
  const browser = new Dashboard(stowage, api, email, await signIn(stowage.url, email));

  const intake = await activeIntake(owner, { review: true });
  const [request] = await intake.ask([{ email: 'asked@example.com' }], { send: false });
  const visitor = await intake.visitor();
  await visitor.upload();
  await visitor.finalize();
  const { changesUrl } = await intake.decide(visitor, [(await visitor.files())[0], 'rejected']);
  expect(cropped).toMatch(/\/v1\/public\/.*signature=/);

  return async () => {
    const replies = {
      publicUrl: await send(picture.url),
      publicWidth: await send(`${picture.url}?width=20`),
      download: await send(hidden.url),
      croppedPicture: await send(cropped),
      zip: await send(zip),
      upload: await send(resumableUrl, { method: 'HEAD', headers: { 'tus-resumable': '1.0.0' } }),
      cookie: await browser.api('GET', '/me'),
      personalLink: await intake.openLink(request.url),
      reviewLink: await intake.stranger().post('/open-submission', { token: changesUrl.split('#c=')[1] }),
    };
    return Object.fromEntries(Object.entries(replies).map(([name, { status }]) => [name, status]));
  };
}

const PUBLIC = { publicUrl: 200, publicWidth: 200 };
export const WORKING = {
  ...PUBLIC,
  download: 200,
  croppedPicture: 200,
  zip: 200,
  upload: 200,
  cookie: 200,
  personalLink: 201,
  reviewLink: 201,
};
export const ENDED = {
  ...PUBLIC,
  download: 403,
  croppedPicture: 403,
  zip: 403,
  upload: 403,
  cookie: 401,
  personalLink: 401,
  reviewLink: 401,
};
