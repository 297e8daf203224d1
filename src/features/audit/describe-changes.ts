import { isSameValue } from '../../contract/same-value.ts';

/** A setting's name for people, and how to show its value. One whose value is private or long is only named. */
export type AuditedSetting<Resource> = [
  label: string,
  read: (resource: Resource) => unknown,
  show?: (resource: Resource) => string,
];

/** Such as `name from "A" to "B"; logo`. Empty when none of the settings differs. */
export function describeChanges<Resource>(
  settings: AuditedSetting<Resource>[],
  before: Resource,
  after: Resource,
): string {
  return settings
    .filter(([, read]) => !isSameValue(read(before), read(after)))
    .map(([label, , show]) => (show ? `${label} from ${show(before)} to ${show(after)}` : label))
    .join('; ');
}
