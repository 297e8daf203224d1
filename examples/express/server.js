import { fileURLToPath } from 'node:url';
import express from 'express';
import { Stowage, StowageError } from 'stowage-sdk';
import { verifyWebhook } from 'stowage-sdk/webhooks';
import { identifyVisitor } from './visitor.js';

const { STOWAGE_URL, STOWAGE_API_KEY, STOWAGE_PROJECT_ID, STOWAGE_WEBHOOK_SECRET, PORT = 3000 } = process.env;

const stowage = new Stowage({
  url: STOWAGE_URL ?? 'http://localhost:4000',
  apiKey: STOWAGE_API_KEY,
  projectId: STOWAGE_PROJECT_ID,
  // The browser retries too, and can show that it is waiting.
  maxRetries: 1,
  maxRetryAfterMs: 2000,
});

/** Stands in for your database: `{ uploadId, fileId, userId, status, reason }` by upload id. */
const uploads = new Map();

function settle(fileId, status, reason) {
  const upload = [...uploads.values()].find((candidate) => candidate.fileId === fileId);
  if (upload) Object.assign(upload, { status, reason });
}

const app = express();

// This comes before express.json(), because the signature is over the exact bytes.
app.post('/webhooks/stowage', express.raw({ type: 'application/json', limit: '1mb' }), async (req, res) => {
  if (!STOWAGE_WEBHOOK_SECRET) return res.status(503).json({ message: 'STOWAGE_WEBHOOK_SECRET is not set.' });
  const event = await verifyWebhook(req.body ?? '', req.get('service-signature'), STOWAGE_WEBHOOK_SECRET);
  // An event may come twice. Setting a status twice does no harm; for other work, remember event.id.
  if (event.type === 'file.uploaded') settle(event.data.fileId, 'ready');
  if (event.type === 'upload.failed') settle(event.data.fileId, 'failed', event.data.failureReason);
  res.sendStatus(204);
});

app.use(identifyVisitor, express.json());
app.use(express.static(fileURLToPath(new URL('public', import.meta.url))));
// With a bundler you would import 'stowage-sdk/browser' instead.
app.use('/sdk', express.static(fileURLToPath(new URL('.', import.meta.resolve('stowage-sdk/browser')))));

app.post('/api/uploads', async (req, res) => {
  // Take only these from the browser: it must not choose the project or make a file public.
  const { filename, size } = req.body ?? {};
  const key = req.get('idempotency-key');
  const session = await stowage.createSession(
    { filename, size },
    { idempotencyKey: key && `${req.userId}:${key}` },
  );
  const { uploadId, fileId } = session;
  if (!uploads.has(uploadId))
    uploads.set(uploadId, { uploadId, fileId, userId: req.userId, status: 'pending' });
  res.status(201).json(session);
});

// The API key may touch every upload in the project, so whose upload it is must be checked here.
app.param('uploadId', (req, res, next, uploadId) => {
  req.upload = uploads.get(uploadId);
  if (req.upload?.userId === req.userId) return next();
  res.status(404).json({ error: 'NOT_FOUND', message: 'You have no such upload.' });
});

app.post('/api/uploads/:uploadId/complete', async (req, res) => {
  res.status(202).json(await stowage.completeUpload(req.upload.uploadId));
});

app.delete('/api/uploads/:uploadId', async (req, res) => {
  await stowage.cancelSession(req.upload.uploadId);
  uploads.delete(req.upload.uploadId);
  res.sendStatus(204);
});

app.get('/api/uploads/:uploadId', async (req, res) => {
  if (!STOWAGE_WEBHOOK_SECRET && req.upload.status === 'pending') {
    const { session, file } = await stowage.getSession(req.upload.uploadId);
    if (file) settle(session.fileId, 'ready');
    if (session.status === 'FAILED') settle(session.fileId, 'failed', session.failureReason);
  }
  res.json({ status: req.upload.status, reason: req.upload.reason });
});

// Keep the file's id and sign a URL when it is wanted, because URLs expire.
app.get('/api/uploads/:uploadId/file', async (req, res) => {
  res.redirect((await stowage.getAccess(req.upload.fileId)).url);
});

app.use((error, _req, res, next) => {
  if (!(error instanceof StowageError)) return next(error);
  if (error.retryAfter) res.set('Retry-After', String(Math.ceil(error.retryAfter)));
  // Stowage's other messages can name your projects and limits, and are not for visitors.
  const fault = error.details?.find(({ field }) => field === 'filename' || field === 'size');
  if (!fault) console.error(error);
  res
    .status(error.status || 502)
    .json({ error: error.code, message: fault?.message ?? 'The request failed.' });
});

app.listen(PORT, '127.0.0.1', (error) => {
  if (error) throw error;
  console.log(`Open http://localhost:${PORT}`);
});
