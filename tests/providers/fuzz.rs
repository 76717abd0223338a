//! Garbled replies, in each dialect.

use serde_json::{Value, json};

use crate::dice::Dice;
use crate::garble::seeds;
use crate::server::{KEY, Server, reply};

fn replies() -> [(&'static str, Value); 3] {
    let text = "{\"action\": \"click\"}";
    let openai = json!({
        "choices": [{ "message": { "content": text, "refusal": "" }, "finish_reason": "stop" }],
        "usage": { "prompt_tokens": 9, "completion_tokens": 2 },
    });
    let gemini = json!({
        "candidates": [{ "content": { "parts": [{ "text": text }] }, "finishReason": "STOP" }],
        "usageMetadata": { "promptTokenCount": 9, "candidatesTokenCount": 2, "thoughtsTokenCount": 1 },
    });
    let anthropic = json!({
        "content": [{ "text": text }], "stop_reason": "end_turn", "usage": { "input_tokens": 9, "output_tokens": 2 },
    });
    [("openai:m", openai), ("gemini:m", gemini), ("anthropic:m", anthropic)]
}

#[tokio::test]
async fn any_reply_gives_json_or_a_short_error_without_the_key() {
    let details = json!([{ "retryDelay": "2s", "violations": [{ "quotaId": "PerMinute" }] }]);
    let failure = json!({ "error": { "code": 429, "message": format!("No {KEY}"), "details": details } });
    let mut answered = 0;
    for seed in seeds(150) {
        let mut dice = Dice(seed);
        let (model, success) = dice.pick(&replies());
        let (status, body) =
            if dice.one_in(2) { (200, &success) } else { (dice.pick(&[200, 400, 404, 429, 500]), &failure) };
        let garbled =
            reply(status, dice.garble(body)).with(&format!("retry-after: {}", dice.one_of("1|-1|NaN|inf|1e19|é")));
        let server = Server::start(model, &[garbled]).await;

        let answer = server.ask().await;

        match answer.json {
            Ok(_) => answered += 1,
            Err(error) => assert!(error.to_string().chars().count() < 600, "seed {seed}: {error}"),
        }
        assert!(answer.usage.calls <= 4 && server.waits_ms().iter().all(|ms| *ms <= 65_000), "seed {seed}");
    }
    assert!(answered > 10, "{answered}");
}
