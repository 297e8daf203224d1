import { InvalidArgumentError, Option } from 'commander';
import { PLAN_NAMES, type PlanName } from '../contract/plans.ts';

export function planOption(): Option {
  return new Option('--plan <plan>', PLAN_NAMES.join(', ')).argParser((text): PlanName => {
    const plan = PLAN_NAMES.find((name) => name === text.trim().toLowerCase());
    if (plan === undefined) throw new InvalidArgumentError(`The plans are ${PLAN_NAMES.join(', ')}.`);
    return plan;
  });
}
