import { png } from '../../fixtures/index.ts';
import { type Dashboard, newAddress, newOwner, PASSWORD, signIn, tokenOf } from '../dashboard.ts';
import { activeIntake } from '../intakes.ts';
import type { Smtp } from '../smtp.ts';
import { furnish, type Ids, SAMPLES } from '../workspace-routes.ts';
import type { Draft } from './mutations.ts';

/** Makes a valid request. It is called again after each success, which may have used something up. */
export type Maker = () => Partial<Draft> | Promise<Partial<Draft>>;

const declared = { filename: 'a.txt', contentType: 'text/plain', size: 5 };
const bearer = (token: string) => ({ authorization: `Bearer ${token}` });
const queryOf = (text: string) => Object.fromEntries(new URLSearchParams(text));
const lastSegment = (url: string) => new URL(url).pathname.split('/').at(-1) as string;

/** In an order in which each can succeed. */
export async function workspaceRequests(owner: Dashboard, receiverUrl: string) {
  const ids: Ids = { ...(await furnish(owner, receiverUrl)), receiverUrl, workspaceId: owner.workspaceId };
  return SAMPLES.map((sample): [string, Maker] => {
    const { route, query, body, path } = JSON.parse(
      JSON.stringify(sample).replace(/(?<=[="]):(\w+(?:Id|Url))\b/g, (_, name) => ids[name]),
    );
    // A sample's own path names another id in the place of its route's one parameter.
    const nameIn = (pattern: string) => /:(\w+)/.exec(pattern)?.[1];
    const params = { ...ids, ...(path && { [nameIn(route)]: ids[nameIn(path)] }) };
    const draft = { params, query: queryOf(query ?? ''), json: body, headers: { cookie: owner.cookie } };
    return [route.replace(' ', ' /api/v1/workspaces/:workspaceId'), () => draft];
  });
}

export async function keyAndEdgeRequests(owner: Dashboard): Promise<Record<string, Maker>> {
  const { client, projectId } = owner;
  const headers = bearer(client.apiKey);
  const { fileId } = (await client.upload('picture.png', png(8, 8))).file;
  const { url } = (await client.get(`/files/${fileId}/access?variant=thumb_64&download=true`)).body.access;
  const shared = (await client.upload('public.txt', 'hello', { isPublic: true })).file;
  const archive = (await owner.post('/files/archive', { fileIds: [fileId] })).body.archive.url;
  const ofSession = async () => ({ headers, params: { uploadId: (await client.session()).uploadId } });
  const put = async () => ({
    params: { token: lastSegment((await client.session()).uploadUrl) },
    headers: { 'content-type': 'text/plain' },
  });
  const tus = async (more = {}) => ({
    params: { token: lastSegment((await client.session()).resumableUrl) },
    headers: {
      'tus-resumable': '1.0.0',
      'content-type': 'application/offset+octet-stream',
      'upload-offset': '0',
      ...more,
    },
  });
  const form = {
    projectId,
    file: 'a.txt',
    type: 'text/plain',
    filename: 'b.txt',
    isPublic: 'true',
    metadata: '{}',
  };
  const sent = await client.session();
  await client.put(sent.uploadUrl);
  return {
    'POST /api/v1/uploads/session': () => ({
      headers: { ...headers, 'idempotency-key': crypto.randomUUID() },
      json: { projectId, ...declared },
    }),
    'POST /api/v1/uploads/url': () => ({ headers, json: { projectId, url: shared.url, filename: 'a.txt' } }),
    'POST /api/v1/uploads/complete': () => ({ headers, json: { uploadId: sent.uploadId } }),
    'GET /api/v1/uploads/session/:uploadId': ofSession,
    'DELETE /api/v1/uploads/session/:uploadId': ofSession,
    'POST /api/v1/uploads/direct': () => ({
      headers: { ...headers, 'content-type': 'multipart/form-data; boundary=boundary' },
      form,
    }),
    'GET /api/v1/public/whoami': () => ({ headers }),
    'GET /api/v1/files/:fileId': () => ({ headers, params: { fileId } }),
    'GET /api/v1/files/:fileId/access': () => ({ headers, params: { fileId } }),
    'GET /api/v1/files/:fileId/info': () => ({ headers, params: { fileId } }),
    'PUT /v1/upload/:token': async () => ({ ...(await put()), bytes: 'hello' }),
    'OPTIONS /v1/upload/:token': put,
    'HEAD /v1/resumable/:token': tus,
    'OPTIONS /v1/resumable/:token': tus,
    'PATCH /v1/resumable/:token': async () => ({ ...(await tus()), bytes: 'he' }),
    'POST /v1/resumable/:token': async () => ({
      ...(await tus({ 'x-http-method-override': 'PATCH' })),
      bytes: 'he',
    }),
    'GET /v1/files/:fileId': () => ({ params: { fileId }, query: queryOf(new URL(url).search) }),
    'GET /v1/public/:fileId': () => ({
      params: { fileId: shared.fileId },
      query: queryOf(new URL(shared.url).search),
    }),
    'GET /v1/archives': () => ({ query: queryOf(new URL(archive).search) }),
    'DELETE /api/v1/files/:fileId': () => ({ headers, params: { fileId: shared.fileId } }),
  };
}

export async function visitorRequests(owner: Dashboard, smtp: Smtp): Promise<Record<string, Maker>> {
  const email = newAddress('visitor');
  const logo = `data:image/png;base64,${png(8, 8).toString('base64')}`;
  const open = await activeIntake(owner, {
    branding: { logo },
    questions: { name: 'optional', note: 'optional' },
  });
  const locked = await activeIntake(owner, { accessMode: 'password', password: PASSWORD });
  const gated = await activeIntake(owner, { accessMode: 'email_verify', allowedEmails: [email] });
  const code = await gated.stranger().askForCode(smtp, email);
  const at =
    ({ data }, json?: object) =>
    () => ({ params: { slug: data.slug }, json });
  async function inside(json?: object) {
    const visitor = await open.visitor();
    const { id: uploadId, fileId } = await visitor.upload();
    const draft = {
      params: { slug: open.data.slug, uploadId, fileId },
      headers: bearer(visitor.token),
      json,
    };
    return { draft, visitor };
  }
  const once = async (json?: object) => {
    const { draft } = await inside(json);
    return () => draft;
  };
  const { draft, visitor } = await inside();
  const [sent, unwanted] = [await visitor.send(), await visitor.send()];
  const [asked] = await open.ask([{ email: newAddress('asked') }], { send: false });
  await owner.post(`${open.path}/requests/${asked.id}/remind`);
  const stopToken = lastSegment((await smtp.mailTo(asked.email)).links[1]);
  const reviewed = await activeIntake(owner, { review: true });
  const mender = await reviewed.visitor();
  const blurred = await mender.upload();
  await mender.finalize();
  await reviewed.decide(mender, [blurred, 'rejected']);
  const { changesUrl } = (await reviewed.read(`/submissions/${mender.submissionId}`)).submission;
  const base = '/api/v1/intake/:slug';
  return {
    [`GET ${base}`]: at(open),
    [`GET ${base}/logo`]: at(open),
    [`POST ${base}/submissions`]: at(open),
    [`POST ${base}/verify-password`]: at(locked, { password: PASSWORD }),
    [`POST ${base}/open-request`]: at(open, { token: asked.url.split('#r=')[1] }),
    'POST /i/:slug/reminders/:token': () => ({ params: { slug: open.data.slug, token: stopToken } }),
    [`POST ${base}/open-submission`]: at(reviewed, { token: changesUrl.split('=')[1] }),
    [`POST ${base}/verify-email-otp`]: at(gated, { email, code }),
    [`POST ${base}/request-email-otp`]: at(gated, { email }),
    [`GET ${base}/submission`]: () => draft,
    [`GET ${base}/uploads/session/:uploadId`]: () => draft,
    [`POST ${base}/uploads/complete`]: () => ({ ...draft, json: { uploadId: sent.uploadId } }),
    [`DELETE ${base}/uploads/session/:uploadId`]: () => ({
      ...draft,
      params: { ...draft.params, uploadId: unwanted.uploadId },
    }),
    [`DELETE ${base}/files/:fileId`]: () => draft,
    [`POST ${base}/uploads/session`]: await once({ fieldId: open.data.uploadFields[0].id, ...declared }),
    [`POST ${base}/finalize`]: async () => (await inside({})).draft,
  };
}

/** The owner is the administrator. What ends a session or changes a password is done as somebody else. */
export async function accountRequests(owner: Dashboard, smtp: Smtp): Promise<Record<string, Maker>> {
  const { stowage } = owner;
  const [member, forgetful] = [await owner.addMember('member'), await owner.addMember('member')];
  const as =
    ({ cookie }: { cookie: string }, json?: object, params = {}) =>
    () => ({ headers: { cookie }, json, params });
  await owner.api('POST', '/auth/forgot-password', { email: forgetful.email });
  const reset = tokenOf((await smtp.mailTo(forgetful.email)).links[0]);
  const invited = await owner.post('/invitations', { email: newAddress(), role: 'viewer', sendMail: false });
  const invitation = tokenOf(invited.body.link);
  const [mover, soleOwner] = [await owner.addMember('member'), await newOwner(stowage)];
  const moved = newAddress();
  await mover.api('POST', '/auth/change-email', { email: moved, password: PASSWORD });
  const move = { token: tokenOf((await smtp.mailTo(moved)).links[0]) };
  const { workspaceId } = await stowage.workspace();
  await owner.api('POST', '/admin/plans', { name: 'spare', label: 'Spare' });
  const newcomer = newAddress();
  await owner.api('POST', '/auth/sign-up', { email: newcomer });
  const signUp = tokenOf((await smtp.mailTo(newcomer)).links[0]);
  const leaving = { cookie: await signIn(stowage.url, owner.email) };
  return {
    'GET /api/v1/me': as(member),
    'PATCH /api/v1/me': as(member, { name: 'Member' }),
    'POST /api/v1/workspaces': as(owner, { name: 'Another' }),
    'GET /api/v1/admin/usage/export': as(owner),
    'GET /api/v1/admin/workspaces': as(owner),
    'PATCH /api/v1/admin/workspaces/:workspaceId': as(owner, {}, { workspaceId }),
    'PUT /api/v1/admin/workspaces/:workspaceId/suspension': as(owner, { reason: 'Unpaid' }, { workspaceId }),
    'DELETE /api/v1/admin/workspaces/:workspaceId/suspension': as(owner, undefined, { workspaceId }),
    'GET /api/v1/admin/plans': as(owner),
    'POST /api/v1/admin/plans': as(owner, { name: 'team', label: 'Team', limits: { storageBytes: 1 } }),
    'PATCH /api/v1/admin/plans/:name': as(owner, { label: 'Starter', limits: {} }, { name: 'starter' }),
    'DELETE /api/v1/admin/plans/:name': as(owner, undefined, { name: 'spare' }),
    'POST /api/v1/auth/sign-up': () => ({ json: { email: newAddress() } }),
    'GET /api/v1/auth/sign-up/finish': () => ({ query: { token: signUp } }),
    'POST /api/v1/auth/sign-up/finish': () => ({ json: { token: signUp, password: PASSWORD } }),
    'POST /api/v1/auth/sign-in/email': () => ({ json: { email: forgetful.email, password: PASSWORD } }),
    'GET /api/v1/auth/reset-password': () => ({ query: { token: reset } }),
    'POST /api/v1/auth/reset-password': () => ({ json: { token: reset, password: PASSWORD } }),
    'POST /api/v1/auth/forgot-password': () => ({ json: { email: forgetful.email } }),
    'GET /api/v1/auth/invitation': () => ({ query: { token: invitation } }),
    'POST /api/v1/auth/invitation': () => ({ json: { token: invitation, password: PASSWORD } }),
    'GET /api/v1/auth/confirm-email': () => ({ headers: { cookie: mover.cookie }, query: move }),
    'POST /api/v1/auth/confirm-email': as(mover, move),
    'POST /api/v1/auth/change-email': as(mover, { email: newAddress(), password: PASSWORD }),
    'POST /api/v1/auth/delete-account': as(soleOwner, { password: PASSWORD }),
    'POST /api/v1/auth/sign-out': as(leaving),
    'POST /api/v1/auth/sign-out-others': as(member),
    'DELETE /api/v1/me/workspaces/:id': as(member, undefined, { id: owner.workspaceId }),
    'POST /api/v1/auth/change-password': as(member, { currentPassword: PASSWORD, newPassword: PASSWORD }),
  };
}
