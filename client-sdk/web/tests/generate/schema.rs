//! Finds the shape of every wire type, and a sample of each variant, by asking serde.

use hearsay_protocol::{board::*, rooms::*, *};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;
use serde_reflection::{Format, Registry, Tracer, TracerConfig};

pub struct Traced {
    pub registry: Registry,
    pub samples: Vec<serde_json::Value>,
}

macro_rules! trace_each {
    ($tracer:ident: $($wire:ty),* $(,)?) => { [$(sample::<$wire>(&mut $tracer)),*].concat() };
}

pub fn trace() -> Traced {
    // Samples get numbers of every width, and text that is not ASCII.
    let config = TracerConfig::default()
        .default_u8_value(252)
        .default_u16_value(300)
        .default_u32_value(70_000)
        .default_u64_value(1 << 40)
        .default_i32_value(-70_000)
        .default_f64_value(-1.5)
        .default_string_value("tröll".into());
    let mut tracer = Tracer::new(config);
    let samples = trace_each!(tracer:
        Hello, Greeting, Details, ClientMessage, Part,
        Value, Order, Target, Result<Done, Refusal>, Reason, What, Fact, FactKey, PlaceCategory,
        Payload, Goal, Progress, GuildOrder,
        CrewFact, CrewKey, Sort, Explored, DoorState, CrewOrder, Question, Finding,
    );
    // This enum is private, and can be reached only through a reply.
    while tracer.check_incomplete_enum("Replied").is_some() {
        tracer.trace_simple_type::<Reply>().unwrap();
    }
    let registry = (tracer.registry())
        .unwrap_or_else(|error| panic!("add each new enum to the list in {}: {error}", file!()));
    Traced { registry, samples }
}

fn sample<T: Serialize + DeserializeOwned>(tracer: &mut Tracer) -> Vec<serde_json::Value> {
    let (format, values) = tracer.trace_simple_type::<T>().unwrap();
    let Format::TypeName(name) = format else { panic!("{format:?} has no name") };
    let row = |value: &T| {
        let mut bytes = Vec::new();
        codec::encode(value, &mut bytes);
        json!({ "format": name, "value": value, "bytes": hex::encode(bytes) })
    };
    values.iter().map(row).collect()
}
