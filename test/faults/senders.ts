import { type Client, send } from '../support/client.ts';

export const TUS = { 'tus-resumable': '1.0.0' };

export function patchHeaders(offset: number) {
  return { ...TUS, 'upload-offset': String(offset), 'content-type': 'application/offset+octet-stream' };
}

export function patch(url: string, offset: number, body: Buffer) {
  return send(url, { method: 'PATCH', headers: patchHeaders(offset), body });
}

/** Sends whatever the server says it still lacks. */
export async function resume(url: string, content: Buffer) {
  const offset = Number((await send(url, { method: 'HEAD', headers: TUS })).headers.get('upload-offset'));
  return patch(url, offset, content.subarray(offset));
}

/** Completes an upload, and gives the bytes that its file then serves. */
export async function completeAndDownload(api: Client, uploadId: string) {
  await api.complete(uploadId);
  const { session, file } = await api.settled(uploadId);
  if (file === undefined) throw new Error(`The upload ended ${session.status}: ${session.failureReason}`);
  return (await send(file.url)).bytes;
}
