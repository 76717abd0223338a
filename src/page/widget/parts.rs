//! Dates and times that are spread over several controls, and which part each of those is for.

use crate::page::{NodeRef, Words, fold, words_of};

/// How wide a box for an hour may be, and how far from the last number its "AM" or "PM" may stand, in pixels.
const WIDEST: f32 = 170.0;
const BESIDE: f32 = 120.0;

pub fn are_date(parts: &[NodeRef]) -> bool {
    [Words::Day, Words::Month, Words::Year].iter().all(|unit| parts.iter().any(|part| part.date_unit() == Some(*unit)))
}

/// Besides the hour and the minute there may be seconds, two buttons for the half of the day, or a zone.
pub fn are_time(parts: &[NodeRef]) -> bool {
    parts.len() <= 5 && clock_in(parts).first().is_some_and(|hour| *hour == parts[0] || parts[0].is_for_half())
}

/// The parts for the hour, the minute and perhaps the second: joined by colons, or else named so. Empty if there are none.
pub fn clock_in<'p, 'a>(parts: &'p [NodeRef<'a>]) -> &'p [NodeRef<'a>] {
    let is_pair = |pair: &[NodeRef]| {
        let (left, right) = (pair[0], pair[1]);
        let is_box = |part: &NodeRef| !part.role().is_toggle() && part.bounds().width < WIDEST;
        let hints = |part: NodeRef| [Words::Hour, Words::Minute].map(|unit| part.hints_at(unit));
        pair.iter().all(is_box)
            && (are_joined(left, right) || hints(left) == [true, false] && hints(right) == [false, true])
    };
    let Some(hour) = parts.windows(2).position(is_pair) else { return &[] };
    let has_seconds = parts.get(hour + 1..hour + 3).is_some_and(is_pair);
    &parts[hour..hour + 2 + usize::from(has_seconds)]
}

/// On one line, with a colon between them and nothing else.
pub fn are_joined(left: NodeRef, right: NodeRef) -> bool {
    let between = (left.index..right.index).map(|index| left.page.at(index));
    let between = between.filter(|node| node.is_text() && node.is_visible() && !left.contains(*node));
    left.bounds().shares_line_with(right.bounds()) && between.map(NodeRef::text).collect::<String>() == ":"
}

/// 0 for "AM" and 1 for "PM".
pub fn half_in(text: &str) -> Option<i64> {
    let letters: String = fold(text).chars().filter(|letter| letter.is_alphanumeric()).collect();
    ["am", "pm"].iter().position(|half| *half == letters).map(|half| half as i64)
}

/// What tells the half of the day: one of the parts, or else each "AM" and "PM" that stands after the last number.
pub fn halves_beside<'a>(parts: &[NodeRef<'a>], last: NodeRef<'a>) -> Vec<NodeRef<'a>> {
    if let Some(part) = parts.iter().find(|part| part.is_for_half()) {
        return vec![*part];
    }
    let later = last.page.nodes().filter(|node| node.index > last.index && node.is_visible() && !last.contains(*node));
    // What follows another box is that box's.
    let own = later.take_while(|node| !node.is_text_entry() && node.tag != "select" || node.is_for_half());
    let is_half = |node: &NodeRef| node.is_text() && half_in(node.text()).is_some() || node.is_for_half();
    own.filter(|node| node.bounds().distance(last.bounds()) < BESIDE).filter(is_half).collect()
}

impl NodeRef<'_> {
    fn unit_clues(self) -> Vec<String> {
        let marks = ["aria-label", "data-type", "data-segment", "placeholder", "name", "id", "autocomplete"];
        let clues = marks.iter().filter_map(|name| self.attribute(name).map(String::from)).chain(self.names());
        clues.map(|clue| words_of(&clue)).collect()
    }

    fn hints_at(self, unit: Words) -> bool {
        self.unit_clues().iter().any(|clue| unit.occur_in(clue))
    }

    /// A control that holds "AM" or "PM".
    fn is_for_half(self) -> bool {
        self.role().is_field()
            && !self.role().is_toggle()
            && (half_in(&self.held_text()).is_some()
                || self.choices.iter().any(|choice| half_in(&choice.label).is_some())
                || self.hints_at(Words::HalfOfDay))
    }

    /// Which part of a date the control is for: [`Words::Day`], [`Words::Month`] or [`Words::Year`].
    pub fn date_unit(self) -> Option<Words> {
        let unit_in = |clue: &String| {
            let mut units = [Words::Day, Words::Month, Words::Year].into_iter().filter(|unit| unit.occur_in(clue));
            units.next().filter(|_| units.next().is_none())
        };
        // An unnamed select tells by what it offers.
        let by_options = || match self.choices.iter().filter_map(|choice| choice.label.trim().parse().ok()).max() {
            Some(28..=31) => Some(Words::Day),
            Some(1000..=2999) => Some(Words::Year),
            _ => (12..=13).contains(&self.choices.len()).then_some(Words::Month),
        };
        self.unit_clues().iter().find_map(unit_in).or_else(by_options).filter(|_| !self.is_for_half())
    }
}

/// The month, from 1, that a text names in full or by its first three or more letters.
pub fn month_in(folded: &str) -> Option<i64> {
    let names = Words::MonthNames.phrases();
    let words = folded.split(|letter: char| !letter.is_alphabetic()).filter(|word| word.chars().count() >= 3);
    let whole = words.clone().find_map(|word| names.iter().position(|name| *name == word));
    // A weekday's short name comes before the month's, and may look like one.
    let short = || words.filter_map(|word| names.iter().position(|name| name.starts_with(word))).next_back();
    whole.or_else(short).map(|index| index as i64 % 12 + 1)
}
