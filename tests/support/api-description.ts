import { Ajv } from "ajv";
import addFormats from "ajv-formats";

/** Checks values against a published OpenAPI 3.0 description. */
export function describedBy(description) {
  const resolve = (node) =>
    node.$ref
      ? node.$ref
          .split("/")
          .slice(1)
          .reduce((at, key) => at[key], description)
      : node;
  const ajv = addFormats(new Ajv({ strict: false, validateSchema: false, logger: false }));

  /** OpenAPI 3.0's schema as plain JSON Schema, with its references filled in. */
  function plain(node) {
    if (Array.isArray(node)) return node.map(plain);
    if (typeof node !== "object" || node === null) return node;
    const { nullable, example, ...rest } = resolve(node);
    const schema = Object.fromEntries(Object.entries(rest).map(([key, value]) => [key, plain(value)]));
    return nullable === true ? { anyOf: [schema, { type: "null" }] } : schema;
  }

  const validators = new WeakMap();
  function problemsOf(content, value) {
    const { schema } = resolve(content).content["application/json"];
    if (!validators.has(schema)) validators.set(schema, ajv.compile(plain(schema)));
    const validate = validators.get(schema);
    return validate(value) ? [] : [ajv.errorsText(validate.errors)];
  }

  /** The least that a schema accepts, for the many fields that Regreen does not read. */
  function least(node) {
    const { nullable, type, required = [], properties, format, enum: choices, allOf, anyOf, oneOf } = resolve(node);
    if (allOf) return Object.assign({}, ...allOf.map(least));
    if (!nullable && (anyOf ?? oneOf)) return least((anyOf ?? oneOf)[0]);
    if (nullable) return null;
    if (type === "object") return Object.fromEntries(required.map((name) => [name, least(properties[name])]));
    const text = format === "date-time" ? "2026-01-01T00:00:00Z" : format ? "https://example.com/" : "";
    return choices?.[0] ?? { string: text, integer: 1, boolean: false, array: [] }[type];
  }

  return { problemsOf, least, resolve };
}
