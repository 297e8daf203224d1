import type { Settings } from '../../config/settings.ts';
import type { Routes } from '../../platform/http/routes.ts';
import { type Metrics, noMetrics } from '../../platform/metrics/metrics.ts';
import type { Services } from '../../platform/services.ts';

export interface MetricsEndpoint {
  metrics: Metrics;
  mount(app: Routes, services: Services): void;
}

export async function createMetrics(_settings: Settings): Promise<MetricsEndpoint> {
  return { metrics: noMetrics, mount: () => {} };
}
