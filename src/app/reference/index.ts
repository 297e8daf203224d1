import type { FastifyInstance } from 'fastify';
import type { Services } from '../../platform/services.ts';

export async function registerReference(_app: FastifyInstance, _services: Services): Promise<void> {}
