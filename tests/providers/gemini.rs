//! Follows `@google/genai` 3.12.0: `GenerationConfig`, `Part`, `GenerateContentResponse`, `FinishReason` and
//! `BlockedReason`. The SDK does not type errors; they follow `google.rpc.Status` as the API's users have reported it.

use serde_json::{Value, json};
use surefoot::services::model::{ModelError, Usage};

use crate::server::{KEY, PNG_BASE64, Reply, Server, assert_advice, final_error, prompt, reply, schema};

const MODEL: &str = "gemini:gemini-flash-latest";

fn candidate(finish_reason: &str) -> Reply {
    let parts = json!([{ "text": "Hm.", "thought": true }, { "text": "{\"action\":" }, { "text": "\"click\"}" }]);
    let candidates = json!([{ "content": { "role": "model", "parts": parts }, "finishReason": finish_reason }]);
    let usage = json!({ "promptTokenCount": 90, "candidatesTokenCount": 8, "thoughtsTokenCount": 4 });
    reply(200, json!({ "candidates": candidates, "usageMetadata": usage }))
}

fn error(code: u16, status: &str, message: &str, details: Value) -> Reply {
    reply(code, json!({ "error": { "code": code, "message": message, "status": status, "details": details } }))
}

fn over_quota(id: &str) -> Reply {
    let details = json!([
        { "@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": [{ "quotaId": id }] },
        { "@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "34.5s" },
    ]);
    error(429, "RESOURCE_EXHAUSTED", "You exceeded your current quota", details)
}

#[tokio::test]
async fn asks_and_reads_the_answer() {
    let server = Server::start(MODEL, &[candidate("STOP")]).await;
    let answer = server.ask().await;
    assert_eq!(answer.json, Ok(json!({ "action": "click" })));
    assert_eq!(answer.usage, Usage { calls: 1, input_tokens: 90, output_tokens: 12 });

    let request = &server.requests()[0];
    assert_eq!(request.line, "POST /v1beta/models/gemini-flash-latest:generateContent HTTP/1.1");
    assert_eq!(request.headers["x-goog-api-key"], KEY);
    let parts = json!([{ "inlineData": { "mimeType": "image/png", "data": PNG_BASE64 } }, { "text": "A page" }]);
    let expected = json!({
        "systemInstruction": { "parts": [{ "text": "Plan." }] },
        "contents": [{ "role": "user", "parts": parts }],
        "generationConfig": {
            "responseMimeType": "application/json", "responseJsonSchema": schema(),
            "maxOutputTokens": 4096, "thinkingConfig": { "thinkingLevel": "LOW" },
        },
    });
    assert_eq!(request.json, expected);
    assert!(request.text.contains(r#""properties":{"why""#));
}

#[tokio::test]
async fn waits_out_a_quota_by_the_minute() {
    let replies = [over_quota("GenerateRequestsPerMinutePerProjectPerModel-FreeTier"), candidate("STOP")];
    let server = Server::start(MODEL, &replies).await;
    assert!(server.ask().await.json.is_ok());
    assert_eq!(server.waits_ms(), [34_500]);
}

#[tokio::test]
async fn a_model_with_no_thinking_level_is_asked_without_it_from_then_on() {
    let objection = error(400, "INVALID_ARGUMENT", "Thinking level is not supported for this model.", json!([]));
    let server = Server::start(MODEL, &[objection, candidate("STOP")]).await;
    let model = server.model();
    assert!(model.ask(&prompt()).await.json.is_ok() && model.ask(&prompt()).await.json.is_ok());
    let thinks = server.requests().into_iter().map(|request| request.text.contains("thinkingConfig"));
    assert_eq!(Vec::from_iter(thinks), [true, false, false]);
}

#[tokio::test]
async fn a_cut_off_reply_is_malformed_and_its_tokens_count() {
    let answer = Server::start(MODEL, &[candidate("MAX_TOKENS")]).await.ask().await;
    assert!(matches!(answer.json, Err(ModelError::Malformed(_))));
    assert_eq!(answer.usage.output_tokens, 12);
}

#[tokio::test]
async fn failures_say_what_to_do() {
    let bad_key = json!([{ "@type": "type.googleapis.com/google.rpc.ErrorInfo", "reason": "API_KEY_INVALID" }]);
    let cases = [
        (error(400, "INVALID_ARGUMENT", "API key not valid.", bad_key), "put a valid one in GEMINI_API_KEY"),
        (over_quota("GenerateRequestsPerDayPerProjectPerModel-FreeTier"), "is spent"),
        (error(404, "NOT_FOUND", "models/x is not found", json!([])), "no model called gemini-flash-latest"),
        (error(400, "FAILED_PRECONDITION", "User location is not supported", json!([])), "User location"),
        (reply(200, json!({ "promptFeedback": { "blockReason": "JAILBREAK" } })), "prompt was blocked: JAILBREAK"),
        (reply(200, json!({ "choices": [] })), "check the provider"),
    ];
    assert_advice(MODEL, cases).await;
    assert_eq!(final_error(MODEL, candidate("SAFETY")).await, ModelError::Refused("SAFETY".into()));
}
