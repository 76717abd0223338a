//! Finding a target by what a person reads, in one ranking: what the verb can work on, what lies with the step's `in`,
//! and then how well a name fits. [`Match`] lists the kinds of name. What is left tied is for the run's context to part.

use std::cmp::Reverse;

use super::twins::link_for_all;
use super::{place, scope};
use crate::page::{Field, Fit, NodeId, NodeRef, Observation, Role, Words, fit, label_key};

#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Name(String),
    Selector(String),
    Node(NodeId),
}

/// What the step will do with its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wanted {
    Pointable,
    /// A field for a flag, or one for any other value.
    Toggle,
    Field,
    File,
}

/// How good a match is. Later variants are better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    PartOfText,
    PartOfName,
    /// A field's name by where it stands, or by what it shows.
    Place,
    Text,
    /// The name and an amount or a count: "Pay $64.00" for "Pay".
    NameAndAmount,
    Nickname,
    Name,
}

/// The best matches, which are equally good.
#[derive(Debug)]
pub struct Found<'a> {
    pub quality: Match,
    pub nodes: Vec<NodeRef<'a>>,
    /// The name or the step's `in` fitted only in part, so a better match may yet appear.
    pub is_partial: bool,
    /// The step's `in` fitted only in part.
    pub is_in_part: bool,
}

impl Observation {
    /// Every match in these parts of the page, in page order.
    pub(in crate::page) fn matches<'a>(
        &'a self,
        query: &Query,
        wanted: Wanted,
        parts: &[NodeRef<'a>],
    ) -> Vec<(Match, NodeRef<'a>)> {
        let own = parts.iter().flat_map(|part| part.subtree()).filter(|node| !node.is_text() && !node.is_foreign());
        let is_usable =
            |node: &NodeRef| node.surface().is_some() || (wanted == Wanted::File && node.is_input(&["file"]));
        let exact = |node| (Match::Name, node);
        let mut found: Vec<_> = match query {
            Query::Node(id) => {
                self.get(*id).filter(|node| !node.is_foreign()).filter(is_usable).map(exact).into_iter().collect()
            }
            Query::Selector(css) => {
                own.filter(|node| node.selectors.contains(css)).filter(is_usable).map(exact).collect()
            }
            Query::Name(name) => {
                let key = label_key(name);
                let named =
                    own.filter(|node| !is_plainly_other(*node, &key) && can_be(*node, wanted)).filter(is_usable);
                let named = named.filter_map(|node| Some((rate_control(node, &key, wanted)?, node)));
                named.chain(self.rate_texts(&key, wanted, parts)).collect()
            }
        };
        keep_best_names(&mut found);
        found
    }

    pub fn find(&self, query: &Query, wanted: Wanted, within: Option<&str>) -> Option<Found<'_>> {
        let anchors = within.map(|text| scope::anchors(self, text)).unwrap_or_default();
        // A field's label may stand outside its record, as a column's heading does.
        let records = within.filter(|_| wanted == Wanted::Pointable).and_then(|_| scope::records_of(&anchors));
        let mut found = self.matches(query, wanted, &records.unwrap_or(vec![self.root()]));
        // Such names take a search of the page, which a better match makes needless.
        if let (Query::Name(name), Wanted::Field | Wanted::Toggle) = (query, wanted)
            && (within.is_some() || found.iter().all(|(quality, _)| *quality < Match::Place))
        {
            let fields = place::fields_called(self, &label_key(name), wanted == Wanted::Toggle);
            found.extend(fields.into_iter().map(|field| (Match::Place, field)));
            keep_best_names(&mut found);
        }
        let mut scope_fit = Fit::Whole;
        if let Some(text) = within {
            // A whole match anywhere in the record beats a lesser one nearer to the text.
            let narrow = |least: Match| {
                let good: Vec<_> = found.iter().copied().filter(|(quality, _)| *quality >= least).collect();
                let nodes: Vec<_> = good.iter().map(|(_, node)| *node).collect();
                let (fit, indices) = scope::narrow(&anchors, &nodes)?;
                Some((fit, indices.into_iter().map(|index| good[index]).collect::<Vec<_>>()))
            };
            let in_column =
                || Some((Fit::Whole, self.field_in_column(query, text).filter(|_| wanted != Wanted::Pointable)?));
            let whole = narrow(Match::Text).or_else(|| narrow(Match::Place));
            (scope_fit, found) = whole.or_else(in_column).or_else(|| narrow(Match::PartOfText))?;
        }
        // A label or a column may lead into a frame that is being read only to close it.
        found.retain(|(_, node)| !node.is_foreign());
        // A click wants what can be pressed, more than a box of the same name. The button that opens a box's list is that box.
        let is_pressable = |(quality, node): &(Match, NodeRef)| {
            let is_opener = node.has_popup() || node.has("aria-expanded");
            *quality >= Match::NameAndAmount && matches!(node.role(), Role::Button | Role::Link) && !is_opener
        };
        if wanted == Wanted::Pointable && matches!(query, Query::Name(_)) && found.iter().any(is_pressable) {
            let links: Vec<_> = found.iter().copied().filter(is_pressable).collect();
            let is_linked = |label: NodeRef| links.iter().any(|(_, link)| label.contains(*link));
            found.retain(|(_, node)| !node.is_text_entry() && !node.labels().any(is_linked));
        }
        let quality = found.iter().map(|(quality, _)| *quality).max()?;
        let best = found.into_iter().filter(|(other, _)| *other == quality).map(|(_, node)| node);
        let is_partial = scope_fit == Fit::Partial || quality < Match::Place || quality == Match::NameAndAmount;
        Some(Found { quality, nodes: distinct(best.collect()), is_partial, is_in_part: scope_fit == Fit::Partial })
    }

    fn field_in_column(&self, heading: &Query, row: &str) -> Option<Vec<(Match, NodeRef<'_>)>> {
        let fields_in = |cell: NodeRef<'_>| {
            // Its editor may have opened in a pop-up beside it.
            let is_editor = |entry: &NodeRef| {
                let popup = entry.layer().filter(|popup| Some(*popup) != cell.layer() && entry.is_text_entry());
                let is_linked =
                    |popup| cell.subtree().any(|it| it.references("aria-describedby").any(|it| it == popup));
                popup.is_some_and(|popup| {
                    popup.bounds().distance(cell.bounds()) < 24.0
                        && (is_linked(popup) || entry.held_text() == cell.text())
                })
            };
            let own = cell.subtree().filter(|node| node.is_usable_field());
            let fields: Vec<usize> = own.chain(self.focus().filter(is_editor)).map(|field| field.index).collect();
            // A cell with no field in it may turn into one when it is pressed.
            if fields.is_empty() && !cell.subtree().any(NodeRef::is_control) { vec![cell.index] } else { fields }
        };
        let fields = self.cells(heading, row).into_iter().flat_map(fields_in);
        Some(fields.map(|index| (Match::Place, self.at(index))).collect()).filter(|found: &Vec<_>| !found.is_empty())
    }

    /// Matches in plain text: the text itself to point at, or the field that it labels.
    fn rate_texts<'a>(&'a self, key: &str, wanted: Wanted, parts: &[NodeRef]) -> Vec<(Match, NodeRef<'a>)> {
        const LONGEST_LABEL: usize = 120;
        let rate = |(first, last): (NodeRef<'a>, NodeRef<'a>)| {
            let shown = first.common_ancestor(last);
            let (phrase, is_pointed_at) = (shown.phrase(), matches!(wanted, Wanted::Pointable | Wanted::File));
            let quality =
                match fit(phrase.text(), key).max(fit(shown.text(), key).filter(|_| wanted != Wanted::Pointable))? {
                    Fit::Whole if is_pointed_at || !is_in_running_text(first, last) => Match::Text,
                    _ if phrase.text().len() <= LONGEST_LABEL => Match::PartOfText,
                    _ => return None,
                };
            // A sentence may run through its controls: it begins with a tick box's label, and ends before a field.
            let field_after = shown.subtree().find(|node| node.index > last.index && node.is_usable_field());
            let label = first.ancestors().take_while(|up| *up != shown).find(|up| up.labelled_control().is_some());
            let node = match wanted {
                Wanted::Pointable if first != last && label.is_some() => label?,
                Wanted::Field if first != last && field_after.is_some() => Field::labelled_by(last, false)?,
                Wanted::Pointable | Wanted::File => {
                    // Part of a button's text stands for the button, with all that its name says.
                    let button = shown.control().filter(|control| control.text().len() <= LONGEST_LABEL / 2);
                    let whole = label_key(button.unwrap_or(phrase).text());
                    let is_value = shown.lineage().any(|node| node.editable);
                    (!is_value && (whole == key || may_match_in_part(button.unwrap_or(phrase), &whole, key)))
                        .then_some(phrase)?
                }
                Wanted::Toggle | Wanted::Field => Field::labelled_by(shown, wanted == Wanted::Toggle)?,
            };
            Some((quality, node))
        };
        let mut places: Vec<_> =
            self.occurrences(key).map(|(first, last)| (self.at(first.index), self.at(last.index))).collect();
        places.dedup();
        places.retain(|(first, _)| parts.iter().any(|part| part.contains(*first)));
        places.into_iter().filter_map(rate).collect()
    }
}

/// Leaves each node once, in page order.
fn keep_best_names(found: &mut Vec<(Match, NodeRef)>) {
    found.sort_by_key(|(quality, node)| (node.index, Reverse(*quality)));
    found.dedup_by_key(|(_, node)| node.index);
}

/// With words on both sides of it, as a word of an instruction has and a label has not.
pub(super) fn is_in_running_text(first: NodeRef, last: NodeRef) -> bool {
    let Some(block) = first.lineage().find(|up| !up.style.inline) else { return false };
    let parts = block.subtree().filter(|node| node.is_usable_field() || (node.is_text() && !node.text().is_empty()));
    let is_words = |node: Option<NodeRef>| {
        node.is_some_and(|node| {
            node.is_text()
                && node.text().contains(char::is_alphabetic)
                && node.ancestors().find(|up| !up.style.inline) == Some(block)
        })
    };
    is_words(parts.clone().rfind(|node| node.index < first.index))
        && is_words(parts.clone().find(|node| node.index > last.index))
}

/// A quick way to pass over most links and buttons: those whose text is all that could name them.
fn is_plainly_other(node: NodeRef, key: &str) -> bool {
    let is_naming =
        |name: &str| name.contains("label") || name.contains("placeholder") || matches!(name, "title" | "data-tooltip");
    matches!(node.role(), Role::Link | Role::Button)
        && node.size() == 2
        && node.folded().bytes().filter(u8::is_ascii_alphanumeric).nth(1).is_some()
        && !node.folded().contains(key)
        && !node.attributes.iter().any(|(name, _)| is_naming(name))
        && node.style.generated == Default::default()
        && node.labels().next().is_none()
        && node.page.at(node.index + 1).is_text()
}

fn can_be(node: NodeRef, wanted: Wanted) -> bool {
    let is_labelled = || node.has("aria-label") || node.has("aria-labelledby") || node.labels().next().is_some();
    let role = node.role();
    match wanted {
        Wanted::Pointable => {
            let is_icon = || node.text().is_empty() && node.invites_click();
            let is_picture =
                || (node.has("title") || node.has("alt") || node.has("aria-label")) && node.text().chars().count() <= 2;
            (role.is_control() && role != Role::Listbox) || is_icon() || is_picture()
        }
        Wanted::File => role == Role::Button,
        Wanted::Toggle => role.is_toggle() || node.has("aria-pressed"),
        Wanted::Field => match role {
            // An open list often has the name of its select.
            Role::Listbox => node.tag == "select" || node.layer().is_none_or(|layer| layer.role() == Role::Dialog),
            Role::Group | Role::RadioGroup | Role::Toolbar => true,
            Role::Button => node.has_popup() || node.captions().next().is_some(),
            Role::Generic | Role::Table => is_labelled() && node.size() < 400,
            _ => role.is_field(),
        },
    }
}

fn rate_control(node: NodeRef, key: &str, wanted: Wanted) -> Option<Match> {
    let names: Vec<String> = node.names().iter().map(|name| label_key(name)).collect();
    let is_pointed_at = matches!(wanted, Wanted::Pointable | Wanted::File);
    let is_field_like = node.is_control() || Field::of(node).is_some();
    if !is_pointed_at && !is_field_like {
        return None;
    }
    if names.iter().any(|name| name == key) {
        // A file input's own label beats a button, which may open a chooser; a picture is no better than text.
        let is_second =
            (wanted == Wanted::File && !node.is_input(&["file"])) || (is_pointed_at && !node.invites_click());
        return Some(if is_second { Match::Text } else { Match::Name });
    }
    let nicknames = node.nicknames();
    if nicknames.iter().any(|name| label_key(name) == key) {
        return Some(if node.is_control() { Match::Nickname } else { Match::Text });
    }
    let placeholder = node.attribute("placeholder").map(label_key);
    let mut partial = names.iter().chain(&placeholder).filter(|name| fit(name, key).is_some());
    if is_pointed_at && partial.clone().any(|name| is_amount(&name.replacen(key, "", 1))) {
        return Some(Match::NameAndAmount);
    }
    partial.any(|name| !is_pointed_at || may_match_in_part(node, name, key)).then_some(Match::PartOfName)
}

fn may_match_in_part(node: NodeRef, name: &str, key: &str) -> bool {
    let rest = name.replacen(key, " ", 1);
    let is_risky =
        Words::are_risky(name) || node.is("data-dangerous", "true") || (node.role() == Role::Button && has_price(name));
    is_amount(&rest) || !(is_risky || Words::Negation.occur_in(&rest))
}

fn is_amount(rest: &str) -> bool {
    let mut words = rest.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty());
    rest.chars().any(|letter| letter.is_ascii_digit()) && words.all(|word| Words::CountUnit.include(word))
}

pub fn has_price(text: &str) -> bool {
    text.contains(['$', '€', '£', '¥', '₹']) && text.chars().any(|letter| letter.is_ascii_digit())
}

/// Drops the matches that are one thing twice: a wrapper and its control, or two links to one address.
fn distinct(mut nodes: Vec<NodeRef>) -> Vec<NodeRef> {
    let is_same_thing = |outer: NodeRef, inner: NodeRef| {
        // A named group with one control of that name is that control, unless the control is one of its choices.
        outer.contains(inner) || outer.labelled_control() == Some(inner) || inner.labelled_control() == Some(outer)
    };
    nodes.dedup_by(|inner, outer| {
        let is_same = is_same_thing(*outer, *inner);
        let is_whole_widget = || Field::of(*outer).is_some_and(|field| field.members.len() > 1);
        if is_same && !is_whole_widget() {
            *outer = *inner;
        }
        is_same
    });
    if let Some(link) = link_for_all(&nodes) {
        nodes = vec![link];
    }
    // A field and the button that opens its list often share a label.
    if let [first, ..] = nodes[..]
        && let Some(field) = nodes.iter().copied().find(|node| node.role().is_field())
        && nodes.iter().all(|node| {
            *node == field
                || (node.role() == Role::Button
                    && node.bounds().distance(first.bounds()) < 40.0
                    && node.text().len() < 4)
        })
    {
        nodes = vec![field];
    }
    // A slider may have a box beside it that shows the same number.
    if let [one, other] = nodes[..]
        && (one.role() == Role::Slider) != (other.role() == Role::Slider)
        && one.held_text() == other.held_text()
        && one.common_ancestor(other).rect.height < 120.0
    {
        nodes.retain(|node| node.role() == Role::Slider);
    }
    if nodes.iter().any(|node| !node.is_disabled()) {
        nodes.retain(|node| !node.is_disabled());
    }
    nodes
}
