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

#[test]
fn a_parameter_that_no_step_sets_keeps_the_value_that_it_was_taught_with() {
    let recall = |fixed: serde_json::Value, url: &str, delivery: &str| {
        let known = json!({
            "version": 1, "site": "https://shop.test", "goal": "Order by {{delivery}}", "taught_by": "task", "fixed": fixed,
            "steps": [{ "do": { "click": "Order" } }], "expect": { "text": "Sent by {{delivery}}" },
            "successes": 1, "failures": 0, "succeeded_at": 0,
        });
        let task = parse(&json!({ "url": url, "goal": "Order by {{delivery}}", "params": { "delivery": delivery } }));
        serde_json::from_value::<Macro>(known).unwrap().recall(&task, None).map(drop)
    };
    let (standard, home) = (json!({ "delivery": "Standard" }), "https://shop.test/");

    assert_eq!(recall(standard.clone(), home, "standard"), Ok(()));
    assert!(recall(standard.clone(), home, "Express").unwrap_err().contains("works only for \"Standard\""));
    assert_eq!(recall(standard, "https://shop.test/?by=Next%20day", "Next day"), Ok(()));
    assert!(recall(json!({}), home, "Standard").unwrap_err().contains("taught again"));
}
