//! Dates and times that are spread over several controls, and what each of those is to show.

use crate::fill::moment::{Moment, UNITS};
use crate::page::{Field, NodeRef, are_joined, clock_in, fold, half_in, halves_beside, month_in, numbers_in};

#[derive(Clone, Copy, PartialEq)]
pub enum Setting {
    Number(i64),
    Half(i64),
    Tick(bool),
}

impl Setting {
    pub fn is_said_by(self, text: &str) -> bool {
        let number = || numbers_in(text).first().copied().or_else(|| month_in(&fold(text)));
        half_in(text).map(Self::Half).or_else(|| number().map(Self::Number)) == Some(self)
    }

    pub fn is_held_by(self, part: NodeRef) -> bool {
        self == Self::Tick(part.is_ticked()) || self.is_said_by(&part.held_text())
    }
}

/// In the order in which they are set. `None` if the parts have no room for the time.
pub fn settings<'a>(parts: &[NodeRef<'a>], moment: Moment) -> Option<Vec<(NodeRef<'a>, Setting)>> {
    let (clock, mut settings) = (clock_in(parts), Vec::new());
    if let Some(date) = moment.date {
        for unit in UNITS {
            let part = parts.iter().find(|part| !clock.contains(part) && part.date_unit() == Some(unit))?;
            settings.push((*part, Setting::Number(date.part(unit))));
        }
    }
    let Some(mut time) = moment.time else { return Some(settings) };
    let halves = halves_beside(parts, *clock.last().filter(|_| clock.len() == 3 || time[2] == 0)?);
    let half = time[0] / 12;
    if !halves.is_empty() {
        time[0] = (time[0] + 11) % 12 + 1;
    }
    settings.extend(clock.iter().copied().zip(time.map(Setting::Number)));
    let is_wanted = |word: NodeRef| half_in(word.text()) == Some(half);
    if let Some(&word) = halves.iter().find(|word| is_wanted(**word)).or(halves.first()) {
        let toggle = word.lineage().take(3).find_map(NodeRef::labelled_control).or(word.control());
        settings.push(match toggle.filter(|it| it.role().is_toggle() || halves.len() > 1) {
            Some(toggle) => (toggle, Setting::Tick(is_wanted(word))),
            None if halves.len() > 1 => (word.parent()?, Setting::Tick(true)),
            None => (word, Setting::Half(half)),
        });
    }
    Some(settings)
}

/// The parts that a field is made of, or is the first of: the label of an hour's box is often meant for all.
pub fn of<'a>(field: &Field<'a>, moment: Moment) -> Option<Vec<NodeRef<'a>>> {
    if field.shape.is_parts() {
        return Some(field.members.clone());
    }
    let mut rows = field.node.ancestors().take(4).filter(|_| moment.time.is_some()).filter_map(Field::of);
    let parts = rows.find(|row| row.shape.is_parts() && row.members[0] == field.node)?.members;
    // Boxes that are a pair only by their names may each hold a whole value.
    (parts.windows(2).any(|pair| are_joined(pair[0], pair[1])) && !clock_in(&parts).is_empty()).then_some(parts)
}
