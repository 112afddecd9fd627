// The API's reference, written out from its OpenAPI description.

import { byId, element, getJson } from "./dom.js";

const prose = (text = "") =>
  element("p", {}, ...text.split("`").map((part, at) => (at % 2 ? element("code", {}, part) : part)));

function typeOf(schema) {
  if (schema.$ref) return schema.$ref.split("/").pop();
  if (schema.type === "array") return `list of ${typeOf(schema.items) || "values"}`;
  return (schema.anyOf ?? schema.oneOf)?.map(typeOf).join(" or ") ?? schema.type ?? "";
}

const field = (name, schema, required) => [
  element("dt", {}, element("code", {}, name)),
  element("dd", {}, typeOf(schema) + (required ? "" : ", optional"), prose(schema.description)),
];

const contents = (title, { content = {} } = {}) =>
  Object.entries(content).flatMap(([type, { schema = {}, example }], at) => [
    element("dt", {}, at ? "" : title),
    element("dd", {}, `${type} `, element("code", {}, example ?? typeOf(schema))),
  ]);

const section = (title, description, entries) =>
  element("section", {}, element("h2", {}, title), prose(description), element("dl", {}, ...entries));

const { paths, components } = await getJson("openapi.json");
for (const [path, methods] of Object.entries(paths)) {
  for (const [method, { description, parameters = [], requestBody, responses }] of Object.entries(methods)) {
    const fields = parameters.flatMap(({ name, schema, required }) => field(name, schema, required));
    const bodies = [...contents("Body", requestBody), ...contents("Reply", responses[200])];
    byId("reference").append(section(`${method.toUpperCase()} ${path}`, description, [...fields, ...bodies]));
  }
}
for (const [title, { description, properties, required = [] }] of Object.entries(components.schemas)) {
  const fields = Object.entries(properties).flatMap(([name, schema]) => field(name, schema, required.includes(name)));
  byId("reference").append(section(title, description, fields));
}
