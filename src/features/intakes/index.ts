import type { Feature } from '../../platform/feature.ts';

export const intakes: Feature = {};
