//! Pages that no author would write: any tag in any other, ids that refer to each other, and boxes of any size.

use surefoot::page::{Choice, Motion, Node, NodeId, Overflow, Position, Rect, Snapshot, Style, Tone};

use crate::dice::Dice;

pub const ORIGIN: &str = "https://shop.test";
pub const SELECTOR: &str = ".it";
const NAMES: &str = "Name|Pay $5|Close|×|Accept all|Reject all|We use cookies|Loading|Saved|Next|‹|+|-|1|12|Year|Month|Day|\
    August 2031|dd/mm/yyyy|mmm d, yy|31.12.2030|Red|No results|12:30:05";
const TAGS: &str = "div|div|div|span|span|p|a|button|button|input|input|input|label|label|select|textarea|form|fieldset|legend|\
    table|tr|td|th|ul|li|dl|dt|dd|h1|dialog|details|summary|img|svg|canvas|iframe|x-box|#document";
const ROLES: &str = "button|checkbox|switch|radio|radiogroup|group|combobox|listbox|option|slider|spinbutton|textbox|dialog|\
    alert|status|progressbar|grid|row|gridcell|columnheader|menu|menuitem|tab|presentation";
const TYPES: &str = "text|text|checkbox|radio|date|range|number|password|file|submit|tel";
const REFERENCES: &str = "id|id|id|for|form|list|aria-labelledby|aria-controls|aria-owns|aria-describedby";
const FLAGS: &str = "aria-checked|aria-selected|aria-pressed|aria-expanded|aria-haspopup|aria-hidden|aria-busy|aria-modal|\
    aria-invalid|aria-multiselectable|readonly|multiple|open|onclick|inert";
const NUMBERS: &str =
    "aria-valuenow|aria-valuemin|aria-valuemax|min|max|maxlength|size|tabindex|colspan|rowspan|aria-colindex";
const WORDS: &str = "aria-label|aria-label|title|alt|placeholder|class|name|href|value|style|data-state|autocomplete";

pub fn name(dice: &mut Dice) -> String {
    if dice.one_in(4) { dice.text() } else { dice.one_of(NAMES).into() }
}

fn attribute(dice: &mut Dice) -> (String, String) {
    let (key, value) = match dice.roll(0..7) {
        0 | 1 => ("role", dice.one_of(ROLES).into()),
        2 => (dice.one_of(REFERENCES), dice.one_of("a|b|c|a b|").into()),
        3 => (dice.one_of(FLAGS), dice.one_of("true|true|false|").into()),
        4 => (dice.one_of(NUMBERS), dice.one_of("0|1|1|5|100|-1|NaN|inf|1e300|18446744073709551615").into()),
        _ => (dice.one_of(WORDS), name(dice)),
    };
    (key.into(), value)
}

fn rect(dice: &mut Dice) -> Rect {
    let mut size =
        |usual: &[f32]| if dice.one_in(25) { dice.pick(&[0.0, 0.5, -50.0, 3.3e7, -3.3e7]) } else { dice.pick(usual) };
    Rect::new(
        size(&[0.0, 20.0, 130.0]),
        size(&[0.0, 24.0, 48.0, 700.0]),
        size(&[20.0, 100.0, 800.0]),
        size(&[20.0, 20.0, 600.0]),
    )
}

fn element(dice: &mut Dice) -> Node {
    let tag = dice.one_of(TAGS);
    let mut attributes: Vec<_> = (0..dice.roll(0..4)).map(|_| attribute(dice)).collect();
    attributes.extend((tag == "input").then(|| ("type".into(), dice.one_of(TYPES).into())));
    let choice = |dice: &mut Dice| Choice { label: name(dice), selected: dice.one_in(3), ..Choice::default() };
    let style = Style {
        inline: dice.one_in(3),
        hidden: dice.one_in(20),
        transparent: dice.one_in(30),
        position: if dice.one_in(5) {
            dice.pick(&[Position::Fixed, Position::Absolute, Position::Sticky])
        } else {
            Position::Static
        },
        overflow: if dice.one_in(8) { dice.pick(&[Overflow::Clips, Overflow::Scrolls]) } else { Overflow::Visible },
        content: dice.one_in(10).then(|| rect(dice)),
        pointer_cursor: dice.one_in(5),
        boxed: dice.one_in(3),
        generated: (if dice.one_in(10) { name(dice) } else { String::new() }, String::new()),
        motion: if dice.one_in(60) { dice.pick(&[Motion::Passing, Motion::Endless]) } else { Motion::Still },
        ink: if dice.one_in(10) { dice.pick(&[Tone::Red, Tone::Green]) } else { Tone::default() },
        fill: dice.one_in(4).then_some([200, 40, 40]),
        paper: if dice.one_in(20) { dice.pick(&[Tone::Red, Tone::Green]) } else { Tone::default() },
    };
    Node {
        tag: tag.into(),
        attributes,
        style,
        value: matches!(tag, "input" | "textarea" | "select").then(|| name(dice)),
        checked: (tag == "input" && dice.one_in(2)).then(|| dice.one_in(2)),
        choices: (0..if tag == "select" { dice.roll(0..4) } else { 0 }).map(|_| choice(dice)).collect(),
        disabled: dice.one_in(20),
        focused: dice.one_in(10),
        editable: dice.one_in(25),
        modal: tag == "dialog" && dice.one_in(2),
        selectors: dice.one_in(15).then(|| SELECTOR.into()).into_iter().collect(),
        window: (tag == "iframe").then(|| (rect(dice), None)),
        ..Node::default()
    }
}

fn text(text: String) -> Node {
    Node { tag: "#text".into(), text, style: Style { inline: true, ..Style::default() }, ..Node::default() }
}

/// In the order of the tree, without the document.
pub fn nodes(dice: &mut Dice) -> Vec<Node> {
    let (mut nodes, mut deepest) = (Vec::new(), 1);
    for _ in 0..dice.roll(0..40) {
        let depth = deepest - dice.pick(&[0, 0, 0, 1, 1, 3]).min(deepest - 1);
        let added = match dice.roll(0..120) {
            // A calendar's days.
            0 => (1..=30).map(|day| text(day.to_string())).collect(),
            1..45 => vec![text(name(dice))],
            _ => vec![element(dice)],
        };
        deepest = depth + u16::from(!added[0].is_text());
        for node in added {
            nodes.push(Node { id: NodeId { frame: 0, key: dice.roll(1..u32::MAX) }, depth, rect: rect(dice), ..node });
        }
    }
    nodes
}

/// What a page does between two looks: a few nodes change, and a part may come or go.
pub fn stir(dice: &mut Dice, page: &mut Vec<Node>) {
    for node in page.iter_mut() {
        match dice.roll(0..24) {
            0 if node.is_text() => node.text = name(dice),
            1 | 2 if node.value.is_some() => node.value = Some(name(dice)),
            3 if !node.is_text() => node.attributes.insert(0, attribute(dice)),
            4 => node.checked = node.checked.map(|checked| !checked),
            _ => {}
        }
    }
    match dice.roll(0..8) {
        0 => page.truncate(page.len() * 3 / 4),
        1 if page.len() < 60 => page.extend(nodes(dice)),
        _ => {}
    }
}

pub fn snapshot(nodes: &[Node]) -> Snapshot {
    let document = Node { tag: "#document".into(), rect: Rect::new(0.0, 0.0, 800.0, 600.0), ..Node::default() };
    let nodes = [document].into_iter().chain(nodes.iter().cloned()).map(Into::into).collect();
    Snapshot { url: format!("{ORIGIN}/"), origin: ORIGIN.into(), nodes, ..Snapshot::default() }
}
