// The API reference: the server's OpenAPI description as a page, with nothing fetched from elsewhere.
import { fill, h } from "./dom.js";
import { enter } from "./signin.js";

const LIMITS = { minimum: "≥", exclusiveMinimum: ">", maximum: "≤", exclusiveMaximum: "<" };

/** Text in which `backticks` mark code. */
const inline = (text = "") =>
  text.split("`").map((part, i) => (i % 2 ? h("code", {}, part) : part));
const prose = (text = "") => text.split("\n\n").map((part) => h("p.prose", {}, inline(part)));
const joined = (items, between) => items.map((item, index) => [index > 0 && between, item]);

function typeOf(schema = {}) {
  if (schema.$ref) {
    const name = schema.$ref.split("/").at(-1);
    return h("a", { href: `#${name}` }, name);
  }
  const choices = schema.anyOf ?? schema.oneOf;
  if (choices) return joined(choices.map(typeOf), " | ");
  if (schema.enum || "const" in schema) {
    return (schema.enum ?? [schema.const]).map((value) => JSON.stringify(value)).join(" | ");
  }
  if (schema.prefixItems) return ["[", joined(schema.prefixItems.map(typeOf), ", "), "]"];
  if (schema.items) return ["list of ", typeOf(schema.items)];
  if (schema.properties) return `{${Object.keys(schema.properties).join(", ")}}`;
  const limits = Object.keys(LIMITS).filter((limit) => limit in schema);
  const name = schema.format ?? schema.type ?? "any";
  return [name, ...limits.map((limit) => `${LIMITS[limit]} ${schema[limit]}`)].join(" ");
}

function table(title, rows) {
  const row = ({ name, schema, description, required }) => {
    const usual = schema && "default" in schema && `Default: ${JSON.stringify(schema.default)}`;
    const cells = [
      h("code", {}, name),
      schema && h("code", {}, typeOf(schema)),
      [inline(description), h("p.soft", {}, required ? "Required" : usual)],
    ];
    return h(
      "tr",
      {},
      cells.map((cell) => h("td", {}, cell)),
    );
  };
  return (
    rows.length > 0 && [h("h3", {}, title), h("div.fields", {}, h("table", {}, rows.map(row)))]
  );
}

function operationCard({
  method,
  route,
  summary,
  description,
  parameters,
  requestBody,
  responses,
}) {
  const bodies = Object.entries(requestBody?.content ?? {}).map(([name, { schema }]) => ({
    name,
    schema,
  }));
  const answers = Object.entries(responses).map(([name, { content = {}, description }]) => {
    const [[type, { schema }] = ["", {}]] = Object.entries(content);
    return { name, description, schema: type && (type.includes("json") ? schema : { type }) };
  });
  const title = [h("code.method", {}, method.toUpperCase()), h("code", {}, route)];
  return h(
    "details.card",
    {},
    h("summary", {}, title, h("span.soft", {}, summary)),
    prose(description),
    table("Parameters", parameters ?? []),
    table("Body", bodies),
    table("Answers", answers),
  );
}

function schemaCard([id, { description, properties = {}, required = [] }]) {
  const fields = Object.entries(properties).map(([name, schema]) => {
    return { name, schema, description: schema.description, required: required.includes(name) };
  });
  return h(
    "details.card",
    { id },
    h("summary", {}, id),
    prose(description),
    table("Fields", fields),
  );
}

function openLinked() {
  const linked = document.getElementById(location.hash.slice(1));
  if (linked) Object.assign(linked, { open: true }).scrollIntoView();
}

const main = document.getElementById("view");
const { description } = await enter(main, new AbortController().signal);
const operations = Object.entries(description.paths).flatMap(([route, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({ route, method, ...operation })),
);
const groups = Map.groupBy(operations, (operation) => operation.tags?.[0] ?? "other");
fill(
  main,
  h(
    "div.stack",
    {},
    h("h1", {}, "API reference"),
    h("div", {}, prose(description.info.description)),
    [...groups].map(([tag, members]) => [h("h2", {}, tag), members.map(operationCard)]),
    h("h2", {}, "Types"),
    Object.entries(description.components.schemas).map(schemaCard),
  ),
);
addEventListener("hashchange", openLinked);
openLinked();
