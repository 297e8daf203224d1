import { ERROR_STATUS, type ErrorCode } from '../../contract/errors.ts';
import { FILE_TYPES } from '../../contract/file-types.ts';
import { ERROR_MEANINGS } from './error-replies.ts';
import type { OpenApiDocument } from './openapi-types.ts';

export const DESCRIPTION = `Stowage takes files, checks their content, scans them, and then serves them by signed URLs.

From a browser: your server creates an upload session, the browser sends the bytes to its \`uploadUrl\`, and your server completes it. From a server, one direct upload does all three.

Either way the file is not ready at once. Wait for the \`file.uploaded\` webhook, or poll the session until it is \`COMPLETED\` or \`FAILED\`. Keep the \`fileId\`, because an API key cannot list files.

Within \`/v1\`, replies and events may gain members and named values, so ignore those that you do not know. You can generate a client from the [OpenAPI document](/api/v1/openapi.json).

## Get a key

Create an API key in [the dashboard](/) under **API keys**, or on the server with \`stowage keys create\`. On your own machine, the first start printed one. Send it as \`Authorization: Bearer stw_…\`.

The routes under \`/workspaces\` take an access token instead: create one under **Access tokens**, or with \`stowage tokens create\`.

To try a route on this server's \`/docs\` page, press **Test Request** and paste the key under **Authentication**. Start with \`GET /public/whoami\`, which lists your projects. The requests are real, and the page forgets the key when it closes.`;

const ERRORS = Object.entries(ERROR_MEANINGS).map(
  ([code, meaning]) => `- **${ERROR_STATUS[code as ErrorCode]}** \`${code}\`: ${meaning}`,
);
const TYPES = Object.entries(FILE_TYPES).map(
  ([extension, { mime, category }]) => `- **.${extension}** (${category}): \`${mime}\``,
);

/** Tags with no operation, which end the reference. */
export const APPENDICES: OpenApiDocument['tags'] = [
  {
    name: 'Errors',
    description: ['Every error is flat JSON, with `error`, `message` and `requestId`.', '', ...ERRORS].join(
      '\n',
    ),
  },
  {
    name: 'File types',
    description: [
      'Declare the type of the extension. Other types that real clients send for it are accepted too.',
      '',
      ...TYPES,
    ].join('\n'),
  },
];

export const TAGS: OpenApiDocument['tags'] = [
  {
    name: 'Keys',
    description: 'Check a key and find the projects that it may use, or manage the keys of a workspace.',
  },
  { name: 'Uploads', description: 'A session is one file on its way in. These routes are for your server.' },
  {
    name: 'File bytes',
    description:
      'The API gives these URLs whole and signed. Use them exactly as given, with no API key. A page may upload only from an origin that the project allows.',
  },
  {
    name: 'Files',
    description: 'A file exists once it has passed its checks. Before that, and after deletion, it is 404.',
  },
  {
    name: 'Webhooks',
    description: `Register an endpoint in the dashboard or with \`stowage webhooks create\`. Delivery is at least once and in no order. Failures are retried for about a day.

\`v1\` in \`Service-Signature\` is the hex HMAC-SHA256 of \`<t>.<raw body>\`, keyed with the endpoint's secret. Compare it in constant time, and reject a \`t\` more than 300 seconds from now. \`verifyWebhook\` in the SDK does this.`,
  },
  { name: 'Library', description: "List, search, rename, move, publish and delete a workspace's files." },
  {
    name: 'Folders',
    description: 'Each project has a tree of folders. A `/` in the name of an upload makes them too.',
  },
  { name: 'Erasures', description: "Remove all of one person's files, with every trace of their names." },
  { name: 'Workspace uploads', description: 'Upload as a member, and see what has failed.' },
  {
    name: 'Projects',
    description: 'A project holds files, and says which origins may upload them and how long they are kept.',
  },
  { name: 'Webhook endpoints', description: 'Where events are sent, and the log of their delivery.' },
  { name: 'Team', description: 'The workspace, its members and its invitations.' },
  { name: 'Access tokens', description: 'What a script sends in place of a dashboard session.' },
  { name: 'Usage', description: "What the workspace has used of its plan's limits." },
  { name: 'Audit log', description: 'Who did what in the workspace.' },
  { name: 'Intakes', description: 'An intake is a hosted page where people without an account send files.' },
  {
    name: 'Intake visitors',
    description: "What an intake's page calls. Passing its gate gives a submission token.",
  },
];

export const SECURITY_SCHEMES: OpenApiDocument['components']['securitySchemes'] = {
  apiKey: {
    type: 'http',
    scheme: 'bearer',
    description:
      'An API key, sent as `Authorization: Bearer stw_…`. Keep it on your server. Each route names the permission that it needs.',
  },
  accessToken: {
    type: 'http',
    scheme: 'bearer',
    description:
      'An access token, sent as `Authorization: Bearer stwt_…` to the routes of one workspace. Create one in the dashboard under Access tokens, or with `stowage tokens create`.',
  },
  submissionToken: {
    type: 'http',
    scheme: 'bearer',
    description:
      "A submission token, sent in the same header. An intake's gate gives it, and it is good for 24 hours and for one submission.",
  },
  session: {
    type: 'apiKey',
    in: 'cookie',
    name: 'stowage.session_token',
    description:
      "A member's session cookie, set by `POST /api/v1/auth/sign-in/email` with `{email, password}`. Over HTTPS its name starts with `__Secure-`. An API key never works in its place.",
  },
};
