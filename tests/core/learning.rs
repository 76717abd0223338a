//! When a macro is used, and how values become its parameters.

use serde_json::json;
use surefoot::learn::Macro;

use crate::story::parse;

#[test]
fn a_macro_is_used_only_above_seventy_percent() {
    let task = parse(&json!({ "url": "https://library.test/", "goal": "Renew" }));
    let recall = |successes: u32, failures: u32| {
        let known = json!({
            "version": 1, "site": "https://library.test", "goal": "Renew", "taught_by": "model",
            "steps": [{ "do": { "click": "Renew" } }], "expect": { "text": "Renewed" },
            "successes": successes, "failures": failures, "succeeded_at": 0,
        });
        serde_json::from_value::<Macro>(known).unwrap().recall(&task, None)
    };

    for (successes, failures) in [(1, 0), (3, 1), (71, 29), (u32::MAX, 1)] {
        assert!(recall(successes, failures).is_ok(), "{successes} to {failures}");
    }
    for (successes, failures) in [(0, 0), (1, 1), (2, 1), (u32::MAX, u32::MAX)] {
        assert!(recall(successes, failures).is_err(), "{successes} to {failures}");
    }
    assert!(recall(7, 3).unwrap_err().contains("only 7 of 10 runs"));
}

#[test]
fn values_become_placeholders_only_as_whole_words() {
    let params = json!({ "item": "Blue mug", "color": "Blue", "count": "2", "city": "Zürich", "key": "item" });
    let task = parse(&json!({ "url": "https://library.test/", "goal": "Buy {{item}}", "params": params }));

    for (text, template) in [
        ("Blue mug", "{{item}}"),
        ("Add blue mug, or a Blue cup", "Add {{item}}, or a {{color}} cup"),
        ("Bluebell and SkyBlue", "Bluebell and SkyBlue"),
        ("2", "{{count}}"),
        ("Page 2", "Page 2"),
        ("→ Zürich ←", "→ {{city}} ←"),
        ("{{item}}", "{{item}}"),
        // A whole value in another case must be typed as it was given.
        ("BLUE", "BLUE"),
        ("", ""),
    ] {
        assert_eq!(task.parameterise(text), template);
    }
}
