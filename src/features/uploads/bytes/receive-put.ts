import type { IncomingMessage } from 'node:http';
import { exactBytes } from '../../../contract/byte-sizes.ts';
import { invalid } from '../../../contract/errors.ts';
import { bareMediaType } from '../../../contract/file-types.ts';
import type { StoredBytes } from '../../../contract/schemas/uploads.ts';
import type { SessionRow } from '../../../platform/database/tables/uploads.ts';
import { requestBytes } from '../../../platform/http/request-bytes.ts';
import type { Services } from '../../../platform/services.ts';
import { checkCanStartUpload } from '../session-rules.ts';
import { attachBytes, storeBytes, wrongLength } from './store-bytes.ts';
import { withLease } from './upload-lease.ts';

export async function receivePut(
  services: Services,
  session: SessionRow,
  request: IncomingMessage,
): Promise<StoredBytes> {
  checkCanStartUpload(session, services.clock.now());
  const { 'content-type': contentType = '', 'content-length': length } = request.headers;
  if (bareMediaType(contentType) !== bareMediaType(session.expected_mime)) {
    throw invalid(
      'Content-Type',
      `The Content-Type header must be "${bareMediaType(session.expected_mime)}", as the session declared.`,
    );
  }
  if (length !== undefined && Number(length) !== session.size_bytes)
    throw wrongLength(session, exactBytes(Number(length)));
  services.spool.checkRoom();

  await withLease(services, session.id, async (leased) =>
    attachBytes(services, leased, await storeBytes(services, leased, requestBytes(request))),
  );
  services.metrics.bytesReceived(session.size_bytes);
  return { uploadId: session.id, sizeBytes: session.size_bytes };
}
