//! Writes `wire.js`: the protocol's constants, and each wire type as a schema and as a JSDoc type.

use hearsay_protocol::*;
use serde_json::json;
use serde_reflection::{ContainerFormat, Format, Named, Registry, VariantFormat};

/// One shape, said both ways.
struct Shape {
    schema: serde_json::Value,
    jsdoc: String,
}

pub fn module(registry: &Registry) -> String {
    let (mut types, mut schemas) = (String::new(), String::new());
    for (name, container) in registry {
        let Shape { schema, jsdoc } = of_container(container);
        types += &format!("/** @typedef {{{jsdoc}}} {name} */\n");
        schemas += &format!("  {name}: {schema},\n");
    }
    let names = |keep: fn(&CloseCode) -> bool| {
        json!(Vec::from_iter(
            CloseCode::ALL.into_iter().filter(keep).map(|code| format!("{code:?}"))
        ))
    };
    let (closes, passing) = (names(|_| true), names(|code| code.is_passing()));
    let Rate { per_second, burst } = MESSAGE_RATE;
    format!(
        "// Generated from the hearsay-protocol crate by `{command}`. Do not edit.

export const PROTOCOL_VERSION = {PROTOCOL_VERSION};
export const MAX_MESSAGE_BYTES = {MAX_MESSAGE_BYTES};
export const MAX_FRAME_BYTES = {MAX_FRAME_BYTES};
export const MAX_UNANSWERED_ORDERS = {MAX_UNANSWERED_ORDERS};
export const MAX_UNANSWERED_QUESTIONS = {MAX_UNANSWERED_QUESTIONS};
export const MAX_POOLS = {MAX_POOLS};
export const MESSAGE_RATE = {{ perSecond: {per_second}, burst: {burst} }};
export const CLOSE_CODES = /** @type {{const}} */ ({closes});
export const PASSING_CLOSES = {passing};

/** @typedef {{(typeof CLOSE_CODES)[number]}} CloseCode */
{types}
/** @type {{Record<string, import(\"./bincode.js\").Format>}} */
export const SCHEMA = {{
{schemas}}};
",
        command = super::REGENERATE
    )
}

fn of_container(container: &ContainerFormat) -> Shape {
    match container {
        ContainerFormat::UnitStruct => of(&Format::Unit),
        ContainerFormat::NewTypeStruct(format) => of(format),
        ContainerFormat::TupleStruct(formats) => of_tuple(formats),
        ContainerFormat::Struct(fields) => of_struct(fields),
        ContainerFormat::Enum(variants) => {
            let (schemas, types) = split(variants.values().map(of_variant), " | ");
            Shape { schema: json!({ "enum": schemas }), jsdoc: types }
        }
    }
}

fn of_variant(Named { name, value }: &Named<VariantFormat>) -> Shape {
    let held = match value {
        VariantFormat::NewType(format) => of(format),
        VariantFormat::Tuple(formats) => of_tuple(formats),
        VariantFormat::Struct(fields) => of_struct(fields),
        _ => return Shape { schema: json!([name]), jsdoc: format!("{name:?}") },
    };
    Shape { schema: json!([name, held.schema]), jsdoc: format!("{{ {name}: {} }}", held.jsdoc) }
}

fn of_struct(fields: &[Named<Format>]) -> Shape {
    let field = |Named { name, value }: &Named<Format>| {
        let Shape { schema, jsdoc } = of(value);
        Shape { schema: json!([name, schema]), jsdoc: format!("{name}: {jsdoc}") }
    };
    let (schemas, types) = split(fields.iter().map(field), ", ");
    Shape { schema: json!({ "struct": schemas }), jsdoc: format!("{{ {types} }}") }
}

fn of_tuple(formats: &[Format]) -> Shape {
    let (schemas, types) = split(formats.iter().map(of), ", ");
    Shape { schema: json!({ "tuple": schemas }), jsdoc: format!("[{types}]") }
}

fn of(format: &Format) -> Shape {
    let named = |name: &str, jsdoc: &str| Shape { schema: json!(name), jsdoc: jsdoc.into() };
    let around = |key: &str, inner: &Format, template: &str| {
        let Shape { schema, jsdoc } = of(inner);
        Shape { schema: json!({ key: schema }), jsdoc: template.replace('_', &jsdoc) }
    };
    use Format::*;
    match format {
        TypeName(name) => named(name, name),
        Unit => named("unit", "null"),
        Bool => named("bool", "boolean"),
        Str => named("text", "string"),
        U8 | U16 | U32 | U64 | I16 | I32 | I64 | F64 => {
            named(&format!("{format:?}").to_lowercase(), "number")
        }
        Option(inner) => around("option", inner, "_ | null"),
        Seq(inner) => around("list", inner, "Array<_>"),
        Map { key, value } if **key == Str => around("map", value, "Record<string, _>"),
        Tuple(formats) => of_tuple(formats),
        TupleArray { content, size } => Shape {
            jsdoc: format!("Array<{}>", of(content).jsdoc),
            ..of_tuple(&vec![(**content).clone(); *size])
        },
        _ => panic!("bincode.js cannot read {format:?}"),
    }
}

fn split(shapes: impl Iterator<Item = Shape>, separator: &str) -> (Vec<serde_json::Value>, String) {
    let (schemas, types): (_, Vec<_>) = shapes.map(|shape| (shape.schema, shape.jsdoc)).unzip();
    (schemas, types.join(separator))
}
