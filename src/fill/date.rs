//! Dates: picked from a calendar where there is one, since that needs no guess at the format, and else typed.

use super::calendar;
use super::filler::{Done, Filler, REACTION_MS};
use super::options::Before;
use crate::browser::{Browser, Typing};
use crate::page::{Field, NodeRef, Words, fold, month_in, numbers_in};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Date {
    pub year: i64,
    pub month: i64,
    pub day: i64,
}

impl Date {
    pub fn parse(text: &str) -> Option<Self> {
        let date = text.parse::<jiff::civil::Date>().ok().filter(|date| date.to_string() == text)?;
        Some(Self { year: date.year().into(), month: date.month().into(), day: date.day().into() })
    }

    /// Months since the year 0.
    pub fn months(self) -> i64 {
        self.year * 12 + self.month - 1
    }

    pub fn part(self, unit: Words) -> i64 {
        match unit {
            Words::Year => self.year,
            Words::Month => self.month,
            _ => self.day,
        }
    }

    /// Whether the text could be this date, in some order of day and month.
    pub fn may_be_shown_by(self, text: &str) -> bool {
        let Self { year, month, day } = self;
        let is_year = |shown: i64| shown == year || shown == year % 100;
        match (month_in(&fold(text)), &numbers_in(text)[..]) {
            (Some(named), &[first, second, ..]) if named == month => {
                (first == day && is_year(second)) || (first == year && second == day)
            }
            (Some(named), &[only]) => named == month && only == day,
            (None, &[first, second, third, ..]) => {
                [first, second, third] == [year, month, day]
                    || (is_year(third) && ([first, second] == [day, month] || [first, second] == [month, day]))
            }
            _ => false,
        }
    }

    /// Written as a pattern such as `dd/mm/yyyy` asks.
    fn format(self, pattern: &str) -> String {
        let write = |token: &str| match unit_of(token) {
            Some(Words::Year) if token.len() == 2 => format!("{:02}", self.year % 100),
            Some(Words::Month) if token.len() > 2 => {
                let name = Words::MonthNames.phrases()[self.month as usize - 1];
                name[..1].to_uppercase() + if token.len() == 3 { &name[1..3] } else { &name[1..] }
            }
            Some(unit) => format!("{:0width$}", self.part(unit), width = token.len()),
            None => token.into(),
        };
        let split = |piece: &str| {
            let token = piece.trim_end_matches(|letter: char| !letter.is_alphabetic());
            write(token) + &piece[token.len()..]
        };
        pattern.split_inclusive(|letter: char| !letter.is_alphabetic()).map(split).collect()
    }
}

fn unit_of(token: &str) -> Option<Words> {
    match token {
        "d" => Some(Words::Day),
        "m" | "mmm" => Some(Words::Month),
        "aa" => Some(Words::Year),
        _ => [Words::Day, Words::Month, Words::Year]
            .into_iter()
            .find(|unit| unit.include(token) && token.chars().all(|letter| token.starts_with(letter))),
    }
}

/// The format that the field asks for, in its placeholder, its mask or the text around it; or that its value shows.
fn pattern_of(field: &Field) -> Option<String> {
    let node = field.node;
    let own = ["placeholder", "aria-placeholder", "data-date-format", "data-format", "title"]
        .map(|name| node.attribute(name).unwrap_or_default().to_string());
    let around = node
        .references("aria-describedby")
        .chain(node.captions())
        .chain(node.ancestors().take(3).filter(|up| up.text().len() < 160));
    let stated =
        own.into_iter().chain([node.held_text()]).chain(around.map(|near| near.text().into())).find_map(|text| {
            let text = fold(&text);
            let words: Vec<_> =
                text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
            let found = words.windows(3).find(|three| {
                [Words::Day, Words::Month, Words::Year]
                    .iter()
                    .all(|unit| three.iter().any(|word| unit_of(word) == Some(*unit)))
            })?;
            let offset = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
            Some(text[offset(found[0])..offset(found[2]) + found[2].len()].to_string())
        });
    stated
        .or_else(|| {
            [node.held_text(), node.attribute("placeholder")?.into()].iter().find_map(|example| pattern_from(example))
        })
        .or_else(|| pattern_from(&node.held_text()))
}

/// The format of an example, where its numbers leave no doubt.
fn pattern_from(example: &str) -> Option<String> {
    let separator = example.chars().find(|letter| "/.-".contains(*letter))?;
    let order = match numbers_in(example)[..] {
        [1000..=9999, _, _] => ["yyyy", "mm", "dd"],
        [13..=31, 1..=12, 1000..=9999] => ["dd", "mm", "yyyy"],
        [1..=12, 13..=31, 1000..=9999] => ["mm", "dd", "yyyy"],
        [_, _, 1000..=9999] if separator == '.' => ["dd", "mm", "yyyy"],
        _ => return None,
    };
    Some(order.join(&separator.to_string()))
}

pub fn holds(field: &Field, date: Date) -> bool {
    let shown = shown(field);
    let numbers = numbers_in(&shown);
    let is_clear = month_in(&fold(&shown)).is_some() && numbers.contains(&date.year)
        || numbers.first() == Some(&date.year)
        || date.day > 12
        || date.day == date.month;
    let is_as_asked = || pattern_of(field).is_some_and(|pattern| numbers_in(&date.format(&pattern)) == numbers);
    calendar::shows_chosen(field, date)
        || (date.may_be_shown_by(&shown) && numbers.len() > 1 && (is_clear || is_as_asked()))
}

fn shown(field: &Field) -> String {
    if field.node.is_text_entry() { field.node.held_text() } else { field.pieces().join(" ") }
}

pub async fn fill(filler: &mut Filler<'_, impl Browser>, date: Date) -> Done {
    let page = filler.page.clone();
    let field = filler.require(&page)?;
    let (mut before, pattern) = (Before::of(&page), pattern_of(&field));
    let has_calendar = |filler: &Filler<'_, _>, page: &_| calendar::is_shown(filler, page, &before);
    let can_type = field.node.accepts_typing();
    let mut is_open = has_calendar(filler, &page);
    if !is_open {
        filler.click(field.node).await?;
        is_open = filler.until(if can_type { REACTION_MS } else { 2 * REACTION_MS }, has_calendar).await?;
    }
    // The two ends of a range share one calendar, which a click on either leaves open.
    if !is_open && let Some(field) = filler.field(&filler.page) {
        let level = Before::without_popups(&field);
        if calendar::hangs_from(&field, &level) {
            (before, is_open) = (level, true);
        }
    }
    let has_calendar = |filler: &Filler<'_, _>, page: &_| calendar::is_shown(filler, page, &before);
    let knows_format = can_type && pattern.is_some();
    if let Some(button) = calendar_button(&field).filter(|_| !is_open && !knows_format) {
        filler.click(button).await?;
        is_open = filler.until(2 * REACTION_MS, has_calendar).await?;
    }
    if !is_open && !can_type {
        // A list of dates, or nothing that can be worked.
        filler.has_opened = true;
        return super::dropdown::fill(filler).await;
    }
    // The order that the page reads is learned from what it was about to send.
    let other_order = match (filler.job.contradictions, pattern.as_deref()) {
        (0, _) => None,
        (tries, Some(stated)) if stated.starts_with('d') => Some(["mm/dd/yyyy", "yyyy-mm-dd"][usize::from(tries > 1)]),
        (tries, _) => Some(["dd/mm/yyyy", "mm/dd/yyyy"][usize::from(tries > 1)]),
    };
    let typed = date.format(other_order.or(pattern.as_deref()).unwrap_or("yyyy-mm-dd"));
    let is_lost = filler.job.is_refill && other_order.is_none();
    if !is_open && pattern.is_none() && is_lost && !numbers_in(&shown(&field)).is_empty() {
        // It made another date of the guessed format, and might do so again without showing it.
        return Err(filler.mismatch());
    }
    if !is_open {
        return if type_in(filler, &typed, date).await? { Ok(()) } else { Err(filler.mismatch()) };
    }
    // Most calendars follow what is typed, which saves turning hundreds of pages.
    if can_type && calendar::distance(filler, &before, date).is_some_and(|months| months.abs() > 24) {
        type_in(filler, &typed, date).await?;
        filler.until(REACTION_MS / 2, |filler, _| calendar::distance(filler, &before, date) == Some(0)).await?;
        if calendar::distance(filler, &before, date).is_none()
            && filler.field(&filler.page).is_some_and(|field| holds(&field, date))
        {
            return Ok(());
        }
    }
    calendar::pick(filler, &before, date).await?;
    let is_picked = |field: &Field| date.may_be_shown_by(&shown(field)) || holds(field, date);
    if filler.until_field(REACTION_MS / 2, is_picked).await? && calendar::distance(filler, &before, date).is_none() {
        return Ok(());
    }
    super::dropdown::accept(filler, &before).await?;
    if filler.until_field(REACTION_MS, is_picked).await? {
        return Ok(());
    }
    // A range may show neither end until both are picked.
    let awaits_other = can_type && is_in_range(field.node) && calendar::distance(filler, &before, date).is_some();
    if awaits_other && type_in(filler, &typed, date).await? { Ok(()) } else { Err(filler.mismatch()) }
}

fn is_in_range(entry: NodeRef) -> bool {
    let frame = entry.ancestors().take(3).find(|up| up.style.boxed && up.rect.height < 2.0 * entry.rect.height + 16.0);
    frame.is_some_and(|frame| frame.subtree().any(|other| other != entry && other.is_text_entry()))
}

fn calendar_button<'a>(field: &Field<'a>) -> Option<NodeRef<'a>> {
    let widget = field.node.widget_box();
    let is_opener = |node: &NodeRef| {
        let is_small = node.is_visible() && node.invites_click() && *node != field.node && node.bounds().width < 64.0;
        is_small
            && node.bounds().distance(widget.bounds()) < 24.0
            && (node.has_popup()
                || Words::Calendar.occur_in(&node.clues())
                || (field.node.has_popup() && Words::Choose.occur_in(&node.clues()))
                || node.text().contains(['📅', '🗓', '📆']))
    };
    widget.lineage().take(3).find_map(|around| around.subtree().find(is_opener))
}

/// Says whether the field took it.
async fn type_in(filler: &mut Filler<'_, impl Browser>, typed: &str, date: Date) -> Done<bool> {
    let page = filler.page.clone();
    let focus = filler.enter(filler.require(&page)?.node).await?;
    // A mask may put in the separators itself, and take a typed one for the end of a part.
    let digits: String = typed.chars().filter(char::is_ascii_digit).collect();
    for (text, style) in [(typed, Typing::Keys), (&digits, Typing::Keys), (typed, Typing::Insert)] {
        filler.replace(&text.into(), style, false, focus).await?;
        let is_in = |field: &Field| numbers_in(&shown(field)) == numbers_in(typed) || holds(field, date);
        if filler.until_field(REACTION_MS / 3, is_in).await? {
            return Ok(true);
        }
    }
    Ok(false)
}

#[cfg(test)]
mod tests {
    use super::*;

    const DATE: Date = Date { year: 2031, month: 8, day: 4 };

    #[test]
    fn only_a_day_of_the_calendar_is_a_date() {
        assert_eq!(Date::parse("2028-02-29"), Some(Date { year: 2028, month: 2, day: 29 }));
        for text in ["2027-02-29", "2027-02-31", "2027-13-01", "20270201", "2027-02-01T10:00", "2027-2-1"] {
            assert_eq!(Date::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_code_with_a_dates_dashes_is_no_date() {
        assert_eq!(Date::parse("2031-08-04"), Some(DATE));
        for code in ["ABC1-D2-E3", "2031-A8-04", "+031-08-04", "2031-13-04", "2031-08-é"] {
            assert_eq!(Date::parse(code), None, "{code}");
        }
    }

    #[test]
    fn every_date_is_recognised_as_it_was_written_and_the_next_day_is_not() {
        let patterns = ["dd/mm/yyyy", "m/d/yy", "yyyy-mm-dd", "tt.mm.jjjj", "dd mmm yyyy", "mmm d, yyyy"];
        for (year, month, day) in (0..12 * 31).map(|count| (1900 + count, 1 + count / 31, 1 + count % 31)) {
            let date = Date { year, month, day };
            for written in patterns.iter().map(|pattern| date.format(pattern)) {
                assert!(date.may_be_shown_by(&written), "{written}");
                assert!(!Date { day: day + 1, ..date }.may_be_shown_by(&written), "{written}");
            }
            let exists = jiff::civil::Date::new(year as i16, month as i8, day as i8).is_ok();
            assert_eq!(Date::parse(&date.format("yyyy-mm-dd")), exists.then_some(date));
        }
    }

    #[test]
    fn a_date_is_written_as_the_pattern_asks() {
        for (pattern, written) in [
            ("dd/mm/yyyy", "04/08/2031"),
            ("m/d/yy", "8/4/31"),
            ("tt.mm.jjjj", "04.08.2031"),
            ("dd mmm yyyy", "04 Aug 2031"),
        ] {
            assert_eq!(DATE.format(pattern), written);
        }
    }

    #[test]
    fn a_date_is_recognised_in_words_and_numbers() {
        for shown in [
            "August 4, 2031",
            "Mon, 4 Aug 2031",
            "4. August 2031",
            "4 août 2031",
            "08/04/2031",
            "2031-08-04",
            "04.08.31",
        ] {
            assert!(DATE.may_be_shown_by(shown), "{shown}");
        }
        for shown in ["July 4, 2031", "August 4, 2030", "08/05/2031", "2031-04-08", ""] {
            assert!(!DATE.may_be_shown_by(shown), "{shown}");
        }
    }
}
