import { digestFault } from '../../receive/ingest.ts';
import type { Step } from '../step.ts';

/** Fails bytes that are not what was declared. They were examined as they were stored, so nothing is read here. */
export const verify: Step = async (_services, { whole }) => {
  const sentence = digestFault(whole, whole.sha256) ?? whole.content_fault;
  return sentence === null ? undefined : { kind: 'content_mismatch', sentence };
};
