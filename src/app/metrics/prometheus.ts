import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import { ApiError } from '../../contract/errors.ts';
import { PROCESSING_JOBS } from '../../features/uploads/index.ts';
import { webhookBacklog } from '../../features/webhooks/index.ts';
import { bearerToken } from '../../platform/http/bearer-token.ts';
import { isSameSecret } from '../../platform/signing/signer.ts';
import type { MetricsEndpoint } from './index.ts';

const SECONDS = [0.005, 0.025, 0.1, 0.5, 2.5, 10, 60, 300];

export function createPrometheusEndpoint(token: string): MetricsEndpoint {
  const registry = new Registry();
  collectDefaultMetrics({ register: registry });
  const metric = (
    name: string,
    help: string,
    ...labelNames: string[]
  ): { name: string; help: string; labelNames: string[]; registers: Registry[] } => ({
    name: `stowage_${name}`,
    help,
    labelNames,
    registers: [registry],
  });

  const requests = new Counter(
    metric('http_requests_total', 'Requests answered.', 'method', 'route', 'status'),
  );
  const durations = new Histogram({
    ...metric('http_request_duration_seconds', 'Time to answer.', 'method', 'route'),
    buckets: SECONDS,
  });
  const received = new Counter(metric('received_bytes_total', 'File bytes uploaded.'));
  const sent = new Counter(metric('sent_bytes_total', 'Bytes sent in downloads, finished or not.'));
  const processing = new Histogram({
    ...metric('processing_duration_seconds', 'Time to scan and finalize a file.', 'outcome'),
    buckets: SECONDS,
  });
  const scans = new Counter(metric('scans_total', 'Scans, by their result.', 'scanner', 'result'));
  const depth = new Gauge(metric('queue_depth', 'Jobs that are due or running, in all processes.', 'queue'));
  const age = new Gauge(
    metric('queue_oldest_job_age_seconds', 'How long the oldest of them has been due.', 'queue'),
  );
  const owed = new Gauge(
    metric('webhook_backlog', 'Deliveries owed to enabled endpoints, retries included.'),
  );
  const owedAge = new Gauge(
    metric('webhook_oldest_due_age_seconds', 'How long the longest-waiting delivery has been due.'),
  );
  const diskFree = new Gauge(metric('disk_free_bytes', 'Free space under the data directory.'));

  return {
    metrics: {
      request(method, route, status, seconds) {
        requests.inc({ method, route, status });
        durations.observe({ method, route }, seconds);
      },
      bytesReceived: (bytes) => received.inc(bytes),
      bytesSent: (bytes) => sent.inc(bytes),
      processed: (outcome, seconds) => processing.observe({ outcome }, seconds),
      scanned: (scanner, result) => scans.inc({ scanner, result }),
    },

    mount(app, services) {
      const { queue, spool, log } = services;
      const queueNames = new Set(PROCESSING_JOBS.map(({ name }) => name));
      const measureQueues = async (): Promise<void> => {
        const depths = await queue.depths();
        for (const { name } of depths) queueNames.add(name);
        for (const name of queueNames) {
          const found = depths.find((candidate) => candidate.name === name);
          depth.set({ queue: name }, found?.waiting ?? 0);
          age.set({ queue: name }, (found?.oldestAgeMs ?? 0) / 1000);
        }
        const backlog = await webhookBacklog(services);
        owed.set(backlog.owed);
        owedAge.set(backlog.oldestAgeMs / 1000);
      };

      app.get('/metrics', async (request, reply) => {
        if (!isSameSecret(token, bearerToken(request) ?? '')) {
          throw new ApiError('UNAUTHORIZED', 'Send STOWAGE_METRICS_TOKEN as a Bearer token.');
        }
        diskFree.set(spool.freeBytes);
        // The other figures matter most just when the database is down.
        await measureQueues().catch((err: unknown) => {
          log.warn({ err }, 'Could not measure the queues');
          depth.reset();
          age.reset();
          // Resetting a gauge that has no labels would report a zero.
          owed.remove();
          owedAge.remove();
        });
        return reply.type(registry.contentType).send(await registry.metrics());
      });
    },
  };
}
