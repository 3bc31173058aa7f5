//! An operation of the adapter protocol, described by the types of its request and reply.

use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// The request and reply types hold neither `id` nor `op`, and ignore unknown fields.
/// Their doc comments become the descriptions in the JSON Schema.
#[derive(Clone, Copy)]
pub struct Operation {
    pub name: &'static str,
    pub summary: &'static str,
    pub request_schema: fn(&mut SchemaGenerator) -> Schema,
    pub reply_schema: fn(&mut SchemaGenerator) -> Schema,
    /// Reads a request and writes it back in standard notation, without `op`.
    pub tidy_request: fn(&Value) -> Result<Value, String>,
    /// Reads a reply and writes it back in standard notation.
    pub tidy_reply: fn(&Value) -> Result<Value, String>,
    /// Whether a reply has the right types, and names only cards that exist.
    pub check_reply: fn(&Value) -> Result<(), String>,
    /// The fields of the reply whose cards or moves have an order. Other lists of them have none.
    pub ordered: &'static [&'static str],
}

impl Operation {
    pub fn new<Request, Reply>(name: &'static str, summary: &'static str) -> Self
    where
        Request: Serialize + DeserializeOwned + JsonSchema,
        Reply: Serialize + DeserializeOwned + JsonSchema,
    {
        Self {
            name,
            summary,
            request_schema: Request::json_schema,
            reply_schema: Reply::json_schema,
            tidy_request: |value| parse_request::<Request>(value).map(|typed| to_reply(&typed)),
            tidy_reply: |value| parse_request::<Reply>(value).map(|typed| to_reply(&typed)),
            check_reply: |value| parse_request::<Reply>(value).map(drop),
            ordered: &[],
        }
    }

    pub fn named<'a>(operations: &'a [Self], op: &str) -> Option<&'a Self> {
        operations.iter().find(|known| known.name == op)
    }

    /// Whether a request has every field that this operation needs, whatever they hold.
    pub fn has_fields_of(&self, request: &Value) -> bool {
        let schema = (self.request_schema)(&mut SchemaGenerator::default());
        let required = schema.as_value()["required"]
            .as_array()
            .into_iter()
            .flatten();
        required
            .filter_map(Value::as_str)
            .all(|field| request.get(field).is_some())
    }
}

/// The `op` of a request, or the empty string.
pub fn op_of(request: &Value) -> &str {
    request.get("op").and_then(Value::as_str).unwrap_or("")
}

pub fn parse_request<T: DeserializeOwned>(value: &Value) -> Result<T, String> {
    // With exact numbers, a `Value` says only "invalid number" where its text says which and why,
    // and cannot carry a 128-bit integer through a flattened type.
    T::deserialize(value).or_else(|_| {
        serde_json::from_str(&value.to_string()).map_err(|error| {
            let place = format!(" at line {} column {}", error.line(), error.column());
            error.to_string().trim_end_matches(&place).to_owned()
        })
    })
}

pub fn to_reply(reply: &impl Serialize) -> Value {
    serde_json::to_value(reply).expect("protocol types have only string keys")
}
