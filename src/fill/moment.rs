//! Dates and times: as a task gives them, and as pages write them.

use crate::page::{NodeRef, Words, fold, half_in, month_in, numbers_in};

/// In the order in which they are set: what the day may be depends on the month and the year.
pub const UNITS: [Words; 3] = [Words::Year, Words::Month, Words::Day];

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

    /// Whether the text, which `field` shows, is this date and could be no other.
    pub fn is_shown_by(self, text: &str, field: NodeRef) -> bool {
        let numbers = numbers_in(text);
        let is_named = month_in(&fold(text)).is_some() && numbers.contains(&self.year);
        let is_clear = is_named || numbers.first() == Some(&self.year) || self.day > 12 || self.day == self.month;
        let is_as_asked = || pattern_of(field).is_some_and(|pattern| numbers_in(&self.format(&pattern)) == numbers);
        self.may_be_shown_by(text) && numbers.len() > 1 && (is_clear || is_as_asked())
    }

    /// Written as a pattern such as `dd/mm/yyyy` asks.
    pub fn format(self, pattern: &str) -> String {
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
        _ => {
            UNITS.into_iter().find(|unit| unit.include(token) && token.chars().all(|letter| token.starts_with(letter)))
        }
    }
}

/// The format that the field asks for, in its placeholder, its mask or the text around it; or that its value shows.
pub fn pattern_of(node: NodeRef) -> Option<String> {
    let own = ["placeholder", "aria-placeholder", "data-date-format", "data-format", "title"];
    let own = own.iter().filter_map(|name| node.attribute(name).map(String::from)).chain([node.held_text()]);
    let around = node.references("aria-describedby").chain(node.captions());
    let around = around.chain(node.ancestors().take(3).filter(|up| up.text().len() < 160));
    let stated = own.chain(around.map(|near| near.text().into())).find_map(|text| pattern_in(&fold(&text)));
    stated.or_else(|| pattern_from(&node.held_text())).or_else(|| pattern_from(node.attribute("placeholder")?))
}

fn pattern_in(text: &str) -> Option<String> {
    let words: Vec<_> = text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()).collect();
    let has = |three: &[&str], unit: Words| three.iter().any(|word| unit_of(word) == Some(unit));
    let found = words.windows(3).find(|three| UNITS.iter().all(|unit| has(three, *unit)))?;
    let offset = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    Some(text[offset(found[0])..offset(found[2]) + found[2].len()].into())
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

/// A date, a time, or both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    pub date: Option<Date>,
    /// The hour, from 0 to 23, the minute and the second.
    pub time: Option<[i64; 3]>,
}

impl Moment {
    pub fn parse(text: &str) -> Option<Self> {
        let (rest, time) = split_time(text).map_or((text, None), |(rest, time)| (rest, Some(time)));
        let date = Date::parse(rest.trim_end_matches([' ', 'T']));
        (date.is_some() || time.is_some() && rest.is_empty()).then_some(Self { date, time })
    }

    pub fn may_be_shown_by(self, text: &str) -> bool {
        let timed = split_time(text).filter(|(_, time)| Some(*time) == self.time).map(|(rest, _)| rest);
        let rest = if self.time.is_some() { timed } else { Some(text) };
        rest.is_some_and(|rest| self.date.is_none_or(|date| date.may_be_shown_by(rest)))
    }
}

/// What comes before the time that a text ends with, and that time.
fn split_time(text: &str) -> Option<(&str, [i64; 3])> {
    let is_digit = |letter: char| letter.is_ascii_digit();
    let rest = text[..text.find(':')?].trim_end_matches(is_digit);
    let suffix = text.rsplit(is_digit).next()?.trim();
    let clock = text[rest.len()..].trim_end_matches(|letter| !is_digit(letter));
    let numbers: Vec<i64> = clock.split(':').map(|number| number.parse().unwrap_or(-1)).collect();
    let (hour, minute, second) = match numbers[..] {
        [hour, minute @ 0..=59] => (hour, minute, 0),
        [hour, minute @ 0..=59, second @ 0..=59] => (hour, minute, second),
        _ => return None,
    };
    let hour = match (hour, half_in(suffix)) {
        (1..=12, Some(half)) => hour % 12 + 12 * half,
        (0..=23, None) if suffix.is_empty() => hour,
        _ => return None,
    };
    Some((rest, [hour, minute, second]))
}

/// A time or a month, in any spelling.
pub fn is_time_or_month(value: &str) -> bool {
    match numbers_in(value)[..] {
        [.., 0..=59, 0..=59] if value.contains(':') => value.len() <= 24,
        [1000..=2999, 1..=12] | [1..=12, 1000..=2999] => value.len() <= 7,
        _ => false,
    }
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

    #[test]
    fn a_time_is_read_on_either_clock() {
        for (text, time) in [
            ("14:30", [14, 30, 0]),
            ("2:30 PM", [14, 30, 0]),
            ("12:05am", [0, 5, 0]),
            ("12:05 p.m.", [12, 5, 0]),
            ("2027-03-04T07:08:09", [7, 8, 9]),
        ] {
            assert_eq!(Moment::parse(text).and_then(|moment| moment.time), Some(time), "{text}");
        }
    }

    #[test]
    fn what_says_more_than_a_moment_is_none() {
        for text in
            ["", "24:00", "14:60", "14:30 PM", "14:30 CET", "9:00-17:00", "9:00-10", "Mon 14:30", "1:2é", ":5 6"]
        {
            assert_eq!(Moment::parse(text), None, "{text}");
        }
    }

    #[test]
    fn a_moment_is_not_shown_by_the_other_half_of_the_day_or_another_day() {
        let moment = Moment::parse("2027-03-04 14:30").unwrap();
        assert!(moment.may_be_shown_by("March 4, 2027 2:30 PM"));
        assert!(!moment.may_be_shown_by("March 4, 2027 2:30 AM"));
        assert!(!moment.may_be_shown_by("March 5, 2027 14:30"));
    }

    #[test]
    fn times_and_months_are_told_from_other_numbers() {
        for value in ["14:30", "2:30 PM", "2027-03-04 14:30:15", "2029-08", "08/2029"] {
            assert!(is_time_or_month(value), "{value}");
        }
        for value in
            ["2027-03-04", "555-0143", "1430", "Flat 3, 2010 Main Street", "Re: rooms 12 and 14, for next week"]
        {
            assert!(!is_time_or_month(value), "{value}");
        }
    }
}
