import { setFlagsFromString } from 'node:v8';
import { type Command, InvalidArgumentError } from 'commander';
import { dashboardWelcome } from '../app/dashboard/index.ts';
import { createFirstWorkspace } from '../app/first-workspace.ts';
import { SERVER_ROLES, type ServerRole } from '../app/roles.ts';
import { readSettings } from '../config/settings.ts';
import { splitList } from '../contract/origins.ts';
import type { Clock } from '../platform/clock.ts';
import { createLogger } from '../platform/logger.ts';
import { packageVersion } from '../platform/package-root.ts';
import type { Services } from '../platform/services.ts';
import { describeScanning, describeWorkspace } from './welcome.ts';

function parseRoles(text: string): Set<ServerRole> {
  const names = splitList(text.toLowerCase()).flatMap((name) => (name === 'all' ? SERVER_ROLES : name));
  const roles = SERVER_ROLES.filter((role) => names.includes(role));
  if (roles.length > 0 && roles.length === new Set(names).size) return new Set(roles);
  throw new InvalidArgumentError('Give all, or a comma-separated list of api, edge and worker.');
}

/** On standard output, apart from the log, because it can hold a key and a set-up link. */
async function welcome(services: Services, roles: ReadonlySet<ServerRole>): Promise<void> {
  const { settings } = services;
  const workspace = roles.has('api') ? await createFirstWorkspace(services) : undefined;
  const sections = [
    [`Stowage ${packageVersion()} is running at ${settings.publicUrl}`],
    workspace ? describeWorkspace(settings, workspace) : [],
    roles.has('api') ? await dashboardWelcome(services) : [],
    roles.has('worker') ? describeScanning(settings) : [],
  ];
  const paragraphs = sections.filter((lines) => lines.length > 0).map((lines) => lines.join('\n'));
  process.stdout.write(`\n${paragraphs.join('\n\n')}\n\n`);
}

async function serve(roles: ReadonlySet<ServerRole>, clock: Clock): Promise<void> {
  const settings = readSettings();
  const log = await createLogger(settings.logLevel);
  for (const warning of settings.warnings) log.warn(warning);
  if (settings.databaseUrl === undefined && roles.size < SERVER_ROLES.length) {
    log.warn(
      'With SQLite no other process can take the remaining roles. Set STOWAGE_DATABASE_URL to run them apart.',
    );
  }
  // The handlers stay: npm passes on a Ctrl-C that the terminal has already sent, and a repeat must not kill us.
  const stopSignal = new Promise<string>((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGBREAK']) process.on(signal, resolve);
  });

  // V8 counts the buffers of passing uploads against our small heap, and would collect all of it every few megabytes.
  setFlagsFromString('--heap-growing-percent=200');
  const { startStowage } = await import('../app/start-stowage.ts');
  const { services, stop } = await startStowage({ settings, clock, log }, roles);
  try {
    await welcome(services, roles);
    log.info({ host: settings.host, port: settings.port, roles: [...roles] }, 'Listening');
    log.info({ signal: await stopSignal }, 'Shutting down');
  } finally {
    // With the port closed, Node would end in mid-shutdown while only background timers and threads are at work.
    const keepAlive = setInterval(() => {}, 60_000);
    await stop().finally(() => clearInterval(keepAlive));
  }
  log.info('Stopped');
  // Work that outlasted its wait is owed in the database, and must not keep the process alive.
  setTimeout(() => process.exit(), 500).unref();
}

export function addServeCommand(program: Command, clock: Clock): void {
  program
    .command('serve')
    .description('Migrate the database, then serve')
    .option(
      '--role <roles>',
      'all (the default), or a comma-separated list of api, edge and worker',
      parseRoles,
    )
    .action(({ role }: { role?: Set<ServerRole> }) => serve(role ?? new Set(SERVER_ROLES), clock));
}
