//! Task files, templates, keys, GraphQL bodies and images.

use serde_json::{Value, json};
use surefoot::guard::{Channel, Request};
use surefoot::page::Rect;
use surefoot::proof::{Answer, Entered, Grade, Image, Kind, Mark, Payload, Witness, grade, inspect_png};
use surefoot::task::{Color, Key, Task, Text, placeholders, step_file};

use super::garble::cases;
use crate::dice::Dice;
use crate::story::parse;

fn task_with_every_key() -> Value {
    json!({
        "url": "https://shop.test/{{item}}", "goal": "Buy {{item}}", "files": ["{{item}}.pdf"],
        "params": { "item": "Blue mug", "tags": ["a", 2], "gift": true },
        "secrets": { "pin": { "env": "PIN", "field": "PIN", "origins": ["https://pay.test"] } },
        "steps": [
            { "fill": "PIN", "value": "{{pin}}" }, { "fill": "Tags", "value": ["x", "{{tags}}"], "in": "Cart" },
            { "click": "More", "count": 2, "until": "End", "confirm": true }, { "hover": "Menu" },
            { "press": "Control+a" }, { "goto": "/cart?q={{item}}" }, { "drag": "A", "to": "B" },
            { "upload": "CV", "file": "cv.pdf" }, { "read": "Total", "as": "total" },
        ],
        "expect": { "text": "Paid", "url": "/done", "selector": "#{{item}}", "gone": "Cart", "color": "#1a9340" },
        "budget": 5, "patience": 1.5, "origins": ["https://pay.test"], "allow": ["pay"], "consent": "accept",
    })
}

#[test]
fn a_garbled_task_is_refused_briefly_or_survives_being_stored() {
    let (whole, mut accepted, mut refused) = (task_with_every_key(), 0, 0);
    cases(1500, |dice| match Task::parse(&dice.garble(&whole), None) {
        Err(error) => {
            assert!(!error.place.is_empty() && !error.cause.is_empty() && error.to_string().len() < 700, "{error}");
            refused += 1;
        }
        Ok(task) => {
            assert_eq!(serde_json::from_str::<Task>(&json!(task).to_string()).unwrap(), task);
            for step in &task.steps {
                let written = step_file::serialize(step, serde_json::value::Serializer).unwrap();
                assert_eq!(&step_file::deserialize(written).unwrap(), step);
            }
            assert!(task.files().len() >= task.files.len());
            accepted += 1;
        }
    });
    assert!(accepted > 200 && refused > 200, "{accepted} accepted, {refused} refused");
}

fn task_with_item(item: &str) -> Task {
    parse(&json!({ "url": "https://a.test/", "goal": "Buy", "params": { "item": item }, "secrets": { "pin": {} } }))
}

#[test]
fn a_template_keeps_its_text_and_a_value_stays_a_value() {
    cases(2000, |dice| {
        let (item, template) = (dice.text(), dice.text() + &dice.text());
        let task = task_with_item(&item);

        let text = task.render(&template);
        assert_eq!(text.secrets().count(), placeholders(&template).filter(|name| *name == "pin").count());
        if placeholders(&template).next().is_none() {
            assert_eq!(text.to_string(), template);
        }
        let url = url::Url::parse(&task.render_url("https://a.test/?q={{item}}").to_string()).unwrap();
        assert_eq!(url.query_pairs().into_owned().collect::<Vec<_>>(), [("q".into(), item)]);
        assert!(
            task.render_selector("{{item}}").bytes().all(|byte| byte.is_ascii_alphanumeric() || b"\\ ".contains(&byte))
        );
    });
}

#[test]
fn text_that_is_made_a_template_renders_as_it_was() {
    cases(2000, |dice| {
        let item = dice.text();
        let (task, text) = (task_with_item(&item), [dice.text(), item.clone(), dice.text(), item].concat());
        let template = task.parameterise(&text);
        if placeholders(&text).next().is_none() {
            assert!(task.render(&template).to_string().eq_ignore_ascii_case(&text), "{text:?} as {template:?}");
        }
    });
}

#[test]
fn a_key_is_read_the_same_when_it_is_written_out() {
    cases(3000, |dice| {
        let text = dice.one_of("|Ctrl+|shift + |Alt+Meta+|F").to_owned() + &dice.text();
        let Some(key) = Key::parse(&text) else { return };
        let held = [(key.alt, "Alt+"), (key.control, "Control+"), (key.meta, "Meta+"), (key.shift, "Shift+")];
        let written: String = held.iter().filter(|(is_held, _)| *is_held).map(|(_, name)| *name).collect();
        assert_eq!(Key::parse(&(written + &key.name)).as_ref(), Some(&key), "{text:?}");
        assert!(key.name.chars().count() == 1 || key.codes().0 == key.name, "{text:?}");
    });
}

#[test]
fn a_post_is_a_write_unless_it_is_plainly_a_graphql_query() {
    let url = url::Url::parse("https://shop.test/graphql").unwrap();
    let is_write = |body: &str| Request::new("1".into(), Channel::Fetch, "POST", &url, body, true).is_write;
    let query = json!({ "query": "query Cart { cart { id } }", "variables": { "id": 1 } });
    assert!(!is_write(&query.to_string()));
    cases(1500, |dice| {
        let mutation = json!({ "query": format!("{}\nmutation {{ pay }}{}", dice.text(), dice.text()) });
        let neighbour: Value = serde_json::from_str(&dice.garble(&query)).unwrap_or_default();
        assert!(is_write(&mutation.to_string()) && is_write(&json!([neighbour, mutation]).to_string()));
        assert!(is_write(&dice.text()));
        let reply = dice.garble(&json!([{ "data": null, "errors": [{ "message": "No" }] }]));
        assert!(!Answer::of(500, &reply).is_success());
        assert!(reply.contains("errors") || Answer::of(200, &reply).is_success());
    });
    assert!(is_write(&"[".repeat(100_000)));
}

#[test]
fn any_body_can_be_graded_and_a_value_that_is_there_is_confirmed() {
    let url = url::Url::parse("https://shop.test/save").unwrap();
    cases(1500, |dice| {
        let (value, earlier) = (format!("a{}", dice.text()), vec![dice.text()]);
        let items = vec![vec![value.as_str().into()]];
        let entered = Entered { label: dice.text(), name: Some("it".into()), kind: Kind::Typed, items, earlier };
        let grade_in = |kind: &str, body: &str| {
            let payload = Payload::decode(&url, kind, body.as_bytes());
            payload.shown();
            grade(&[&entered], &payload, Text::to_string)[0].grade()
        };
        let body = json!({ "other": dice.json(), "it": value });
        assert_eq!(grade_in("", &body.to_string()), Grade::Confirmed);
        grade_in("", &json!({ "it": dice.text() }).to_string());
        grade_in(
            dice.one_of("multipart/form-data; boundary=a|application/x-www-form-urlencoded|"),
            &dice.garble(&body),
        );
    });
}

fn any_png(dice: &mut Dice) -> (Vec<u8>, (u32, u32)) {
    use png::{BitDepth::*, ColorType::*};
    let (width, height, mut png) = (dice.roll(1..12), dice.roll(1..12), Vec::new());
    let kinds = [
        (Grayscale, One),
        (Grayscale, Sixteen),
        (GrayscaleAlpha, Eight),
        (Indexed, Four),
        (Rgb, Eight),
        (Rgba, Sixteen),
    ];
    let (color, depth) = dice.pick(&kinds);
    let mut encoder = png::Encoder::new(&mut png, width, height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    if color == Indexed {
        encoder.set_palette(vec![90; 3 * dice.roll(1..17) as usize]);
    }
    let row = (width as usize * color.samples() * depth as usize).div_ceil(8);
    let data: Vec<u8> = (0..row * height as usize).map(|_| dice.roll(0..256) as u8).collect();
    encoder.write_header().unwrap().write_image_data(&data).unwrap();
    (png, (width, height))
}

#[test]
fn any_image_and_any_claim_give_shares_or_an_error() {
    cases(1000, |dice| {
        let sizes = [0.0, 0.5, 3.0, 9.0, -4.0, 1e30, -1e30, f32::INFINITY, f32::NAN];
        let rect =
            |dice: &mut Dice| Rect::new(dice.pick(&sizes), dice.pick(&sizes), dice.pick(&sizes), dice.pick(&sizes));
        let mark =
            |dice: &mut Dice| Mark { rect: rect(dice), is_word: dice.one_in(2), ink: dice.one_in(2).then_some([9; 3]) };
        let color = dice.pick(&[None, Some(Color::Green), Some(Color::Exact([90; 3]))]);
        let witness = Witness { viewport: rect(dice), marks: vec![mark(dice), mark(dice)], color };
        let (png, size) = any_png(dice);

        let visual = inspect_png(&png, &witness).unwrap();

        assert_eq!((visual.width, visual.height), size);
        assert!(visual.ink.into_iter().chain(visual.color).all(|share| (0.0..=1.0).contains(&share)));
        assert!(visual.ink.is_some() || visual.mismatch.is_some());
        if let Ok(image) = Image::decode(&dice.damage(&png)) {
            assert_eq!(
                image.encode(),
                Image::decode(&png).unwrap().encode(),
                "damage that goes unnoticed changes nothing"
            );
        }
    });
}
