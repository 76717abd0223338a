//! Follows `openai` 6.49.0: `ChatCompletionCreateParamsBase`, `ResponseFormatJSONSchema`, `ChatCompletion`,
//! `CompletionUsage` and `ErrorObject`.

use serde_json::{Value, json};
use surefoot::services::model::{ModelError, Prompt, Usage};

use crate::server::{KEY, PNG_BASE64, Reply, Server, assert_advice, final_error, prompt, reply, schema};

pub const MODEL: &str = "openai:smollm2:135m";

fn completion(content: Value, refusal: Value, finish_reason: &str) -> Reply {
    let message = json!({ "role": "assistant", "content": content, "refusal": refusal });
    let body = json!({
        "id": "chatcmpl-1", "object": "chat.completion", "created": 1, "model": "smollm2:135m",
        "choices": [{ "index": 0, "message": message, "finish_reason": finish_reason, "logprobs": null }],
        "usage": { "prompt_tokens": 90, "completion_tokens": 12, "total_tokens": 102 },
    });
    reply(200, body)
}

pub fn says(text: &str) -> Reply {
    completion(text.into(), Value::Null, "stop")
}

pub fn error(status: u16, code: &str, message: &str) -> Reply {
    let error = json!({ "message": message, "type": "invalid_request_error", "param": null, "code": code });
    reply(status, json!({ "error": error }))
}

#[tokio::test]
async fn asks_and_reads_the_answer() {
    let server = Server::start(MODEL, &[says(r#"{"action": "click"}"#)]).await;
    let answer = server.ask().await;
    assert_eq!(answer.json, Ok(json!({ "action": "click" })));
    assert_eq!(answer.usage, Usage { calls: 1, input_tokens: 90, output_tokens: 12 });

    let request = &server.requests()[0];
    assert_eq!(request.line, "POST /v1/chat/completions HTTP/1.1");
    assert_eq!(request.headers["authorization"], format!("Bearer {KEY}"));
    assert_eq!(request.headers["content-type"], "application/json");
    let content = json!([
        { "type": "image_url", "image_url": { "url": format!("data:image/png;base64,{PNG_BASE64}") } },
        { "type": "text", "text": "A page" },
    ]);
    let json_schema = json!({ "name": "reply", "strict": true, "schema": schema() });
    let expected = json!({
        "model": "smollm2:135m", "max_tokens": 4096,
        "messages": [{ "role": "system", "content": "Plan." }, { "role": "user", "content": content }],
        "response_format": { "type": "json_schema", "json_schema": json_schema },
    });
    assert_eq!(request.json, expected);
}

#[tokio::test]
async fn a_local_server_needs_no_key_and_may_fence_its_json() {
    let mut server = Server::start(MODEL, &[says("```json\n{\"ok\": true}\n```")]).await;
    server.settings.key = None;
    assert_eq!(server.model().test().await, Ok(()));
    let request = &server.requests()[0];
    assert!(!request.headers.contains_key("authorization") && request.json["messages"][1]["content"].is_string());
}

#[tokio::test]
async fn a_schema_with_an_optional_property_is_not_strict() {
    let server = Server::start(MODEL, &[says("{}")]).await;
    server.model().ask(&Prompt { schema: json!({ "properties": { "a": {} } }), ..prompt() }).await;
    assert_eq!(server.requests()[0].json["response_format"]["json_schema"]["strict"], false);
}

#[tokio::test]
async fn the_limits_newer_name_is_tried_once() {
    let objection = error(400, "unsupported_parameter", "Use 'max_completion_tokens' instead.");
    let server = Server::start(MODEL, &[objection]).await;
    assert_eq!(server.ask().await.usage.calls, 2);
    let second = &server.requests()[1].json;
    assert!(second["max_completion_tokens"] == 4096 && second["max_tokens"].is_null());
}

#[tokio::test]
async fn a_server_that_takes_no_schema_is_asked_for_json_from_then_on() {
    let objection = error(400, "invalid_request_error", "This response_format type is unavailable now");
    let server = Server::start(MODEL, &[objection, says("{}"), says("{}")]).await;
    let model = server.model();
    assert_eq!([model.ask(&prompt()).await.usage.calls, model.ask(&prompt()).await.usage.calls], [2, 1]);
    assert_eq!(server.requests()[2].json["response_format"], json!({ "type": "json_object" }));
}

#[tokio::test]
async fn an_answer_may_come_as_the_models_reasoning() {
    let message = json!({ "content": "", "reasoning_content": r#"{"action": "click"}"# });
    let server = Server::start(MODEL, &[reply(200, json!({ "choices": [{ "message": message }] }))]).await;
    assert_eq!(server.ask().await.json, Ok(json!({ "action": "click" })));
}

#[tokio::test]
async fn a_gateway_with_no_endpoint_for_pictures_has_rejected_the_question() {
    let none =
        reply(404, json!({ "error": { "message": "No endpoints found that support image input", "code": 404 } }));
    assert!(matches!(final_error(MODEL, none).await, ModelError::Rejected { .. }));
}

#[tokio::test]
async fn a_reply_that_is_cut_off_or_not_json_is_malformed() {
    for reply in [completion("{}".into(), Value::Null, "length"), says("I would click."), says("")] {
        assert!(matches!(final_error(MODEL, reply).await, ModelError::Malformed(_)));
    }
    let off_schema = Server::start(MODEL, &[says("{}")]).await.model().test().await;
    assert!(matches!(off_schema, Err(ModelError::Malformed(_))));
}

#[tokio::test]
async fn failures_say_what_to_do() {
    let cases = [
        (error(401, "invalid_api_key", &format!("Incorrect API key provided: {KEY}")), "OPENAI_API_KEY"),
        (error(429, "insufficient_quota", "You exceeded your current quota"), "is spent"),
        (error(404, "model_not_found", "The model `x` does not exist"), "no model called smollm2:135m"),
        (reply(404, json!({ "error": "model 'x' not found" })), "pull the model"),
        (reply(404, "404 page not found"), "check the provider and the model's URL"),
        (reply(200, json!({ "error": { "code": 402, "message": "Insufficient credits" } })), "add credit"),
        (completion(Value::Null, "I cannot help.".into(), "stop"), "declined to answer (I cannot help.)"),
        (completion(Value::Null, Value::Null, "content_filter"), "declined to answer"),
    ];
    assert_advice(MODEL, cases).await;
}
