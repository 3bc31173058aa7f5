//! One example, put to an adapter.

use serde_json::Value;

use crate::adapter::compare::{Match, judge};
use crate::adapter::{Adapter, Trouble, op_of};
use crate::project::Project;
use crate::spec::Example;

pub enum Reply {
    Agrees,
    /// With the cause.
    Differs(Value, String),
    /// It was not asked or not compared, for this reason.
    Skipped(String),
}

/// The request as it is sent. That of a built-in game has every field, in standard notation.
pub fn request_of(project: &Project, example: &Example) -> Value {
    let built_in = project.operation(op_of(&example.ask));
    match built_in.and_then(|operation| (operation.tidy_request)(&example.ask).ok()) {
        Some(Value::Object(fields)) => {
            std::iter::once(("op".to_owned(), example.ask["op"].clone()))
                .chain(fields)
                .collect()
        }
        _ => example.ask.clone(),
    }
}

pub fn run_example(
    project: &Project,
    adapter: &mut dyn Adapter,
    example: &Example,
) -> Result<Reply, Trouble> {
    let op = op_of(&example.ask);
    let built_in = project.operation(op);
    if !adapter.offers(op) {
        return Ok(Reply::Skipped(format!("`{op}` is not offered")));
    }
    let named_bot = example.ask["bot"].as_str().filter(|_| built_in.is_some());
    if named_bot.is_some_and(|name| {
        !adapter
            .bots()
            .iter()
            .any(|bot| bot.eq_ignore_ascii_case(name))
    }) {
        return Ok(Reply::Skipped("it is about a built-in bot".to_owned()));
    }
    let reply = adapter.ask(&request_of(project, example))?;
    let only_reason = example
        .expect
        .as_object()
        .is_some_and(|fields| fields.keys().eq(["reason"]));
    Ok(match judge(op, built_in, &example.expect, &reply) {
        Match::Exact if only_reason && built_in.is_some() && reply["reason"].is_null() => {
            Reply::Skipped("the reply gives no reason".to_owned())
        }
        Match::Exact => Reply::Agrees,
        Match::Differs(cause) => Reply::Differs(reply, cause),
    })
}
