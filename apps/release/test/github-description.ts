import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { Ajv } from 'ajv';
import { execa } from 'execa';

const CACHE = resolve('node_modules/.cache/github-openapi');
const PACKAGES = { '@octokit/openapi': '24.0.0', '@octokit/graphql-schema': '16.0.0' };

/** GitHub's own descriptions of its APIs. At 400 MB they are fetched once, and are no dependency. */
export async function loadDescriptions() {
  if (!Object.keys(PACKAGES).every((name) => existsSync(`${CACHE}/node_modules/${name}`))) {
    const pinned = Object.entries(PACKAGES).map((entry) => entry.join('@'));
    await execa('npm', ['install', '--prefix', CACHE, '--ignore-scripts', '--no-audit', ...pinned]);
  }
  const read = (path) => readFile(`${CACHE}/node_modules/@octokit/${path}`, 'utf8');
  const { paths } = JSON.parse(await read('openapi/generated/api.github.com.deref.json'));
  const graphql = createRequire(`${CACHE}/package.json`)('graphql');
  const schema = graphql.buildClientSchema(JSON.parse(await read('graphql-schema/schema.json')));
  const ajv = new Ajv({ strict: false, validateFormats: false, allErrors: true });
  const validators = new Map();

  function mismatches(what, described, value, options) {
    if (!validators.has(what)) validators.set(what, ajv.compile(closed(described, options)));
    const validate = validators.get(what);
    return validate(value) ? [] : [`${what}: ${ajv.errorsText(validate.errors)}`];
  }

  /** What is wrong with one of the double's recorded requests, or with its reply. */
  return function problems({ route, query, body, status, reply }) {
    if (route === 'POST /graphql')
      return graphql.validate(schema, graphql.parse(body.query)).map(String);
    const [method, path] = route.split(' ');
    const operation = paths[path]?.[method.toLowerCase()];
    if (!operation) return [`${route} is not described`];

    const found = Object.entries(query).flatMap(([name, text]) => {
      const parameter = operation.parameters.find((p) => p.in === 'query' && p.name === name);
      if (!parameter) return [`${route} takes no ${name}`];
      const value = parameter.schema.type === 'integer' ? Number(text) : text;
      return mismatches(`${route}?${name}`, parameter.schema, value, { whole: true });
    });
    if (body)
      found.push(
        ...mismatches(`${route} request`, jsonOf(operation.requestBody), body, { whole: true }),
      );
    // Any route can give these, and few say so.
    if ([304, 401, 403, 404].includes(status)) return found;
    const response = operation.responses[status];
    if (!response) return [...found, `${route} never answers ${status}`];
    if (reply)
      found.push(
        ...mismatches(`${route} ${status}`, jsonOf(response), asSent(reply), { whole: false }),
      );
    return found;
  };
}

const jsonOf = ({ content }) => content['application/json'].schema;
const asSent = (value) => JSON.parse(JSON.stringify(value));

/**
 * As JSON Schema that allows no field which GitHub does not describe. Unless `whole`, fields may be
 * left out, since the double sends only those that it has a meaning for.
 */
function closed(schema, options) {
  const { type, enum: values, nullable, properties, required, items, allOf } = schema;
  const choices = schema.anyOf ?? schema.oneOf ?? allOf;
  const each = (child) => closed(child, options);
  const strict = {
    type,
    enum: values,
    items: items && each(items),
    anyOf: choices?.map(each),
    required: options.whole ? required : undefined,
    ...(properties && {
      properties: Object.fromEntries(
        Object.entries(properties).map(([name, child]) => [name, each(child)]),
      ),
      additionalProperties: false,
    }),
  };
  return asSent(nullable ? { anyOf: [{ type: 'null' }, strict] } : strict);
}
