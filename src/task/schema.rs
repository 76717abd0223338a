//! The JSON Schema of task files, for editors. `docs/task.schema.json` is a copy.

use std::borrow::Cow;

use schemars::generate::SchemaSettings;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde_json::Value as Json;

use super::file::TaskFile;
use super::step_file::ValueFile;

/// In draft 7, which every editor knows.
pub fn schema() -> Json {
    SchemaSettings::draft07().into_generator().into_root_schema_for::<TaskFile>().into()
}

impl JsonSchema for ValueFile {
    fn schema_name() -> Cow<'static, str> {
        "Value".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A text or a number; true or false for a checkbox; a list for a control with several choices, or for a loop.",
            "type": ["string", "number", "boolean", "array"],
            "items": { "type": ["string", "number", "object"] },
        })
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::task::Task;
    use crate::task::step_file::STEPS;

    #[test]
    fn the_copy_is_current() {
        let copy: Json = serde_json::from_str(include_str!("../../docs/task.schema.json")).unwrap();
        assert!(copy == schema(), "run: cargo run -- schema > docs/task.schema.json && make format");
    }

    #[test]
    fn a_step_needs_just_the_keys_that_the_schema_says() {
        let parses = |keys: &[&str]| {
            let value = |key: &str| match key {
                "back" => json!(true),
                "expect" | "if" => json!({ "text": "Done" }),
                "for_each" => json!("{{keys}}"),
                "steps" => json!([{ "press": "Enter" }]),
                _ => json!("Enter"),
            };
            let mut step: Json = keys.iter().map(|key| (*key, value(key))).collect();
            if keys == ["if"] {
                step["else"] = value("steps");
            }
            let (params, expect) = (json!({ "keys": ["a"] }), value("expect"));
            let task = json!({ "$schema": "task.schema.json", "params": params, "steps": [step], "expect": expect });
            Task::parse(&task.to_string(), Some("https://shop.test/")).is_ok()
        };
        for keys in STEPS {
            assert!(parses(keys) && !parses(&keys[..keys.len() - 1]), "{keys:?}");
        }
    }
}
