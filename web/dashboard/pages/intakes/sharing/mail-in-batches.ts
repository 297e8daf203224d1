import { MAX_SHARE_RECIPIENTS } from '../../../../../src/contract/intakes/rules.ts';
import type { ShareResult } from '../../../../../src/contract/intakes/sharing.ts';
import { errorMessage } from '../../../../ui/index.ts';

/** One request takes only so many addresses. When a later one fails, what was sent before is still reported. */
export async function mailInBatches(
  emails: string[],
  send: (batch: string[]) => Promise<ShareResult>,
  onProgress: (done: number) => void,
): Promise<ShareResult> {
  const total: ShareResult = { sent: [], skipped: [], failed: [] };
  for (let at = 0; at < emails.length; at += MAX_SHARE_RECIPIENTS) {
    onProgress(at);
    try {
      const { sent, skipped, failed } = await send(emails.slice(at, at + MAX_SHARE_RECIPIENTS));
      total.sent.push(...sent);
      total.skipped.push(...skipped);
      total.failed.push(...failed);
    } catch (error) {
      if (at === 0) throw error;
      total.failed.push(...emails.slice(at).map((email) => ({ email, message: errorMessage(error) })));
      break;
    }
  }
  return total;
}
