// Checks real replies against the OpenAPI document that the server itself publishes.
import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';

/** The document lets replies gain members. Here a member that it does not name is a leak or a gap. */
function closeObjects(_key, value) {
  const isOpen = value?.type === 'object' && value.properties && value.additionalProperties === undefined;
  return isOpen ? { ...value, additionalProperties: false } : value;
}

/** Undefined if this server cannot give it: it lacks the `api` role, or a test has just stopped it. */
async function download(baseUrl: string) {
  const read = async (response: Response) => ({ status: response.status, text: await response.text() });
  const reply = await fetch(new URL('/api/v1/openapi.json', baseUrl))
    .then(read)
    .catch(() => undefined);
  if (reply?.status === 500) throw new Error('The server failed to make its OpenAPI document. See its log.');
  return reply?.status === 200 ? reply.text : undefined;
}

async function load(baseUrl: string) {
  const text = await download(baseUrl);
  if (text === undefined) return undefined;
  const document = JSON.parse(text, closeObjects);
  // Most schemas judge only a few replies, so compiling them is the larger cost.
  const quickToCompile = { validateSchema: false, meta: false, inlineRefs: false, code: { optimize: false } };
  const ajv = addFormats(new Ajv({ strict: false, allErrors: true, ...quickToCompile }));
  ajv.addSchema(document, 'api');
  const templates = Object.keys(document.paths)
    .sort((a, b) => a.split('{').length - b.split('{').length)
    .map((template) => ({ template, pattern: new RegExp(`^${template.replace(/\{\w+\}/g, '[^/]+')}$`) }));
  const check = (pointer: string[], body, what: string) => {
    const escaped = pointer.map((step) => encodeURIComponent(step.replaceAll('/', '~1')));
    const validate = ajv.getSchema(`api#/${escaped.join('/')}`);
    if (validate(body)) return;
    const problems = validate.errors.map(
      (e) => `${e.instancePath || 'body'} ${e.message} ${JSON.stringify(e.params)}`,
    );
    throw new Error(
      `${what} does not match the OpenAPI document:\n${problems.join('\n')}\n${JSON.stringify(body)}`,
    );
  };
  return { paths: document.paths, templates, check, plans: document.components.schemas.PlanName?.enum };
}

// Every server under test is the same build, so a test process loads one document.
let loaded: ReturnType<typeof load> | undefined;

async function documentOf(baseUrl: string) {
  loaded ??= load(baseUrl);
  const document = await loaded.catch((error) => {
    forgetDocument();
    throw error;
  });
  if (!document) forgetDocument();
  return document;
}

/** Around a server of another build, whose document must not judge the tests that follow. */
export function forgetDocument() {
  loaded = undefined;
}

const JSON_SCHEMA = ['content', 'application/json', 'schema'];

/** Throws unless the document allows this reply. On a route that it leaves out, only errors are checked. */
export async function checkReply(
  baseUrl: string,
  method: string,
  path: string,
  status: number,
  body: unknown,
) {
  // Each server's document names its own plans, so one that was loaded earlier may lack this reply's.
  const { usage, workspace } = Object(body);
  const plan = (usage ?? workspace)?.plan;
  if (plan && (await documentOf(baseUrl))?.plans?.includes(plan) === false) forgetDocument();
  const document = await documentOf(baseUrl);
  if (!document) return;
  const { paths, templates, check } = document;
  const verb = method.toLowerCase();
  const pathname = path.split('?')[0];
  const what = `The ${status} reply to ${method} ${pathname}`;
  const template = templates.find(
    ({ template, pattern }) => paths[template][verb] && pattern.test(pathname),
  )?.template;
  if (!template) {
    if (status >= 400 && verb !== 'head') check(['components', 'schemas', 'Error'], body, what);
    return;
  }
  const reply = paths[template][verb].responses[status];
  if (!reply) throw new Error(`${what} is not in the OpenAPI document: ${JSON.stringify(body)}`);
  if (reply.content?.['application/json'])
    check(['paths', template, verb, 'responses', `${status}`, ...JSON_SCHEMA], body, what);
}

/** Throws unless the document describes this webhook body. */
export async function checkEvent(baseUrl: string, event: { type: string }) {
  const { check } = await documentOf(baseUrl);
  check(['webhooks', event.type, 'post', 'requestBody', ...JSON_SCHEMA], event, `The ${event.type} event`);
}
