// Compiled, never run: each expected error is a mistake that a page or a route must not get past the compiler.
import { createServer } from 'node:http';
import fastify from 'fastify';
import * as z from 'zod';
import { createUploadClient } from '../../sdk/src/browser.ts';
import { createUploadRouter, route, toFastifyPlugin, toNodeHandler } from '../../sdk/src/router.ts';

const router = createUploadRouter({
  avatar: route({
    authorize: ({ request }) => request.headers.has('cookie') && { userId: 'ann' },
    folder: ({ metadata }) => metadata.userId,
    onComplete: ({ file }) => ({ url: file.url, at: new Date() }),
    onFail: ({ failure }) => ({ why: failure.kind }),
  }),
  photo: route({
    input: z.object({ album: z.string().transform(Number) }),
    authorize: ({ input }) => ({ album: input.album.toFixed() }),
    // @ts-expect-error: authorize gave no userId
    onComplete: ({ metadata }) => void metadata.userId,
  }),
});
// @ts-expect-error: a route must say who may upload
route({});
// @ts-expect-error: metadata is strings
route({ authorize: () => ({ userId: 7 }) });
// @ts-expect-error: not a size
route({ authorize: () => ({}), maxSize: 'large' });

createServer(toNodeHandler(router));
fastify().register(toFastifyPlugin(router), { prefix: '/api/upload' });
export const owner: string | undefined = (await router.readUploads('avatar', []))[0]?.metadata.userId;
// @ts-expect-error: no such route
await router.readUploads('avatr', []);

const uploads = createUploadClient<typeof router>();
const file = new File([], 'a.png');
const result = await uploads.upload('avatar', file);
export const sent: { url: string; at: string } = result;
await uploads.upload('photo', file, { input: { album: '1' } });
// @ts-expect-error: no such route
await uploads.upload('avatr', file);
// @ts-expect-error: onComplete gives no id
result.id;
// @ts-expect-error: a Date arrives as a string
result.at.getTime();
// @ts-expect-error: the input is missing
await uploads.upload('photo', file);
// @ts-expect-error: the page sends what the schema takes, and not what it gives
await uploads.upload('photo', file, { input: { album: 1 } });

export function reasonOf(error: unknown): string | undefined {
  if (!uploads.isFailure('avatar', error)) return undefined;
  // @ts-expect-error: onFail gives no url
  error.result?.url;
  return error.result?.why;
}

const [item] = (await uploads.queue('avatar')).getItems();
export const url: string | undefined = item?.result?.url;
