import type { Command } from 'commander';
import { normalizeOrigin } from '../contract/origins.ts';
import { newProject, type Project, type ProjectChange, projectChange } from '../contract/schemas/projects.ts';
import { allProjects, createProject, deleteProject, updateProject } from '../features/projects/index.ts';
import { parseJson } from '../platform/http/json-body.ts';
import { validate } from '../platform/http/validation.ts';
import { inWorkspace, listOption, typedId, type WorkspaceFlags, workspaceCommand } from './operator.ts';
import { printResult } from './tables.ts';

interface ProjectFlags extends WorkspaceFlags {
  name?: string;
  extraExtension?: string[];
  origin?: string[];
  addOrigin?: string[];
  removeOrigin?: string[];
  retentionDays?: string;
  publicCacheSeconds?: string;
  imagePresets?: string;
  stripPublicImages?: boolean;
}

function rowsOf(projects: Project[]): string[][] {
  return [
    ['ID', 'NAME', 'RETENTION', 'UPLOAD ORIGINS'],
    ...projects.map(({ id, name, retentionDays, uploadCorsOrigins }) => [
      id,
      name,
      retentionDays === null ? 'none' : `${retentionDays} days`,
      uploadCorsOrigins.join(' '),
    ]),
  ];
}

function fieldsOf(
  { name, extraExtension, retentionDays, publicCacheSeconds: seconds, ...images }: ProjectFlags,
  origins: string[] | undefined,
): object {
  const days = retentionDays?.trim().toLowerCase();
  return {
    name,
    extraExtensions: extraExtension?.filter((extension) => extension !== 'none'),
    uploadCorsOrigins: origins,
    retentionDays: days === 'none' ? null : days && Number(days),
    publicCacheSeconds: seconds?.trim() && Number(seconds),
    imagePresets: images.imagePresets && parseJson(images.imagePresets, '--image-presets'),
    stripPublicImages: images.stripPublicImages,
  };
}

function changeOf(flags: ProjectFlags, current: Project): ProjectChange {
  const removed = flags.removeOrigin?.map(normalizeOrigin) ?? [];
  const kept = (flags.origin ?? current.uploadCorsOrigins).filter((origin) => !removed.includes(origin));
  return validate(projectChange, fieldsOf(flags, [...kept, ...(flags.addOrigin ?? [])]));
}

function withFields(command: Command): Command {
  return command
    .option('--name <name>', 'of the project')
    .addOption(
      listOption(
        '--extra-extension <extension>',
        'every further extension that it takes; "*" for any name, or "none"',
      ),
    )
    .addOption(listOption('--origin <url>', 'every origin from which browsers may upload'))
    .option('--retention-days <days>', 'delete its files this long after their upload, or "none"')
    .option('--public-cache-seconds <seconds>', 'how long caches may keep its public files (300 at first)')
    .option('--image-presets <json>', 'all its image presets, such as {"card":{"width":400}}')
    .option('--strip-public-images', 'serve public images without their metadata, such as a location')
    .option('--no-strip-public-images', 'serve public images as they were stored');
}

export function addProjectsCommand(program: Command): void {
  const projects = program.command('projects').description('List, create, change and delete projects');

  workspaceCommand(projects, 'list', 'List the projects').action((flags: WorkspaceFlags) =>
    inWorkspace(flags, async ({ db }, actor) => {
      const items = await allProjects(db, actor);
      printResult(flags, { items }, rowsOf(items));
    }),
  );

  withFields(workspaceCommand(projects, 'create [name]', 'Create a project')).action(
    (name: string | undefined, flags: ProjectFlags) =>
      inWorkspace(flags, async (services, actor) => {
        const wanted = validate(
          newProject,
          fieldsOf({ name: name ?? 'Untitled project', ...flags }, flags.origin),
        );
        const project = await createProject(services, actor, wanted);
        printResult(flags, { project }, rowsOf([project]));
      }),
  );

  withFields(workspaceCommand(projects, 'update <id>', 'Change a project'))
    .addOption(listOption('--add-origin <url>', 'allow this origin too'))
    .addOption(listOption('--remove-origin <url>', 'stop allowing this origin'))
    .action((id: string, flags: ProjectFlags) =>
      inWorkspace({ ...flags, owning: ['projects', id] }, async (services, actor) => {
        const project = await updateProject(services, actor, typedId(id), (current) =>
          changeOf(flags, current),
        );
        printResult(flags, { project }, rowsOf([project]));
      }),
    );

  workspaceCommand(projects, 'delete <id>', 'Delete a project and all its files')
    .alias('remove')
    .action((id: string, flags: WorkspaceFlags) =>
      inWorkspace({ ...flags, owning: ['projects', id] }, async (services, actor) => {
        await deleteProject(services, actor, typedId(id));
        printResult(flags, { success: true }, [['Deleted the project. The server removes its files.']]);
      }),
    );
}
