import { Option } from 'commander';
import { BUILT_IN_PLANS } from '../contract/plans.ts';

export function planOption(): Option {
  const description = `${BUILT_IN_PLANS.join(', ')}, or another from \`stowage plans list\``;
  return new Option('--plan <plan>', description).argParser((text) => text.trim().toLowerCase());
}
