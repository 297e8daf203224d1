import * as wire from '../../../contract/intakes/inbox.ts';
import { pageOf, pageQuery, success } from '../../../contract/schemas/common.ts';
import { sendCsv } from '../../../platform/http/csv.ts';
import type { Routes } from '../../../platform/http/routes.ts';
import type { Services } from '../../../platform/services.ts';
import { notingFiles } from '../../audit/index.ts';
import { sendCountedZip } from '../../usage/index.ts';
import { auditIntake } from '../audit-intake.ts';
import { submissionFor } from '../review/read-review.ts';
import { manage, oneIntake, tags, view } from '../route-options.ts';
import {
  asSegment,
  checkFitsInArchive,
  intakeEntries,
  submissionEntries,
  submissionTitle,
} from './archive-entries.ts';
import { exportRows } from './export-rows.ts';
import { listIntakeFiles } from './list-files.ts';
import { deleteSubmission, getSubmission, listSubmissions } from './submissions.ts';

const oneSubmission = { tags, params: wire.submissionParams };

export function inboxRoutes(routes: Routes, services: Services): void {
  const { db } = services;

  routes.get(
    '/intakes/:intakeId/files',
    {
      config: view,
      schema: {
        ...oneIntake,
        operationId: 'listIntakeFiles',
        summary: 'List the files received, newest first',
        querystring: pageQuery,
        response: { 200: pageOf(wire.intakeFile) },
      },
    },
    ({ intake, query }) => listIntakeFiles(services, intake, query),
  );

  routes.get(
    '/intakes/:intakeId/submissions',
    {
      config: view,
      schema: {
        ...oneIntake,
        operationId: 'listSubmissions',
        summary: 'List submissions, newest first',
        description:
          'A submission is listed once its visitor has started a file, by the time that it was submitted or else started.',
        querystring: wire.submissionQuery,
        response: { 200: pageOf(wire.submission) },
      },
    },
    ({ intake, query }) => listSubmissions(services, intake, query),
  );

  routes.get(
    '/intakes/:intakeId/submissions/:submissionId',
    {
      config: view,
      schema: {
        ...oneSubmission,
        operationId: 'getSubmission',
        summary: 'Read a submission',
        response: { 200: wire.submissionReply },
      },
    },
    async ({ member, intake, params }) => ({
      submission: await submissionFor(services, member, intake, params.submissionId),
    }),
  );

  routes.delete(
    '/intakes/:intakeId/submissions/:submissionId',
    {
      config: manage,
      schema: {
        ...oneSubmission,
        operationId: 'eraseSubmission',
        summary: 'Erase a submission, with its files, address and answers',
        description:
          'The address also leaves the allowed emails and the mail log, unless it has another submission.',
        response: { 200: success },
      },
    },
    async ({ member, intake, params }) => {
      await deleteSubmission(services, member, intake.id, params.submissionId);
      return { success: true as const };
    },
  );

  routes.get(
    '/intakes/:intakeId/submissions/:submissionId/archive',
    {
      config: view,
      schema: {
        ...oneSubmission,
        operationId: 'downloadSubmission',
        summary: "Download a submission's files as a ZIP",
        description: 'It has a folder for each field.',
        produces: ['application/zip'],
      },
    },
    async ({ member, intake, params }, reply) => {
      const submission = await getSubmission(services, intake, params.submissionId);
      await auditIntake(services, db, member, intake, 'submission.downloaded', 'Downloaded a submission to');
      await sendCountedZip(
        services,
        reply,
        intake,
        `${submissionTitle(submission)}.zip`,
        notingFiles(services, member, submissionEntries(services, intake, submission)),
      );
    },
  );

  routes.get(
    '/intakes/:intakeId/archive',
    {
      config: view,
      schema: {
        ...oneIntake,
        operationId: 'downloadSubmissions',
        summary: 'Download every submitted file as a ZIP',
        description: 'It has a folder for each submission.',
        produces: ['application/zip'],
      },
    },
    async ({ member, intake }, reply) => {
      await checkFitsInArchive(services, intake);
      await auditIntake(services, db, member, intake, 'intake.downloaded', 'Downloaded every submission to');
      await sendCountedZip(
        services,
        reply,
        intake,
        `${asSegment(intake.name)}.zip`,
        notingFiles(services, member, intakeEntries(services, intake)),
      );
    },
  );

  routes.get(
    '/intakes/:intakeId/export',
    {
      config: view,
      schema: {
        ...oneIntake,
        operationId: 'exportSubmissions',
        summary: 'Export the submissions as CSV',
        produces: ['text/csv'],
      },
    },
    async ({ member, intake }, reply) => {
      await auditIntake(services, db, member, intake, 'intake.exported', 'Exported the submissions to');
      return sendCsv(reply, `${asSegment(intake.name)}.csv`, exportRows(services, intake));
    },
  );
}
