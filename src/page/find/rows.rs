//! A table, grid or list as rows of text. A table's columns go by where its cells are drawn, so merged cells, pinned
//! columns and grids that are made of anything need no rules of their own.

use serde::{Deserialize, Serialize};

use crate::page::{Map, NodeRef, Rect, Role};

/// What is drawn of it at one moment.
pub struct Listing<'a> {
    pub columns: Vec<Column>,
    pub lines: Vec<Line<'a>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    /// Equal for one column on two pages.
    pub key: String,
    pub heading: String,
    /// The page gives it no heading, so it is left out if it has no text either.
    pub is_nameless: bool,
}

pub struct Line<'a> {
    pub node: NodeRef<'a>,
    /// One for each column.
    pub cells: Vec<String>,
}

/// A row's cells, with the first of its parts.
type Row<'a> = (NodeRef<'a>, Vec<NodeRef<'a>>);

impl<'a> Listing<'a> {
    pub fn of(node: NodeRef<'a>) -> Self {
        let is_table = |it: NodeRef| it.role() == Role::Table;
        let is_in_card = |table: NodeRef| table.ancestors().take_while(|up| *up != node).any(NodeRef::is_listed);
        if is_table(node) || node.subtree().find(|it| is_table(*it)).is_some_and(|table| !is_in_card(table)) {
            return Self::of_table(node);
        }
        let records = records_in(node);
        match heading_line(node, &records) {
            Some(line) => {
                Self::by_columns(&[parts_of(line)], records.into_iter().map(|it| (it, parts_of(it))).collect())
            }
            None => Self::of_cards(records),
        }
    }

    fn of_table(table: NodeRef<'a>) -> Self {
        let is_foot = |row: &NodeRef| row.parent().is_some_and(|up| up.tag == "tfoot");
        let mut rows: Vec<Row> = rows_in(table).filter(|row| !is_foot(row)).map(|row| (row, cells_in(row))).collect();
        // The page's order is not the reader's where rows are recycled, or drawn in several parts.
        let is_head = |(row, cells): &Row| {
            let is_heading = |cell: &NodeRef| cell.role() == Role::ColumnHeader;
            row.parent().is_some_and(|up| up.tag == "thead")
                || (cells.iter().any(is_heading) && cells.iter().all(|cell| is_heading(cell) || cell.text().is_empty()))
        };
        let head: Vec<_> = rows.extract_if(.., |row| is_head(row)).collect();
        rows.sort_by(|one, other| one.0.rect.y.total_cmp(&other.0.rect.y));
        rows.dedup_by(|(part, cells), (row, all)| {
            let is_same = (part.rect.y - row.rect.y).abs() < 2.0;
            all.extend(cells.iter().filter(|_| is_same));
            is_same
        });
        let first = rows.first().map_or(usize::MAX, |(row, _)| row.index);
        let head: Vec<_> = head.into_iter().filter(|(row, _)| row.index < first).map(|(_, cells)| cells).collect();
        Self::by_columns(&head, rows)
    }

    fn by_columns(head: &[Vec<NodeRef<'a>>], rows: Vec<Row<'a>>) -> Self {
        let widest = rows.iter().take(50).map(|(_, cells)| cells).max_by_key(|cells| cells.len());
        let mut places: Vec<Rect> = head.iter().chain(widest).flatten().map(|cell| cell.rect).collect();
        // A merged cell is no column.
        places.sort_by(|one, other| one.width.total_cmp(&other.width));
        let mut lanes: Vec<Rect> = Vec::new();
        for place in places {
            lanes.extend((!lanes.iter().any(|lane| spans(place, *lane))).then_some(place));
        }
        lanes.sort_by(|one, other| one.x.total_cmp(&other.x));

        let mut columns: Vec<Column> = Vec::new();
        for (lane, number) in lanes.iter().zip(1..) {
            let over = head.iter().flatten().filter(|cell| spans(cell.rect, *lane));
            // A title runs over all of them.
            let own =
                over.filter(|cell| head.len() == 1 || lanes.len() < 3 || !lanes.iter().all(|it| spans(cell.rect, *it)));
            let mut names: Vec<_> = own.map(|cell| heading_of(*cell)).filter(|name| !name.is_empty()).collect();
            names.dedup();
            let heading = if names.is_empty() { format!("Column {number}") } else { names.join(" ") };
            let key = format!("{heading} {}", columns.iter().filter(|it| it.heading == heading).count());
            columns.push(Column { key, heading, is_nameless: names.is_empty() });
        }

        let (mut lines, mut above) = (Vec::new(), vec![None::<NodeRef>; lanes.len()]);
        for (node, cells) in rows {
            // One cell across the table is a group's title, or says that there is nothing.
            if lanes.len() > 1 && cells.len() == 1 && lanes.iter().filter(|it| spans(cells[0].rect, **it)).count() > 1 {
                continue;
            }
            for (lane, cell) in lanes.iter().zip(&mut above) {
                let merged = cell.filter(|cell| cell.rect.bottom() > node.rect.centre().y);
                *cell = cells.iter().copied().find(|cell| spans(cell.rect, *lane)).or(merged);
            }
            let text =
                |(cell, column): (&Option<NodeRef>, &Column)| cell.map(|it| text_of(it, column)).unwrap_or_default();
            let cells: Vec<String> = above.iter().zip(&columns).map(text).collect();
            lines.extend(cells.iter().any(|cell| !cell.is_empty()).then_some(Line { node, cells }));
        }
        Self { columns, lines }
    }

    /// A card's texts are columns by their labels, or else by their place in its markup.
    fn of_cards(mut cards: Vec<NodeRef<'a>>) -> Self {
        if cards.iter().all(|card| card.floats()) {
            cards.sort_by(|one, other| one.rect.y.total_cmp(&other.rect.y).then(one.rect.x.total_cmp(&other.rect.x)));
        }
        let (mut columns, mut lines): (Vec<Column>, Vec<Line>) = Default::default();
        for card in cards {
            let mut cells: Vec<String> = vec![String::new(); columns.len()];
            for (mut column, text) in pieces_of(card) {
                let is_free =
                    |index: &usize| columns[*index].key.trim_end_matches('+') == column.key && cells[*index].is_empty();
                let index = (0..columns.len()).find(is_free).unwrap_or_else(|| {
                    while columns.iter().any(|known| known.key == column.key) {
                        column.key.push('+');
                    }
                    columns.push(column);
                    columns.len() - 1
                });
                cells.resize(columns.len(), String::new());
                cells[index] = text;
            }
            lines.push(Line { node: card, cells });
        }
        lines.iter_mut().for_each(|line| line.cells.resize(columns.len(), String::new()));
        // "Price: 5" is a label and its value if every card says "Price: " there.
        for (index, column) in columns.iter_mut().enumerate().filter(|(_, column)| column.is_nameless) {
            let mut texts = lines.iter().map(|line| &line.cells[index]).filter(|text| !text.is_empty());
            let Some(label) = texts.next().and_then(|text| Some(text.split_once(": ")?.0.to_string())) else {
                continue;
            };
            if label.len() < 40 && texts.all(|text| text.starts_with(&format!("{label}: "))) {
                for cell in lines.iter_mut().map(|line| &mut line.cells[index]).filter(|text| !text.is_empty()) {
                    cell.replace_range(..label.len() + 2, "");
                }
                column.heading = label;
            }
        }
        Self { columns, lines }
    }
}

fn spans(cell: Rect, lane: Rect) -> bool {
    cell.shared_width(lane) > lane.width.min(cell.width) / 2.0
}

/// The outermost visible nodes of a kind.
fn outermost<'a>(node: NodeRef<'a>, is_kind: fn(Role) -> bool) -> impl Iterator<Item = NodeRef<'a>> {
    let next = move |from: usize| node.page.nodes_in(from..node.index + node.size()).find(|it| is_kind(it.role()));
    std::iter::successors(next(node.index + 1), move |last| next(last.index + last.size())).filter(|it| it.is_visible())
}

pub(super) fn rows_in(table: NodeRef<'_>) -> impl Iterator<Item = NodeRef<'_>> {
    outermost(table, |role| role == Role::Row)
}

fn cells_in(row: NodeRef) -> Vec<NodeRef> {
    outermost(row, |role| matches!(role, Role::Cell | Role::RowHeader | Role::ColumnHeader)).collect()
}

fn build(node: NodeRef<'_>) -> (&str, Option<&str>) {
    (&node.facts().tag, node.facts().attribute("class").and_then(|names| names.split_whitespace().next()))
}

/// The children that are built alike, if they are a list's items or several.
pub(super) fn records_in(list: NodeRef) -> Vec<NodeRef> {
    let is_record = |it: &NodeRef| !it.is_text() && !it.text().is_empty() && it.role() != Role::Heading;
    let children: Vec<_> = list.children().filter(is_record).collect();
    let is_item = |it: &NodeRef| matches!(it.role(), Role::ListItem | Role::Article | Role::Option);
    if children.iter().any(is_item) {
        return children.into_iter().filter(is_item).collect();
    }
    let mut counts: Map<_, usize> = Map::default();
    children.iter().for_each(|child| *counts.entry(build(*child)).or_default() += 1);
    let Some(usual) = children.iter().map(|it| build(*it)).max_by_key(|it| counts[it]).filter(|it| counts[it] > 1)
    else {
        return Vec::new();
    };
    // Stripes give every other one another class.
    let model = children.iter().copied().find(|it| build(*it) == usual);
    let inside =
        |it: NodeRef<'_>| it.children().filter(|part| !part.is_text()).map(|part| part.tag.clone()).collect::<Vec<_>>();
    let is_like = |it: &NodeRef| {
        build(*it) == usual
            || (it.tag == usual.0
                && it.index > children[0].index
                && model.is_some_and(|model| inside(model) == inside(*it) && model.size() > 2))
    };
    children.iter().copied().filter(is_like).filter(|it| !it.style.inline || it.texts().count() > 1).collect()
}

/// The cells of a line that has no roles.
fn parts_of(line: NodeRef) -> Vec<NodeRef> {
    let parts: Vec<_> = line.children().filter(|it| !it.is_text() && it.is_visible()).collect();
    if let [only] = parts[..] { parts_of(only) } else { parts }
}

/// A line just over the records, which is built otherwise and has a part over each of theirs.
fn heading_line<'a>(list: NodeRef<'a>, records: &[NodeRef<'a>]) -> Option<NodeRef<'a>> {
    let cells = parts_of(*records.first()?);
    let before = |node: NodeRef<'a>| {
        node.parent()?.children().filter(|it| it.index < node.index && !it.text().is_empty()).last()
    };
    let line = [records[0]].into_iter().chain(list.lineage().take(3)).find_map(before)?;
    let headings = parts_of(line);
    let is_over = |(heading, cell): (&NodeRef, &NodeRef)| {
        spans(heading.rect, cell.rect)
            && heading.rect.shares_line_with(headings[0].rect)
            && heading.rect.y < cell.rect.y
    };
    (cells.len() > 1 && headings.len() == cells.len() && headings.iter().zip(&cells).all(is_over)).then_some(line)
}

/// Without the arrows and icons that sort it, or what its filter holds.
fn heading_of(cell: NodeRef) -> String {
    let is_said = |text: &NodeRef| !text.is_ligature() && !text.lineage().take(4).any(|up| up.role().is_field());
    let mut texts: Vec<_> = cell.texts().filter(is_said).map(NodeRef::text).collect();
    let shown =
        if texts.len() == cell.texts().count() { cell.text().into() } else { std::mem::take(&mut texts).join(" ") };
    let is_arrow = |letter: char| letter == ' ' || matches!(letter, '\u{2190}'..='\u{2bff}' | '\u{e000}'..='\u{f8ff}');
    match shown.trim_matches(is_arrow) {
        "" if !cell.subtree().any(|it| it.role().is_field()) => cell.accessible_name().trim_matches(is_arrow).into(),
        name => name.into(),
    }
}

/// What it shows: its text, or else what its field holds or its picture says. A box that only selects the row is nothing.
fn text_of(cell: NodeRef, column: &Column) -> String {
    match cell.subtree().find(|it| it.is_usable_field()) {
        Some(field) if field.role().is_toggle() && cell.text().is_empty() => {
            if column.is_nameless {
                String::new()
            } else {
                field.is_ticked().to_string()
            }
        }
        Some(field) if cell.text().is_empty() => field.held_text(),
        _ if cell.text().is_empty() && !column.is_nameless => {
            let pictures = cell.subtree().filter(|it| it.is_visible() && it.role() == Role::Image);
            pictures.map(NodeRef::accessible_name).next().unwrap_or_default()
        }
        _ => cell.text().into(),
    }
}

fn pieces_of(card: NodeRef) -> Vec<(Column, String)> {
    let is_button =
        |text: &NodeRef| text.control().is_some_and(|it| it.role() == Role::Button && it != card && card.contains(it));
    let mut phrases: Vec<_> =
        card.texts().filter(|it| !is_button(it) && !it.is_ligature()).map(NodeRef::phrase).collect();
    phrases.sort_by_key(|phrase| phrase.index);
    phrases.dedup_by(|inner, outer| outer.contains(*inner));
    let (mut pieces, mut label) = (Vec::new(), None::<String>);
    for phrase in phrases.iter().filter(|it| it.text().contains(char::is_alphanumeric)) {
        let path = || phrase.lineage().take_while(|up| *up != card).filter(|up| !up.is_text());
        if label.is_none() && (phrase.text().ends_with(':') || path().any(|up| matches!(&*up.tag, "dt" | "th"))) {
            label = Some(phrase.text().trim_end_matches([':', ' ']).into());
            continue;
        }
        let column = label.take().map(|heading| Column { key: heading.clone(), heading, is_nameless: false });
        let column = column.unwrap_or_else(|| {
            let heading = if path().any(|up| up.role() == Role::Heading) { "Title" } else { "Text" };
            let key = path().map(|up| format!("{}.{}", up.tag, build(up).1.unwrap_or_default())).collect();
            Column { key, heading: heading.into(), is_nameless: true }
        });
        pieces.push((column, phrase.text().into()));
    }
    pieces
}
