//! Follows `@anthropic-ai/sdk` 1.25.0: `MessageCreateParamsBase`, `OutputConfig`, `Message`, `StopReason`, `Usage`
//! and `ErrorType`.

use serde_json::json;
use surefoot::services::model::{ModelError, Usage};

use crate::server::{KEY, PNG_BASE64, Reply, Server, assert_advice, final_error, reply, schema};

const MODEL: &str = "anthropic:claude-haiku-4-5";

fn message(stop_reason: &str) -> Reply {
    let details = json!({ "type": "refusal", "category": null, "explanation": "Not this." });
    let body = json!({
        "id": "msg_1", "type": "message", "role": "assistant", "model": "claude-haiku-4-5",
        "content": [
            { "type": "thinking", "thinking": "Hm.", "signature": "x" },
            { "type": "text", "text": "{\"action\": \"click\"}", "citations": null },
        ],
        "stop_reason": stop_reason, "stop_sequence": null, "stop_details": (stop_reason == "refusal").then_some(details),
        "usage": {
            "input_tokens": 60, "cache_read_input_tokens": 30, "cache_creation_input_tokens": null, "output_tokens": 12,
        },
    });
    reply(200, body)
}

fn error(status: u16, kind: &str, message: &str) -> Reply {
    reply(status, json!({ "type": "error", "error": { "type": kind, "message": message }, "request_id": "req_1" }))
}

#[tokio::test]
async fn asks_and_reads_the_answer() {
    let server = Server::start(MODEL, &[message("end_turn")]).await;
    let answer = server.ask().await;
    assert_eq!(answer.json, Ok(json!({ "action": "click" })));
    assert_eq!(answer.usage, Usage { calls: 1, input_tokens: 90, output_tokens: 12 });

    let request = &server.requests()[0];
    assert_eq!(request.line, "POST /v1/messages HTTP/1.1");
    assert_eq!([&request.headers["x-api-key"], &request.headers["anthropic-version"]], [KEY, "2023-06-01"]);
    let content = json!([
        { "type": "image", "source": { "type": "base64", "media_type": "image/png", "data": PNG_BASE64 } },
        { "type": "text", "text": "A page" },
    ]);
    let expected = json!({
        "model": "claude-haiku-4-5", "max_tokens": 4096, "system": "Plan.",
        "messages": [{ "role": "user", "content": content }],
        "output_config": { "effort": "low", "format": { "type": "json_schema", "schema": schema() } },
    });
    assert_eq!(request.json, expected);
}

#[tokio::test]
async fn waits_out_an_overload_and_a_rate_limit() {
    let limited = error(429, "rate_limit_error", "Slow down").with("retry-after: 17");
    let server =
        Server::start(MODEL, &[error(529, "overloaded_error", "Overloaded"), limited, message("end_turn")]).await;
    assert!(server.ask().await.json.is_ok());
    assert_eq!(server.waits_ms(), [1000, 17_000]);
}

#[tokio::test]
async fn an_unfinished_reply_is_malformed() {
    for stop_reason in ["max_tokens", "schema_enforcement_failed", "model_context_window_exceeded"] {
        assert!(matches!(final_error(MODEL, message(stop_reason)).await, ModelError::Malformed(_)));
    }
}

#[tokio::test]
async fn failures_say_what_to_do() {
    let cases = [
        (error(401, "authentication_error", "invalid x-api-key"), "ANTHROPIC_API_KEY"),
        (error(402, "billing_error", "Payment is due"), "add credit"),
        (error(400, "invalid_request_error", "Your credit balance is too low to access the API."), "add credit"),
        (error(404, "not_found_error", "model: claude-haiku-4-5"), "no model called claude-haiku-4-5"),
        (error(400, "invalid_request_error", "prompt is too long"), "HTTP 400: prompt is too long"),
        (message("refusal"), "declined to answer (Not this.)"),
    ];
    assert_advice(MODEL, cases).await;
}
