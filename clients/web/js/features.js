import { get } from "./api.js";

/** What this server can do, read from its own description: no control is shown for anything else. */
export async function readFeatures() {
  await get("healthz"); // Finds that we must sign in, without a failed request in the browser's log.
  const session = await get("v1/session");
  const description = await get("openapi.json");
  const parameters = description.paths["/v1/analyze"].post.parameters;
  const schema = (name) => parameters.find((parameter) => parameter.name === name).schema;
  const values = (choice) => choice.enum ?? [choice.const];
  return {
    session,
    description,
    engines: values(schema("engine")),
    extras: values(schema("with").items),
  };
}
