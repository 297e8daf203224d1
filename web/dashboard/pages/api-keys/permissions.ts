import type { KeyPermission } from '../../../../src/contract/schemas/keys.ts';

export const PERMISSIONS: { value: KeyPermission; label: string; description: string }[] = [
  { value: 'files.read', label: 'Read', description: 'Look up files and get their download URLs.' },
  { value: 'files.write', label: 'Write', description: 'Upload files, and complete or cancel uploads.' },
  { value: 'files.delete', label: 'Delete', description: 'Delete files for good.' },
];
