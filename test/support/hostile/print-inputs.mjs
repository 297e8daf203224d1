// Preloaded into a server, it logs every route with the names in its query and the paths into its body.
import { subscribe } from 'node:diagnostics_channel';

function pathsIn(node, root) {
  if (node.$ref) return pathsIn(root.$defs[node.$ref.split('/').at(-1)], root);
  const children = Object.entries(node.properties ?? {});
  if (node.items) children.push([0, node.items]);
  if (node.propertyNames) children.push(['entry', {}]);
  return [
    ...(node.anyOf ?? node.oneOf ?? node.allOf ?? []).flatMap((choice) => pathsIn(choice, root)),
    ...children.flatMap(([name, child]) => [[name], ...pathsIn(child, root).map((path) => [name, ...path])]),
  ];
}

function pathsOf(schema) {
  const root = schema?.toJSONSchema({ io: 'input', unrepresentable: 'any' }) ?? {};
  return pathsIn(root, root);
}

subscribe('fastify.initialization', ({ fastify }) => {
  fastify.addHook('onRoute', ({ method, url, schema }) => {
    const inputs = { query: pathsOf(schema?.querystring).map(([name]) => name), body: pathsOf(schema?.body) };
    for (const each of [method].flat())
      process.stderr.write(`${JSON.stringify({ route: `${each} ${url}`, ...inputs })}\n`);
  });
});
