import { expect, vi } from 'vitest';
import type { Role } from '../../src/contract/roles.ts';
import { eicar, png } from '../fixtures/index.ts';
import { type Dashboard, newAddress } from './dashboard.ts';
import { activeIntake } from './intakes.ts';
import { UNKNOWN_ID } from './values.ts';

export interface Sample {
  /** The method and the pattern, under `/api/v1/workspaces/:workspaceId`. */
  route: string;
  /** The lowest role that may use it. */
  role: Role;
  /** Here and in `query`, `:name` stands for what `furnish` gives under that name. */
  body?: unknown;
  query?: string;
  /** Replaces the pattern, where its parameter must be another of that kind. */
  path?: string;
  /** What an allowed caller gets, if not a success. */
  status?: number;
}

const inProject = { projectId: ':projectId' };
const ofProject = { query: 'projectId=:projectId' };
const ofNobody = { query: `actorId=${UNKNOWN_ID}` };
const intake = { ...inProject, name: 'Forms', accessMode: 'public', uploadFields: [{ label: 'Form' }] };
const declared = { filename: 'a.txt', contentType: 'text/plain', size: 5 };

/** A valid request for every workspace route, in an order in which each succeeds. A new route needs one here. */
// biome-ignore format: a table reads best at one row a line
export const SAMPLES: Sample[] = [
  { route: 'GET ', role: 'viewer' },
  { route: 'PATCH ', role: 'owner', body: { name: 'Renamed' } },
  { route: 'DELETE ', role: 'owner', body: { name: 'Not its name' }, status: 409 },
  { route: 'GET /members', role: 'viewer' },
  { route: 'PATCH /members/:userId', role: 'admin', body: { role: 'member', projectIds: [':projectId'] } },
  { route: 'DELETE /members/:userId', role: 'admin' },
  { route: 'GET /invitations', role: 'admin' },
  { route: 'POST /invitations', role: 'admin', body: { email: 'guest@example.com', role: 'viewer', projectIds: [':projectId'] } },
  { route: 'DELETE /invitations/:invitationId', role: 'admin' },
  { route: 'GET /second-factor', role: 'admin' },
  { route: 'PUT /second-factor', role: 'owner', body: { required: false } },
  { route: 'GET /audit-log', role: 'admin' },
  { route: 'GET /audit-log/filters', role: 'admin' },
  { route: 'GET /audit-log/export', role: 'admin' },
  { route: 'GET /audit-log/files', role: 'admin', ...ofNobody },
  { route: 'GET /audit-log/files/export', role: 'admin', ...ofNobody },
  { route: 'GET /usage', role: 'viewer' },
  { route: 'GET /usage/projects', role: 'viewer' },
  { route: 'GET /usage/export', role: 'viewer' },

  { route: 'GET /tokens', role: 'viewer' },
  { route: 'POST /tokens', role: 'viewer', body: { name: 'Token', role: 'viewer', projectIds: [':projectId'] } },
  { route: 'DELETE /tokens/:tokenId', role: 'viewer' },

  { route: 'GET /api-keys', role: 'admin' },
  { route: 'POST /api-keys', role: 'admin', body: { name: 'Key', permissions: ['files.read'], projectIds: [':projectId'] } },
  { route: 'DELETE /api-keys/:apiKeyId', role: 'admin' },

  { route: 'GET /intake-templates', role: 'viewer' },
  { route: 'POST /intake-templates', role: 'member', body: { intakeId: ':intakeId', name: 'Yearly', replace: true } },
  { route: 'GET /intake-templates/:templateId', role: 'viewer' },
  { route: 'DELETE /intake-templates/:templateId', role: 'member' },
  { route: 'GET /intakes', role: 'viewer' },
  { route: 'GET /intakes', role: 'viewer', ...ofProject },
  { route: 'POST /intakes', role: 'member', body: { ...intake, webhookId: ':webhookId' } },
  { route: 'GET /intakes/:intakeId', role: 'viewer' },
  // Before the change, of which a spoilt form can remove the logo.
  { route: 'GET /intakes/:intakeId/logo', role: 'viewer' },
  { route: 'PATCH /intakes/:intakeId', role: 'member', body: { ...inProject, webhookId: ':webhookId' } },
  { route: 'POST /intakes/:intakeId/duplicate', role: 'member' },
  { route: 'POST /intakes/:intakeId/share-link', role: 'member', body: { emails: ['guest@example.com'] } },
  { route: 'POST /intakes/:intakeId/remind', role: 'member', body: { emails: ['late@example.com'] } },
  { route: 'POST /intakes/:intakeId/requests', role: 'member', body: { recipients: [{ email: 'asked@example.com' }] } },
  { route: 'GET /intakes/:intakeId/requests', role: 'viewer' },
  { route: 'GET /intakes/:intakeId/requests/counts', role: 'viewer' },
  { route: 'GET /intakes/:intakeId/requests/export', role: 'viewer' },
  { route: 'POST /intakes/:intakeId/requests/bulk', role: 'member', body: { action: 'set_due', dueAt: null, requestIds: [':requestId'] } },
  { route: 'GET /intakes/:intakeId/requests/:requestId', role: 'viewer' },
  { route: 'PATCH /intakes/:intakeId/requests/:requestId', role: 'member', body: { name: 'Renamed' } },
  { route: 'POST /intakes/:intakeId/requests/:requestId/resend', role: 'member' },
  { route: 'POST /intakes/:intakeId/requests/:requestId/remind', role: 'member' },
  { route: 'POST /intakes/:intakeId/requests/:requestId/new-link', role: 'member' },
  { route: 'POST /intakes/:intakeId/requests/:requestId/revoke', role: 'member' },
  { route: 'DELETE /intakes/:intakeId/requests/:requestId', role: 'member' },
  { route: 'POST /intakes/:intakeId/disable', role: 'member' },
  { route: 'POST /intakes/:intakeId/activate', role: 'member' },
  { route: 'GET /intakes/:intakeId/share-logs', role: 'viewer' },
  { route: 'GET /intakes/:intakeId/recipients', role: 'viewer' },
  { route: 'GET /intakes/:intakeId/files', role: 'viewer' },
  { route: 'GET /intakes/:intakeId/archive', role: 'viewer' },
  { route: 'GET /intakes/:intakeId/export', role: 'viewer' },
  { route: 'GET /intakes/:intakeId/submissions', role: 'viewer' },
  { route: 'GET /intakes/:intakeId/submissions/:submissionId', role: 'viewer' },
  { route: 'GET /intakes/:intakeId/submissions/:submissionId/archive', role: 'viewer' },
  { route: 'GET /intakes/:intakeId/submissions/:submissionId/review', role: 'viewer' },
  { route: 'POST /intakes/:intakeId/submissions/:submissionId/review', role: 'member', body: { decisions: [{ fileId: ':submittedFileId', decision: 'approved' }] } },
  { route: 'DELETE /intakes/:intakeId/submissions/:submissionId', role: 'member' },
  { route: 'DELETE /intakes/:intakeId', role: 'member' },

  { route: 'GET /webhooks', role: 'admin' },
  { route: 'POST /webhooks', role: 'admin', body: { url: ':receiverUrl', projectIds: [':projectId'] } },
  { route: 'GET /webhooks/:webhookId', role: 'admin' },
  { route: 'PATCH /webhooks/:webhookId', role: 'admin', body: { projectIds: [':projectId'] } },
  { route: 'POST /webhooks/:webhookId/rotate-secret', role: 'admin' },
  { route: 'POST /webhooks/:webhookId/test', role: 'admin' },
  { route: 'POST /webhooks/:webhookId/resend-failed', role: 'admin', body: { since: '2020-01-01' } },
  { route: 'GET /webhooks/:webhookId/deliveries', role: 'admin' },
  { route: 'GET /webhooks/:webhookId/deliveries/:deliveryId', role: 'admin' },
  { route: 'POST /webhooks/:webhookId/deliveries/:deliveryId/resend', role: 'admin' },
  { route: 'DELETE /webhooks/:webhookId', role: 'admin' },

  { route: 'POST /uploads/session', role: 'member', body: { ...inProject, ...declared } },
  { route: 'POST /uploads/url', role: 'member', body: { ...inProject, url: ':receiverUrl' } },
  { route: 'GET /uploads/session/:uploadId', role: 'member' },
  { route: 'POST /uploads/complete', role: 'member', body: { uploadId: ':sentUploadId' } },
  { route: 'DELETE /uploads/session/:uploadId', role: 'member' },
  { route: 'GET /uploads/failed', role: 'viewer', ...ofProject },
  { route: 'POST /uploads/failed/:uploadId/retry', role: 'member', path: '/uploads/failed/:failedUploadId/retry', status: 409 },
  { route: 'DELETE /uploads/failed/:uploadId', role: 'member', path: '/uploads/failed/:failedUploadId' },
  { route: 'DELETE /uploads/failed', role: 'member', ...ofProject },

  { route: 'GET /files', role: 'viewer' },
  { route: 'GET /files', role: 'viewer', query: 'q=picture' },
  { route: 'GET /files', role: 'viewer', query: 'folderId=:folderId' },
  { route: 'GET /files', role: 'viewer', query: 'projectId=:projectId&folderId=:folderId' },
  { route: 'GET /files', role: 'viewer', query: 'metadata.userId=7' },
  { route: 'GET /files/count', role: 'viewer', query: 'folderId=:folderId' },
  { route: 'GET /files/ids', role: 'viewer', query: 'folderId=:folderId' },
  { route: 'GET /files/:fileId', role: 'viewer' },
  { route: 'GET /files/:fileId/access', role: 'viewer' },
  { route: 'GET /files/:fileId/info', role: 'viewer' },
  { route: 'GET /files/:fileId/history', role: 'admin' },
  { route: 'GET /quarantine', role: 'admin', ...ofProject },
  { route: 'POST /quarantine/:fileId/release', role: 'admin', path: '/quarantine/:harmlessFileId/release' },
  { route: 'DELETE /quarantine/:fileId', role: 'admin', path: '/quarantine/:harmfulFileId' },
  { route: 'POST /files/with-location', role: 'viewer', body: { fileIds: [':fileId'] } },
  { route: 'GET /files/:fileId/thumbnail', role: 'viewer' },
  { route: 'POST /files/archive', role: 'viewer', body: { fileIds: [':fileId'] } },
  { route: 'POST /files/archive', role: 'viewer', body: { folderId: ':folderId' } },
  { route: 'POST /files/archive', role: 'viewer', body: { folderIds: [':folderId'] } },
  { route: 'POST /files/archive', role: 'viewer', body: inProject },
  { route: 'PATCH /files/:fileId', role: 'member', body: { isPublic: true } },
  { route: 'POST /files/bulk-update', role: 'member', body: { fileIds: [':otherFileId'], isPublic: true } },
  { route: 'POST /files/bulk-delete', role: 'member', body: { fileIds: [':otherFileId'] } },
  { route: 'DELETE /files/:fileId', role: 'member' },
  { route: 'GET /folders', role: 'viewer', query: 'projectId=:projectId&parentId=:folderId' },
  { route: 'GET /folders/count', role: 'viewer', ...ofProject },
  { route: 'GET /folders/status', role: 'viewer', ...ofProject },
  { route: 'GET /folders/:folderId', role: 'viewer' },
  { route: 'POST /folders', role: 'member', body: { ...inProject, path: 'new' } },
  { route: 'POST /folders/ensure', role: 'member', body: { ...inProject, folderId: ':folderId', paths: ['inner'] } },
  { route: 'POST /files/find-copies', role: 'viewer', body: { ...inProject, folderId: ':folderId', files: [{ path: 'a.txt', size: 5 }] } },
  { route: 'PATCH /folders/:folderId', role: 'member', body: { name: 'renamed' } },
  { route: 'DELETE /folders/:folderId', role: 'member' },

  { route: 'GET /erasures', role: 'viewer', ...ofProject },
  { route: 'POST /erasures', role: 'member', body: { ...inProject, metadata: { userId: '7' } } },
  { route: 'GET /erasures/:erasureId', role: 'viewer' },

  { route: 'GET /projects', role: 'viewer' },
  { route: 'POST /projects', role: 'admin', body: { name: 'Another' } },
  { route: 'GET /projects/:projectId', role: 'viewer' },
  { route: 'PATCH /projects/:projectId', role: 'admin', body: { name: 'Renamed' } },
  { route: 'POST /projects/:projectId/origins', role: 'admin', body: { origin: 'https://app.example.com' } },
  { route: 'DELETE /projects/:projectId/refused-origins', role: 'admin', query: 'origin=https://other.example.com' },
  { route: 'POST /projects/:projectId/revoke-urls', role: 'admin' },
  { route: 'DELETE /projects/:projectId', role: 'admin' },
];

export type Ids = Record<string, string>;

/** Makes one of everything in a new project of the owner's workspace, and waits until nothing is under way. */
export async function furnish(owner: Dashboard, receiverUrl: string): Promise<Ids> {
  async function create(path: string, body?: unknown) {
    const reply = await owner.post(path, body);
    expect(reply.status, reply.body.message).toBeLessThan(300);
    return reply.body;
  }
  const { client } = owner;
  const projectId = (await create('/projects', { name: 'Furnished' })).project.id;
  const folderId = (await create('/folders', { projectId, path: 'album' })).folder.id;
  const upload = async (name: string, content: Buffer | string) =>
    (await client.upload(name, content, { projectId, metadata: { userId: '7' } })).session;
  const [picture, text, failed, harmless, harmful] = await Promise.all([
    upload('album/picture.png', png(8, 8)),
    upload('b.txt', 'hello'),
    upload('c.txt', eicar()),
    upload('d.txt', 'hello'),
    upload('e.txt', 'hello'),
  ]);
  await owner.stowage.sql(
    `update files set quarantined_at = created_at, finding = 'Found.' where id in ('${harmless.fileId}', '${harmful.fileId}') returning id`,
  );
  const sent = await create('/uploads/session', { projectId, ...declared });
  await client.put(sent.uploadUrl, 'hello', 'text/plain', { origin: 'https://other.example.com' });
  await client.put(sent.uploadUrl);

  const logo = `data:image/png;base64,${png(8, 8).toString('base64')}`;
  const form = await activeIntake(owner, { projectId, branding: { logo }, review: true });
  const visitor = await form.visitor();
  const submitted = await visitor.upload();
  await visitor.finalize();

  const webhookId = (await create('/webhooks', { url: receiverUrl, projectIds: [projectId] })).webhook.id;
  const deliveryId = (await create(`/webhooks/${webhookId}/test`)).delivery.id;
  const delivery = async () =>
    (await owner.get(`/webhooks/${webhookId}/deliveries/${deliveryId}`)).body.delivery;
  await vi.waitUntil(async () => (await delivery()).status === 'delivered', 60_000);

  return {
    projectId,
    folderId,
    webhookId,
    deliveryId,
    fileId: picture.fileId,
    otherFileId: text.fileId,
    harmlessFileId: harmless.fileId,
    harmfulFileId: harmful.fileId,
    failedUploadId: failed.id,
    sentUploadId: sent.uploadId,
    uploadId: (await create('/uploads/session', { projectId, ...declared })).uploadId,
    intakeId: form.data.id,
    requestId: (await form.ask([{ email: newAddress() }], { send: false }))[0].id,
    templateId: (await create('/intake-templates', { intakeId: form.data.id, name: projectId })).template.id,
    submissionId: visitor.submissionId,
    submittedFileId: submitted.fileId,
    erasureId: (await create('/erasures', { projectId, folderPath: 'album', dryRun: true })).erasure.id,
    tokenId: (await create('/tokens', { name: 'Spare', role: 'viewer' })).accessToken.id,
    apiKeyId: (await create('/api-keys', { name: 'Spare', permissions: ['files.read'] })).apiKey.id,
    invitationId: (await create('/invitations', { email: newAddress(), role: 'viewer' })).invitation.id,
    userId: await (await owner.addMember('viewer')).userId(),
  };
}
