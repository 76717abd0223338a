//! Whether a request carries the values that were filled in.

use serde_json::{Value, json};
use surefoot::proof::Grade::{self, Confirmed, Contradicted, Opaque};
use surefoot::proof::{Entered, Kind, Payload, grade};
use surefoot::task::Text;
use url::Url;

const FORM: &str = "application/x-www-form-urlencoded; charset=UTF-8";

fn payload(address: &str, content_type: &str, body: &str) -> Payload {
    Payload::decode(&Url::parse("https://shop.test/").unwrap().join(address).unwrap(), content_type, body.as_bytes())
}

/// A text box labelled "Field". An empty `name` or `earlier` is none.
fn typed(name: &str, value: &str, earlier: &str) -> Entered {
    let some = |text: &str| Some(text.to_string()).filter(|text| !text.is_empty());
    let (items, earlier) = (vec![vec![value.into()]], some(earlier).into_iter().collect());
    Entered { label: "Field".into(), name: some(name), kind: Kind::Typed, items, earlier }
}

fn grades(values: &[&Entered], payload: &Payload) -> Vec<Grade> {
    grade(values, payload, Text::to_string).iter().map(|finding| finding.grade()).collect()
}

fn of_json(value: &Entered, body: Value) -> Grade {
    grades(&[value], &payload("", "application/json", &body.to_string()))[0]
}

/// The grade of `value` when its own name carries `sent`.
fn under_its_name(value: &str, sent: Value) -> Grade {
    of_json(&typed("it", value, ""), json!({ "it": sent }))
}

#[test]
fn a_value_is_found_in_any_kind_of_body() {
    let multipart = "--b\r\nContent-Disposition: form-data; name=\"t\"\r\n\r\nGrüße & Co\r\n--b--\r\n";
    for sent in [
        payload("?t=Gr%C3%BC%C3%9Fe+%26+Co", "", ""),
        payload("", FORM, "a=1&t=Gr%C3%BC%C3%9Fe+%26+Co"),
        payload("", "multipart/form-data; boundary=b", multipart),
        payload("", "text/plain", r#"[{"record": {"t": "Grüße & Co"}}]"#),
        payload("", FORM, "data=%7B%22t%22%3A%22Gr%5Cu00fc%5Cu00dfe+%26+Co%22%7D"),
        payload("", "application/json", r#"{"html": "<p>Grüße &amp; Co</p>"}"#),
    ] {
        assert_eq!(grades(&[&typed("", "Grüße & Co", "")], &sent), [Confirmed], "{sent:?}");
    }
}

#[test]
fn the_same_number_or_date_is_the_same_value() {
    for (value, sent) in [
        ("18.50", json!(18.5)),
        ("1200.5", json!("1.200,50")),
        ("2025550143", json!("(202) 555-0143")),
        ("2027-04-13", json!("13/04/2027")),
        ("2027-04-03", json!("3 April 2027")),
        ("2027-04-03", json!("2027-04-03T00:00:00.000Z")),
        ("2027-04-03", json!(1_806_710_400_000_u64)),
        ("Ada Lind", json!(" ADA LIND")),
        ("secret", json!("c2VjcmV0")),
    ] {
        assert_eq!(under_its_name(value, sent.clone()), Confirmed, "{value} as {sent}");
    }
}

#[test]
fn what_a_usual_rewriting_explains_is_never_stopped() {
    for (value, sent) in [
        ("12.50", json!(1250)),
        ("15", json!(0.15)),
        ("02079460000", json!("+442079460000")),
        ("2027-04-03", json!("2027-04-02T22:00:00Z")),
        ("2027-04-03", json!("04/03/2027")),
        ("Harbour Books", json!(17)),
        ("tern", json!("5e884898da28047151d0e56f8dc62927")),
        ("Grüße", json!("gruesse")),
        ("Grüße", json!("Gr\u{fffd}\u{fffd}e")),
        ("14:30", json!("12:30:00")),
        ("example.com", json!("https://example.com/")),
    ] {
        assert_ne!(under_its_name(value, sent.clone()), Contradicted, "{value} as {sent}");
    }
}

#[test]
fn a_fields_own_name_may_not_carry_another_value() {
    for (value, sent) in [
        ("Herons", json!("Otters")),
        ("Herons", json!("Hero")),
        ("Herons", json!("")),
        ("Herons", json!(null)),
        ("60", json!(30)),
        ("2027-04-03", json!("2027-04-04")),
        ("a:\n  b: 1\nc: 2", json!("a:\n  b: 1\n  c: 2")),
    ] {
        assert_eq!(under_its_name(value, sent.clone()), Contradicted, "{value} as {sent}");
    }
    assert_eq!(of_json(&typed("count", "5", ""), json!({ "count": 2, "page": 5 })), Contradicted);
    assert_eq!(of_json(&typed("team[name]", "Herons", ""), json!({ "team": { "name": "Otters" } })), Contradicted);
}

#[test]
fn a_nameless_field_is_contradicted_by_its_earlier_value_or_a_swapped_date() {
    let renamed = typed("", "Herons", "Otters");
    assert_eq!(of_json(&renamed, json!({ "n": "Otters" })), Contradicted);
    assert_eq!(of_json(&renamed, json!({ "n": "Herons", "was": "Otters" })), Confirmed);
    assert_eq!(of_json(&typed("", "Ferry", "Ferry times"), json!({ "n": "Ferry times" })), Contradicted);
    assert_eq!(of_json(&typed("", "2027-04-03", ""), json!({ "d": "2027-03-04" })), Contradicted);
    assert_eq!(of_json(&typed("", "Herons", ""), json!({ "field": "" })), Contradicted);
}

#[test]
fn absence_alone_is_opaque() {
    for body in [json!({}), json!({ "other": "Otters" }), json!({ "seconds": 300, "page": 1 })] {
        assert_eq!(of_json(&typed("minutes", "5", "1"), body.clone()), Opaque, "{body}");
    }
    assert_eq!(grades(&[&typed("name", "Ada", "")], &payload("", "application/octet-stream", "\u{1}\u{2}")), [Opaque]);
}

#[test]
fn one_fields_value_neither_confirms_nor_contradicts_another() {
    let (password, again) = (typed("password", "plum-tart", ""), typed("again", "plum-tart", ""));
    assert_eq!(
        grades(&[&password, &again], &payload("", FORM, "password=older&again=plum-tart")),
        [Contradicted, Confirmed]
    );

    let (team, tag) = (typed("name", "Herons", ""), typed("name", "Juniors", ""));
    assert_eq!(grades(&[&team, &tag], &payload("", FORM, "name=Juniors")), [Opaque, Confirmed]);
}

#[test]
fn an_option_counts_by_its_own_value_and_may_be_sent_as_any_id() {
    let kind = Kind::Picked { others: vec!["1".into(), "10".into()] };
    let status = Entered { kind, items: vec![vec!["In print".into(), "100".into()]], ..typed("status", "", "Draft") };

    for (sent, expected) in
        [("100", Confirmed), ("In print", Confirmed), ("10", Contradicted), ("Draft", Contradicted), ("p", Opaque)]
    {
        assert_eq!(of_json(&status, json!({ "status": sent })), expected, "{sent}");
    }
}

#[test]
fn a_tick_box_is_read_under_its_name_or_its_label() {
    let tick = |name, token, is_on| Entered { kind: Kind::Flag(is_on), ..typed(name, token, "") };

    for (value, body, expected) in [
        (tick("news", "1", true), "news=0&news=1", Confirmed),
        (tick("news", "1", true), "news=0", Contradicted),
        (tick("news", "1", false), "news=0&news=1", Contradicted),
        (tick("news", "on", false), "other=on", Opaque),
        (tick("ids[]", "5", false), "ids[]=0&ids[]=1", Confirmed),
        (tick("ids[]", "5", true), "ids[]=4&ids[]=5", Confirmed),
        (tick("", "on", true), "field=false", Contradicted),
    ] {
        assert_eq!(grades(&[&value], &payload("", FORM, body)), [expected], "{body}");
    }
}

#[test]
fn a_password_that_is_blanked_may_have_been_encrypted() {
    let password = Entered { kind: Kind::Password, ..typed("password", "plum-tart", "") };

    assert_eq!(of_json(&password, json!({ "password": "", "sealed": "q83vEjRWeJA9q83vEjRW" })), Opaque);
    assert_eq!(of_json(&password, json!({ "password": "older-one" })), Contradicted);
}

#[test]
fn two_copies_of_a_write_differ_only_in_their_stamps() {
    let digest = |body: Value| payload("", "", &body.to_string()).digest();
    let copy = |at: u64, key: &str| digest(json!({ "item": 7, "at": at, "key": key }));

    assert_eq!(copy(1_806_710_400_000, "0f8fad5b-d9cb-469f"), copy(1_806_710_401_300, "7c9e6679-7425-40de"));
    assert_ne!(digest(json!({ "item": 7 })), digest(json!({ "item": 8 })));
}

#[test]
fn a_dry_run_shows_no_password_or_token() {
    let shown =
        payload("?page=2", FORM, "tag=a&tag=b&user%5Bpassword%5D=plum&csrf_token=abc&d=%7B%22pin%22%3A1%7D").shown();

    assert_eq!(
        json!(shown),
        json!({ "page": "2", "tag": "a, b", "user[password]": "••••", "csrf_token": "••••", "d": "••••" })
    );
}
