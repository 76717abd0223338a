//! Finding a target by what a person reads.

use surefoot::fixture::Element;
use surefoot::page::{Observation, Query, Wanted};

fn page(children: impl IntoIterator<Item = Element>) -> Observation {
    Observation::new(Element::new("body").children(children).into_snapshot("https://shop.test/", 40), vec![])
}

/// Its `id` is how a test tells which was found.
fn button(id: &str, name: &str) -> Element {
    Element::new("button").attribute("id", id).text(name)
}

fn buttons(names: &[&str]) -> Observation {
    page(names.iter().map(|name| button(name, name)))
}

fn row(name: &str, last: Element) -> Element {
    Element::new("li").children([Element::new("h3").text(name), last])
}

fn found(page: &Observation, name: &str, wanted: Wanted, within: Option<&str>) -> Vec<String> {
    let nodes = page.find(&Query::Name(name.into()), wanted, within).map(|found| found.nodes).unwrap_or_default();
    nodes.iter().map(|node| node.attribute("id").unwrap_or("?").into()).collect()
}

fn to_click(page: &Observation, name: &str) -> Vec<String> {
    found(page, name, Wanted::Pointable, None)
}

#[test]
fn a_whole_match_beats_a_partial_one() {
    assert_eq!(to_click(&buttons(&["Save draft", "Save", "Save as"]), "Save"), ["Save"]);
}

#[test]
fn a_partial_match_says_that_it_is_one() {
    let page = buttons(&["Save draft"]);

    assert!(page.find(&Query::Name("Save".into()), Wanted::Pointable, None).unwrap().is_partial);
}

#[test]
fn a_control_beats_plain_text() {
    let page = page([Element::new("h1").text("Sign in"), button("button", "Sign in")]);

    assert_eq!(to_click(&page, "Sign in"), ["button"]);
}

#[test]
fn case_spacing_a_colon_and_a_star_do_not_matter() {
    let label = Element::new("label").attribute("for", "email").text("Your  EMAIL *:");
    let page = page([label, Element::new("input").attribute("id", "email")]);

    assert_eq!(found(&page, "your email", Wanted::Field, None), ["email"]);
}

#[test]
fn a_risky_control_matches_in_part_only_beside_an_amount_or_a_count() {
    for (name, shown, matches) in [
        ("Pay", "Pay $64.00", true),
        ("Delete", "Delete 3 items", true),
        ("Delete", "Delete account", false),
        ("Save", "Save and publish", false),
        ("Continue", "Continue for $9 a month", false),
        ("Save", "Don't save", false),
    ] {
        assert_eq!(!to_click(&buttons(&[shown]), name).is_empty(), matches, "{name} in {shown}");
    }
}

#[test]
fn what_nobody_could_see_is_no_match() {
    let mut ghost = button("ghost", "Save");
    ghost.node.style.transparent = true;

    assert_eq!(to_click(&page([ghost, button("real", "Save")]), "Save"), ["real"]);
}

#[test]
fn a_tie_is_reported_and_not_broken() {
    assert_eq!(to_click(&page([button("one", "Edit"), button("two", "Edit")]), "Edit"), ["one", "two"]);
}

#[test]
fn a_disabled_twin_and_a_second_link_to_the_same_place_are_no_tie() {
    let mut disabled = button("disabled", "Edit");
    disabled.node.disabled = true;
    assert_eq!(to_click(&page([disabled, button("enabled", "Edit")]), "Edit"), ["enabled"]);

    let link = |id| Element::new("a").attribute("id", id).attribute("href", "/help").text("Help");
    assert_eq!(to_click(&page([link("header"), link("footer")]), "Help"), ["header"]);
}

fn shelf(blue_mug: Element) -> Observation {
    let rows = [
        row("Blue mug, large", button("large", "Add to cart")),
        row("Blue mug", blue_mug),
        row("Red mug", button("red", "Add to cart")),
    ];
    page([Element::new("ul").children(rows)])
}

#[test]
fn in_picks_the_row_that_shows_the_text() {
    let page = shelf(button("blue", "Add to cart"));
    let add = |row| found(&page, "Add to cart", Wanted::Pointable, Some(row));

    assert_eq!(add("Red mug"), ["red"]);
    assert_eq!(add("Blue mug"), ["blue"]);
    assert_eq!(add("mug"), ["large", "blue", "red"]);
    assert!(add("Teapot").is_empty());
}

#[test]
fn a_sold_out_row_does_not_borrow_its_neighbours_button() {
    let page = shelf(Element::new("p").text("Sold out"));

    assert!(found(&page, "Add to cart", Wanted::Pointable, Some("Blue mug")).is_empty());
}

#[test]
fn in_a_flat_document_a_section_runs_from_heading_to_heading() {
    let heading = |text| Element::new("h2").text(text);
    let page = page([heading("Billing"), button("billing", "Edit"), heading("Delivery"), button("delivery", "Edit")]);

    assert_eq!(found(&page, "Edit", Wanted::Pointable, Some("Billing")), ["billing"]);
    assert_eq!(found(&page, "Edit", Wanted::Pointable, Some("Delivery")), ["delivery"]);
}

#[test]
fn a_click_means_the_button_where_a_field_has_the_same_name() {
    let field = Element::new("input").attribute("id", "field").attribute("aria-label", "Search posts");
    let submit =
        Element::new("input").attribute("id", "button").attribute("type", "submit").attribute("value", "Search posts");
    let page = page([field, submit]);

    assert_eq!(to_click(&page, "Search posts"), ["button"]);
    assert_eq!(found(&page, "Search posts", Wanted::Field, None), ["field"]);
}
