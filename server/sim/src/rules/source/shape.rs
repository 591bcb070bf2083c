//! Compares a tree with the world file's schema, to say in an author's words why it does not load.

use serde_json::{Map, Value};

use crate::{Fault, rules::MAX_FAULTS};

/// Every unknown key, missing key and value of the wrong type.
pub(super) fn faults(tree: &Value, schema: &Value) -> Vec<Fault> {
    let mut walk = Walk { root: schema, path: Vec::new(), faults: Vec::new() };
    walk.value(tree, schema);
    walk.faults
}

struct Walk<'a> {
    root: &'a Value,
    path: Vec<String>,
    faults: Vec<Fault>,
}

impl<'a> Walk<'a> {
    fn report(&mut self, fault: Fault) {
        self.faults.push(fault.at(&self.path));
    }

    fn at(&mut self, key: impl ToString, visit: impl FnOnce(&mut Self)) {
        if self.faults.len() < MAX_FAULTS {
            self.path.push(key.to_string());
            visit(self);
            self.path.pop();
        }
    }

    /// The plain schemas of which a value must meet one.
    fn forms(&self, schema: &'a Value) -> Vec<&'a Value> {
        if let Some(target) = schema["$ref"].as_str().and_then(|to| self.root.pointer(&to[1..])) {
            return self.forms(target);
        }
        match ["anyOf", "oneOf", "allOf"].iter().find_map(|key| schema[key].as_array()) {
            Some(forms) => forms.iter().flat_map(|form| self.forms(form)).collect(),
            None => vec![schema],
        }
    }

    fn value(&mut self, value: &Value, schema: &'a Value) {
        let forms = self.forms(schema);
        let fitting: Vec<_> = forms.iter().copied().filter(|form| has_type(value, form)).collect();
        let choices: Vec<_> = forms.iter().flat_map(|form| words(form)).collect();
        let tags: Vec<_> = forms.iter().filter_map(|form| tag(form)).collect();
        match value {
            Value::String(word) if choices.contains(&word.as_str()) => {}
            Value::String(word) if tags.len() > 1 && tags.contains(&word.as_str()) => self.report(
                Fault::new(format!("`{word}` needs more"))
                    .help(format!("write `{{ {word} = … }}`")),
            ),
            Value::String(word) if !choices.is_empty() => {
                self.report(Fault::unknown("choice", word, choices.into_iter().chain(tags)));
            }
            _ if fitting.is_empty() => self.report(wrong_type(value, &forms)),
            Value::Object(table) if tags.len() > 1 => self.tagged(table, &fitting, tags),
            Value::Object(table) => self.table(table, fitting[0]),
            Value::Array(list) => self.list(list, fitting[0]),
            Value::Number(number) => self.number(number.as_f64().unwrap_or_default(), fitting[0]),
            _ => {}
        }
    }

    /// A table whose one key says what it is, such as `{ damage = … }`.
    fn tagged(&mut self, table: &Map<String, Value>, forms: &[&'a Value], tags: Vec<&str>) {
        let Some(key) = table.keys().next().filter(|_| table.len() == 1) else {
            let fault = Fault::new(format!("this table must have one key, not {}", table.len()));
            return self.report(fault.help(format!("choose from: {}", tags.join(", "))));
        };
        match forms.iter().find(|form| tag(form) == Some(key)) {
            Some(form) => self.table(table, form),
            None => self.at(key, |walk| walk.report(Fault::unknown("key", key, tags))),
        }
    }

    fn table(&mut self, table: &Map<String, Value>, form: &'a Value) {
        let known = || form["properties"].as_object().into_iter().flat_map(Map::keys);
        let mut has_unknown = false;
        for (key, value) in table {
            let schema = form["properties"].get(key).unwrap_or(&form["additionalProperties"]);
            has_unknown |= *schema == false;
            self.at(key, |walk| match schema.as_bool() {
                Some(false) => {
                    let known = known().map(String::as_str).filter(|key| !key.starts_with('$'));
                    walk.report(Fault::unknown("key", key, known));
                }
                _ => walk.value(value, schema),
            });
        }
        // An unknown key is most likely the missing one, misspelt.
        for key in texts(&form["required"]).filter(|key| !has_unknown && !table.contains_key(*key))
        {
            let meaning = form["properties"][key]["description"].as_str();
            let help = meaning.map(|meaning| format!("`{key}`: {}", meaning.replace('\n', " ")));
            self.report(Fault { help, ..Fault::new(format!("the key `{key}` is missing")) });
        }
    }

    fn list(&mut self, list: &[Value], form: &'a Value) {
        let length = form["minItems"].as_u64().filter(|_| form["minItems"] == form["maxItems"]);
        if let Some(length) = length.filter(|&length| length != list.len() as u64) {
            self.report(Fault::new(format!("expected {length} items, found {}", list.len())));
        }
        for (index, item) in list.iter().enumerate() {
            let schema = form["items"].get(index).unwrap_or(&form["items"]);
            self.at(index, |walk| walk.value(item, schema));
        }
    }

    fn number(&mut self, number: f64, form: &Value) {
        let widest = match form["format"].as_str() {
            Some("int32") => i32::MAX.into(),
            Some("uint32") => u32::MAX.into(),
            _ => f64::MAX,
        };
        let least = form["minimum"].as_f64().unwrap_or(-widest);
        if number < least {
            let fault = Fault::new(format!("{number} is out of range"));
            self.report(fault.help(format!("use {least} or more")));
        } else if number > form["maximum"].as_f64().unwrap_or(widest) {
            self.report(Fault::new(format!("{number} is too large")));
        }
    }
}

/// A text, or each in a list.
fn texts(value: &Value) -> impl Iterator<Item = &str> {
    value
        .as_array()
        .map_or(std::slice::from_ref(value), Vec::as_slice)
        .iter()
        .flat_map(Value::as_str)
}

/// The only texts that a form allows, if it lists them.
fn words(form: &Value) -> impl Iterator<Item = &str> {
    texts(&form["const"]).chain(texts(&form["enum"]))
}

/// The only key of a form that is a table with one key.
fn tag(form: &Value) -> Option<&str> {
    texts(&form["required"])
        .next()
        .filter(|_| form["properties"].as_object().map(Map::len) == Some(1))
}

fn has_type(value: &Value, form: &Value) -> bool {
    form["type"].is_null()
        || texts(&form["type"]).any(|name| match value {
            Value::Null => name == "null",
            Value::Bool(_) => name == "boolean",
            Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
            Value::String(_) => name == "string",
            Value::Array(_) => name == "array",
            Value::Object(_) => name == "object",
        })
}

fn wrong_type(value: &Value, forms: &[&Value]) -> Fault {
    let names = forms.iter().flat_map(|form| texts(&form["type"]));
    let mut wanted: Vec<_> = names.filter_map(in_words).collect();
    wanted.sort_unstable();
    wanted.dedup();
    let found = match value {
        Value::String(_) => "text".into(),
        Value::Array(_) => "a list".into(),
        Value::Object(_) => "a table".into(),
        plain => plain.to_string(),
    };
    let would_fit = |value: Value| forms.iter().any(|form| has_type(&value, form));
    let help = match value {
        Value::Null => Some("leave the key out"),
        Value::String(text) if text.trim().to_lowercase().parse().is_ok_and(would_fit) => {
            Some("leave out the quotes")
        }
        Value::String(_) if would_fit(0.into()) => Some(
            "write a bare number, such as 2 or 0.5: durations are in seconds and distances in metres",
        ),
        Value::Object(_) if wanted == ["a list"] => {
            Some("put it between [ and ], or in TOML give its heading double brackets")
        }
        _ if wanted == ["a list"] => Some("put it between [ and ]"),
        Value::Bool(_) | Value::Number(_) if wanted == ["text"] => Some("put it in quotes"),
        _ => None,
    };
    let message = format!("expected {}, found {found}", wanted.join(" or "));
    Fault { help: help.map(Into::into), ..Fault::new(message) }
}

fn in_words(type_name: &str) -> Option<&'static str> {
    Some(match type_name {
        "boolean" => "true or false",
        "integer" => "a whole number",
        "number" => "a number",
        "string" => "text",
        "array" => "a list",
        "object" => "a table",
        _ => return None,
    })
}
