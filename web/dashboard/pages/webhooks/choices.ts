import type { EventType } from '../../../../src/contract/events.ts';
import type { UploadSource } from '../../../../src/contract/schemas/files.ts';

export const EVENTS: Record<EventType, string> = {
  'file.uploaded': 'A file passed its checks.',
  'file.updated': 'A file was renamed, moved, made public or private, or released from quarantine.',
  'file.deleted': 'A file was removed.',
  'file.quarantined': 'A later scan refused a stored file.',
  'intake.completed': 'A visitor sent a submission.',
  'intake.resubmitted': 'A visitor mended a submission that was sent back.',
  'intake.approved': 'Every file of a submission was approved.',
  'upload.failed': 'An upload expired or was refused.',
  'usage.threshold': 'The workspace reached 80% or 100% of a limit.',
};

export const SOURCES: Record<UploadSource, string> = {
  api: 'API',
  dashboard: 'Dashboard',
  intake: 'Intake pages',
};

export function keysOf<Key extends string>(record: Record<Key, unknown>): Key[] {
  return Object.keys(record) as Key[];
}
