//! Fits a JSON Schema to what providers ask of one.

use serde::{Serialize, Serializer};
use serde_json::Value;

use super::dialect::items;

/// Forbids unlisted properties in every object, as Anthropic and OpenAI's strict mode demand.
pub fn closed(mut schema: Value) -> Value {
    let Some(keywords) = schema.as_object_mut() else { return schema };
    if let Some(item) = keywords.get_mut("items") {
        *item = closed(item.take());
    }
    if let Some(Value::Object(properties)) = keywords.get_mut("properties") {
        properties.values_mut().for_each(|property| *property = closed(property.take()));
        keywords.entry("additionalProperties").or_insert(false.into());
    }
    schema
}

/// Spells each member of an `enum` as the schema does. Anthropic does not promise its capitals.
pub fn respell(reply: Value, schema: &Value) -> Value {
    match reply {
        Value::String(text) => {
            let is_same = |member: &&Value| member.as_str().is_some_and(|it| it.eq_ignore_ascii_case(&text));
            items(&schema["enum"]).find(is_same).cloned().unwrap_or(text.into())
        }
        Value::Array(list) => list.into_iter().map(|item| respell(item, &schema["items"])).collect(),
        Value::Object(object) => object
            .into_iter()
            .map(|(name, value)| (name.clone(), respell(value, &schema["properties"][name])))
            .collect(),
        other => other,
    }
}

pub fn requires_all(schema: &Value) -> bool {
    let mut properties = schema["properties"].as_object().into_iter().flatten();
    properties.all(|(name, property)| items(&schema["required"]).any(|item| item == name) && requires_all(property))
        && schema.get("items").is_none_or(requires_all)
}

/// A constrained model writes properties in the schema's order, so that decides whether it reasons before it acts.
/// `Value` sorts them by name; this puts them in the order of the `required` list beside them.
pub fn to_ordered_json(body: &Value) -> String {
    serde_json::to_string(&Ordered { value: body, first: &Value::Null }).expect("a Value has only string keys")
}

struct Ordered<'a> {
    value: &'a Value,
    first: &'a Value,
}

impl Serialize for Ordered<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Value::Object(object) = self.value else { return self.value.serialize(serializer) };
        let mut entries: Vec<_> = object.iter().collect();
        entries.sort_by_key(|(name, _)| items(self.first).position(|item| item == *name).unwrap_or(usize::MAX));
        serializer.collect_map(entries.into_iter().map(|(name, value)| {
            (name, Ordered { value, first: if name == "properties" { &self.value["required"] } else { &Value::Null } })
        }))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn list_of(item: Value) -> Value {
        json!({ "properties": { "list": { "items": item } }, "required": ["list"] })
    }

    #[test]
    fn nested_objects_are_closed() {
        let schema = closed(list_of(json!({ "properties": {} })));
        assert_eq!(schema["additionalProperties"], false);
        assert_eq!(schema["properties"]["list"]["items"]["additionalProperties"], false);
    }

    #[test]
    fn only_an_enums_member_is_respelled() {
        let schema = list_of(json!({ "properties": { "action": { "enum": ["click"] } } }));
        let reply = respell(json!({ "list": [{ "action": "Click", "target": "Click" }] }), &schema);
        assert_eq!(reply, json!({ "list": [{ "action": "click", "target": "Click" }] }));
    }

    #[test]
    fn a_nested_optional_property_is_noticed() {
        assert!(requires_all(&list_of(json!({ "properties": { "a": {} }, "required": ["a"] }))));
        assert!(!requires_all(&list_of(json!({ "properties": { "a": {} } }))));
    }

    #[test]
    fn required_properties_come_first_in_their_order() {
        let schema = list_of(json!({ "properties": { "a": {}, "b": {}, "why": {} }, "required": ["why", "b"] }));
        assert!(to_ordered_json(&schema).contains(r#"{"why":{},"b":{},"a":{}}"#));
    }
}
