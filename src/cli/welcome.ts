import type { ReadyWorkspace } from '../app/first-workspace.ts';
import type { Settings } from '../config/settings.ts';

/** A new workspace's ids and key, with a command that uploads a file as pasted. */
export function describeWorkspace(
  { publicUrl }: Settings,
  { workspaceId, projectId, apiKey }: ReadyWorkspace,
): string[] {
  // cmd.exe knows only double quotes, and to Windows PowerShell a plain `curl` is another command.
  const curl = process.platform === 'win32' ? 'curl.exe' : 'curl';
  const form = `-F projectId=${projectId} -F "file=Hello from Stowage;filename=hello.txt"`;
  return [
    `  Workspace  ${workspaceId}`,
    `  Project    ${projectId}`,
    `  API key    ${apiKey}`,
    '',
    'The key is shown only this once. Upload a file with it:',
    '',
    `  ${curl} ${publicUrl}/api/v1/uploads/direct -H "Authorization: Bearer ${apiKey}" ${form}`,
  ];
}

export function describeScanning({ clamd }: Settings): string[] {
  if (clamd !== undefined) return ['Files are scanned by the built-in scanner and by ClamAV.'];
  return [
    'Only the built-in scanner is running, and it is not an antivirus. To connect ClamAV,',
    'set STOWAGE_CLAMD to unix:/run/clamav/clamd.ctl or tcp://host:3310.',
  ];
}
