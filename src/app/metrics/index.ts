import type { Settings } from '../../config/settings.ts';
import type { Routes } from '../../platform/http/routes.ts';
import { type Metrics, noMetrics } from '../../platform/metrics/metrics.ts';
import type { Services } from '../../platform/services.ts';

export interface MetricsEndpoint {
  metrics: Metrics;
  mount(app: Routes, services: Services): void;
}

/** Without a token there is no `/metrics`, and nothing is counted. */
export async function createMetrics({ metricsToken }: Settings): Promise<MetricsEndpoint> {
  if (metricsToken === undefined) return { metrics: noMetrics, mount: () => {} };
  const { createPrometheusEndpoint } = await import('./prometheus.ts');
  return createPrometheusEndpoint(metricsToken);
}
