import type { Command } from 'commander';

export function addWebhooksCommand(_program: Command): void {}
