// A schema as a form needs it: one set of keywords, with its alternatives laid out.
//
// It only chooses the fields. Whether a value is right is for the gateway to say.

import { isSame, shown, stepsOf, typeOf } from "./exact.js";

/**
 * The schema's keywords, and:
 * `kind`, which names its control; `isNullable`; `choices`, as `{value, label}`; `variants`, which
 * are schemas; and `references`, the targets of each `$ref` that was followed.
 */
export function shapeOf(schema, root) {
  const { anyOf, oneOf, ...base } = flattened(schema, root);
  const alternatives = (oneOf ?? anyOf ?? []).map((each) => flattened(each, root));
  if (alternatives.some(describesValue)) return unionOf(base, alternatives, root);
  const types = [base.type ?? []].flat();
  if (types.length > 1 && !base.enum) {
    return unionOf(
      base,
      types.map((type) => ({ type })),
      root,
    );
  }
  const values = "const" in base ? [base.const] : base.enum;
  const choices = (values ?? (types[0] === "boolean" ? [true, false] : null))?.map((value) => ({
    value,
  }));
  const properties = withConditional(base, root);
  const kind = choices ? "choice" : kindOf(types[0], { ...base, properties });
  return { ...base, properties, choices, kind, isNullable: false };
}

/** Whether the shape's control can show the value without changing it. */
export function canShow(shape, value, root) {
  if (shape.kind === "choice") return shape.choices.some((each) => isSame(each.value, value));
  if (shape.kind === "variants") return variantFor(shape, value, root) >= 0;
  // A text box would turn a carriage return into a line feed.
  if (shape.kind === "string") return typeof value === "string" && !value.includes("\r");
  if (shape.kind === "number") return typeOf(value) === "number";
  return shape.kind === "json" || shape.kind === typeOf(value);
}

/** The index of the variant that the value is meant for, or -1. */
export function variantFor({ variants }, value, root) {
  const shapes = variants.map((each) => shapeOf(each, root));
  const fits = shapes.map((shape) => canShow(shape, value, root));
  const exact = shapes.findIndex(
    (shape, index) => fits[index] && hasEveryMember(shape, value, root),
  );
  return exact >= 0 ? exact : fits.indexOf(true);
}

/** A name for a variant, from its title or from the constant that tells it from the others. */
export function variantName(schema, root) {
  const { title, properties = {} } = shapeOf(schema, root);
  const constant = Object.values(properties)
    .map((member) => shapeOf(member, root).choices)
    .find((choices) => choices?.length === 1);
  return title ?? (constant ? shown(constant[0].value) : Object.keys(properties).join(", "));
}

function hasEveryMember({ kind, properties }, value, root) {
  if (kind !== "object") return true;
  return Object.entries(value).every(([name, member]) => {
    if (!Object.hasOwn(properties, name)) return false;
    const shape = shapeOf(properties[name], root);
    return shape.choices?.length !== 1 || canShow(shape, member, root);
  });
}

function kindOf(type, { properties, items, prefixItems }) {
  if (type === "string") return "string";
  if (type === "integer" || type === "number") return "number";
  if ((type ?? "array") === "array" && items && !prefixItems) return "array";
  return (type ?? "object") === "object" && Object.keys(properties).length > 0 ? "object" : "json";
}

function unionOf(base, alternatives, root) {
  const { title, description, default: preset, ...shared } = base;
  const own = Object.fromEntries(
    Object.entries({ title, description, default: preset }).filter(
      ([, each]) => each !== undefined,
    ),
  );
  const others = alternatives.filter((each) => each.type !== "null");
  const isNullable = others.length < alternatives.length;
  const variants = others.map((each) => merged(shared, each));
  const shapes = variants.map((each) => shapeOf(each, root));
  const references = variants.flatMap((each) => each.references);
  if (shapes.length === 1) return { ...shapes[0], ...own, isNullable };
  if (shapes.every(({ kind }) => kind === "choice")) {
    const choices = shapes.flatMap(({ choices, title }) =>
      choices.map((choice) => ({ label: choices.length === 1 ? title : undefined, ...choice })),
    );
    return { ...own, kind: "choice", choices, isNullable, references };
  }
  return { ...own, kind: "variants", variants, isNullable, references };
}

function describesValue(schema) {
  const keywords = ["type", "enum", "const", "anyOf", "oneOf"];
  return keywords.some((keyword) => keyword in schema) || Object.keys(schema.properties).length > 0;
}

/** A member that only a condition or `required` brings in still needs a field. */
function withConditional(schema, root) {
  const parts = [schema.then, schema.else, ...Object.values(schema.dependentSchemas ?? {})];
  const members = new Map(Object.entries(schema.properties));
  for (const [name, member] of [
    ...parts.flatMap((part) => Object.entries(flattened(part, root).properties)),
    ...schema.required.map((name) => [name, schema.additionalProperties ?? true]),
  ]) {
    if (!members.has(name)) members.set(name, member);
  }
  return Object.fromEntries([...members].filter(([, member]) => member !== false));
}

function flattened(schema, root) {
  const nothing = { properties: {}, required: [], references: [] };
  if (typeOf(schema) !== "object") return nothing;
  const { $ref, allOf = [], ...own } = schema;
  const parts = [...($ref ? [targetOf($ref, root)] : []), ...allOf];
  const inherited = parts.map((part) => flattened(part, root));
  return [...inherited, own, { references: $ref ? [$ref] : [] }].reduce(merged, nothing);
}

function merged(first, { properties = {}, required = [], references = [], ...second }) {
  const members = Object.entries(properties).map(([name, member]) => [
    name,
    Object.hasOwn(first.properties, name) ? { allOf: [first.properties[name], member] } : member,
  ]);
  return {
    ...first,
    ...second,
    properties: { ...first.properties, ...Object.fromEntries(members) },
    required: [...first.required, ...required],
    references: [...first.references, ...references],
  };
}

function targetOf(reference, root) {
  return stepsOf(reference).reduce((at, step) => at[step], root);
}
