//! What the page shows for a label: a field's value, a term's definition, or a column's cell in a row.

use super::scope;
use super::search::is_in_running_text;
use crate::page::{Field, Fit, Match, NodeRef, Observation, Query, Role, Shape, Wanted, fit, label_key};

impl Observation {
    /// The equally good readings of `label`, and whether they rest on a partial match.
    pub fn read(&self, label: &Query, within: Option<&str>) -> (Vec<String>, bool) {
        let cells = within.map(|row| self.cells(label, row)).unwrap_or_default();
        if !cells.is_empty() {
            return (cells.into_iter().map(shown_in).collect(), false);
        }
        let Query::Name(name) = label else {
            let found = self.find(label, Wanted::Pointable, within);
            return (found.into_iter().flat_map(|found| found.nodes).map(shown_in).collect(), false);
        };
        let key = label_key(name);
        let mut readings = self.readings(label, &key);
        if let Some(text) = within {
            readings.sort_by_key(|(_, node, _)| node.index);
            let nodes: Vec<_> = readings.iter().map(|(_, node, _)| *node).collect();
            readings = self.those_within(text, &nodes).into_iter().map(|index| readings[index].clone()).collect();
        }
        let best = readings.iter().map(|(quality, ..)| *quality).max();
        let mut texts: Vec<_> =
            readings.into_iter().filter(|(quality, ..)| Some(*quality) == best).map(|(.., text)| text).collect();
        texts.dedup();
        (texts, best < Some(Match::Text))
    }

    fn readings(&self, label: &Query, key: &str) -> Vec<(Match, NodeRef<'_>, String)> {
        let fields =
            [Wanted::Field, Wanted::Toggle].into_iter().flat_map(|wanted| self.matches(label, wanted, &[self.root()]));
        let fields = fields.filter_map(|(quality, node)| {
            let field = Field::of(node)?;
            let is_real = field.node.role().is_field() || field.members.iter().any(|member| member.role().is_field());
            (is_real && (quality > Match::Text || !field.node.role().is_toggle()))
                .then(|| (quality, node, field.shown()))
        });
        let mut readings: Vec<_> = fields.collect();
        let outputs = self.nodes().filter(|node| node.is_visible() && !node.is_control() && !node.is_foreign());
        for node in outputs.filter(|node| node.tag == "output" && label_key(&node.accessible_name()) == key) {
            readings.push((Match::Name, node, node.text().into()));
        }
        for term in self.showing(key) {
            let is_taken = readings
                .iter()
                .any(|(quality, node, _)| *quality == Match::Text && node.bounds().shares_line_with(term.bounds()));
            readings.extend(definition(term, key).filter(|_| !is_taken).map(|(quality, text)| (quality, term, text)));
        }
        readings
    }

    /// The cells where the column headed `heading` crosses the row that shows `row`.
    pub(in crate::page) fn cells(&self, heading: &Query, row: &str) -> Vec<NodeRef<'_>> {
        let Query::Name(heading) = heading else { return Vec::new() };
        let key = label_key(heading);
        let headings =
            self.showing(&key).into_iter().filter(|node| fit(node.phrase().text(), &key) == Some(Fit::Whole));
        let headings: Vec<_> = headings.collect();
        let anchors = scope::anchors(self, row);
        let best = anchors.iter().map(|(fit, _)| *fit).max();
        let anchors = anchors.into_iter().filter(|(fit, _)| Some(*fit) == best);
        let mut cells: Vec<_> = anchors.filter_map(|(_, anchor)| cell_under(&headings, anchor)).collect();
        cells.dedup();
        cells
    }
}

/// Found by where things are drawn, since a grid may have no element for a row, or several.
fn cell_under<'a>(headings: &[NodeRef<'a>], anchor: NodeRef<'a>) -> Option<NodeRef<'a>> {
    let record = anchor.lineage().find(|node| node.is_record());
    let column_of = |heading: &NodeRef<'a>| {
        let declared = heading.lineage().take(6).find(|up| up.role() == Role::ColumnHeader);
        // With no role, a heading is the only one of its name, in a line that also has one over the anchor.
        let plain = || {
            let column = heading.lineage().take_while(|up| up.folded() == heading.phrase().folded()).last()?;
            let is_over_anchor =
                |other: NodeRef| other.rect.shares_line_with(column.rect) && other.rect.shared_width(anchor.rect) > 0.0;
            (headings.len() == 1 && column.parent()?.children().any(is_over_anchor)).then_some(column)
        };
        declared
            .or_else(plain)
            .filter(|column| column.index < anchor.index && !column.rect.shares_line_with(anchor.rect))
    };
    if record.is_some_and(|record| headings.iter().any(|heading| record.contains(*heading))) {
        return None;
    }
    let column = headings.iter().rev().find_map(column_of)?;
    let table = column.common_ancestor(anchor);
    let is_crossing = |cell: &NodeRef| {
        let is_in_column = cell.rect.shared_width(column.rect) >= 0.6 * cell.rect.width.max(column.rect.width);
        let is_in_row = (cell.rect.y..cell.rect.bottom()).contains(&anchor.rect.centre().y) && cell.rect.height < 400.0;
        !cell.is_text() && is_in_column && is_in_row && !cell.contains(column)
    };
    let is_other_table = column
        .ancestors()
        .take_while(|up| *up != table)
        .any(|up| up.tag == "table" && up.subtree().any(|node| node.tag == "td" && node.is_visible()));
    let cells = table.subtree().filter(is_crossing).filter(|_| !is_other_table);
    cells.clone().find(|cell| matches!(cell.role(), Role::Cell | Role::RowHeader)).or_else(|| cells.clone().next())
}

fn shown_in(node: NodeRef) -> String {
    match Field::of(node) {
        Some(field) if field.node.role().is_field() && (node == field.node || node.text().is_empty()) => field.shown(),
        _ => node.text().into(),
    }
}

/// What follows a term: the rest of its line after a colon, or the next thing with text.
fn definition(term: NodeRef, key: &str) -> Option<(Match, String)> {
    let line = term.phrase();
    let own = [term, line].into_iter().find(|node| label_key(node.text()) == key);
    if own.is_none()
        && let Some((before, after)) = line.text().split_once(':').filter(|(_, after)| !after.trim().is_empty())
    {
        let quality = if fit(before, key)? == Fit::Whole { Match::Text } else { Match::PartOfText };
        return Some((quality, after.trim().into()));
    }
    let is_loose =
        !term.text().ends_with(':') && term.texts().next().is_some_and(|text| is_in_running_text(text, text));
    let quality = if own.is_some() && !is_loose { Match::Text } else { Match::PartOfText };
    let own = own.or(Some(line).filter(|line| line.text().len() < 60 && fit(line.text(), key).is_some()))?;
    let outer = own.lineage().take_while(|node| node.folded() == own.folded()).last()?;
    if outer.control().is_some() {
        return None;
    }
    let mut later = outer.later_siblings().filter(|node| !label_key(node.text()).trim_matches(':').is_empty());
    // What else a column's heading says, such as its type or unit, is no value.
    if let Some(heading) = outer.lineage().take(6).find(|up| up.role() == Role::ColumnHeader)
        && heading.later_siblings().all(|cell| cell.role() == Role::ColumnHeader || cell.text().is_empty())
        && heading.parent()?.texts().nth(1).is_some()
    {
        return only_cell_below(heading).map(|cell| (quality, shown_in(cell)));
    }
    let is_like_heading = |other: &NodeRef| {
        other.tag == outer.tag
            && other.rect.shares_line_with(outer.rect)
            && !other.text().contains(|letter: char| letter.is_ascii_digit())
    };
    let has_rows_below =
        later.clone().any(|other| other.rect.y >= outer.rect.bottom() && other.rect.shared_width(outer.rect) > 0.0);
    if !outer.style.inline
        && has_rows_below
        && later.clone().next().is_some_and(|next| is_like_heading(&next))
        && outer.parent()?.children().filter(is_like_heading).count() > 2
    {
        // One of a line of column headings: what follows it is only the next.
        return None;
    }
    let text = if outer.style.inline {
        let rest =
            outer.later_siblings().take_while(|node| node.tag != "br" && (node.style.inline || node.text().is_empty()));
        let rest = rest.take_while(|node| node.tag != outer.tag || node.is_text() || !node.text().ends_with(':'));
        let pieces: String = rest
            .flat_map(NodeRef::subtree)
            .filter(|node| node.is_visible())
            .map(|node| node.facts().text.as_str())
            .collect();
        crate::page::text::fold::spaced(pieces.trim_start_matches([':', ' ']))
    } else {
        String::new()
    };
    // A tile may put its figure above its caption.
    let earlier = || {
        outer
            .parent()
            .filter(|tile| tile.children().filter(|part| !part.text().is_empty()).count() == 2)?
            .children()
            .find(|part| !part.text().is_empty())
    };
    let text = if text.is_empty() { later.next().or_else(earlier).map(shown_in)? } else { text };
    // A heading that happens to have the term's name defines it less surely than a list does.
    Some((if outer.role() == Role::Heading && quality == Match::Text { Match::PartOfName } else { quality }, text))
}

/// A column heading needs no `in` when its table has one row.
fn only_cell_below(heading: NodeRef) -> Option<NodeRef> {
    let table = heading.ancestors().find(|up| up.role() == Role::Table)?;
    let is_below =
        |cell: &NodeRef| cell.role() == Role::Cell && cell.rect.shared_width(heading.rect) > heading.rect.width / 2.0;
    let mut cells = table.subtree().filter(is_below);
    cells.next().filter(|_| cells.next().is_none())
}

impl Field<'_> {
    /// The widget's value, as the page shows it.
    pub fn shown(&self) -> String {
        let each = self.members.iter();
        match self.shape {
            Shape::Choices => each
                .filter(|member| member.is_ticked())
                .map(|member| member.display_name())
                .collect::<Vec<_>>()
                .join(", "),
            Shape::CodeBoxes => each.map(|member| member.held_text()).collect(),
            Shape::DateParts | Shape::TimeParts => each.map(|member| member.held_text()).collect::<Vec<_>>().join(" "),
            _ if self.node.role().is_toggle() => self.node.is_ticked().to_string(),
            _ if self.node.role() == Role::Combobox && self.node.tag != "select" => self.pieces().join(", "),
            _ => self.node.held_text(),
        }
    }

    /// What a custom select shows in its box: chips, the chosen text, and whatever is typed.
    pub fn pieces(&self) -> Vec<String> {
        let widget = self.node.widget_box();
        let is_caption = |text: NodeRef| {
            self.node
                .captions()
                .any(|caption| caption.contains(text) && !caption.contains(self.node) && !self.node.contains(caption))
        };
        // Where a label wraps the whole field, its own words float over the box.
        let is_floating_label = |text: NodeRef| {
            text.parent().is_some_and(NodeRef::floats)
                && self.node.is("aria-label", text.text())
                && self.node.labels().any(|label| label.contains(text))
        };
        let is_offered = |text: NodeRef| text.is_in_popup_of(widget);
        let texts = widget
            .texts()
            .filter(|text| !is_caption(*text) && !is_floating_label(*text) && !is_offered(*text) && !text.is_ligature())
            .map(|text| text.phrase());
        let mut nodes: Vec<_> = texts.filter(|text| text.text().chars().any(char::is_alphanumeric)).collect();
        nodes.dedup();
        nodes.extend(self.chips_beside().into_iter().map(|(text, _)| text));
        let typed = widget
            .subtree()
            .filter(|node| !node.editable && node.is_text_entry() && node.is_visible() && !is_offered(*node));
        nodes.into_iter().chain(typed).map(NodeRef::held_text).filter(|piece| !piece.is_empty()).collect()
    }
}
