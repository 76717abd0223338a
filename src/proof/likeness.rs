//! How a text in a request compares with a value. Applications rewrite values on their way out, so a text is another
//! value only where no usual rewriting explains it.

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use jiff::civil::Date;
use jiff::tz::TimeZone;

use crate::page::{fold, has_phrase, month_in, numbers_in, same_value};

/// A value this long is not compared with the many short texts around it.
const LONG_TEXT: usize = 1000;
/// The factors between units of time and of storage, which are no powers of ten.
const UNITS: [f64; 8] = [60., 1440., 3600., 60_000., 86_400., 3_600_000., 1024., 1_048_576.];

/// Later variants are more alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Likeness {
    Other,
    /// An id, a hash, or anything else that cannot be compared.
    Unreadable,
    /// It could be the value in another unit, zone or order of day and month.
    Near,
    /// The value, among other words.
    Within,
    Same,
}

pub fn likeness(sent: &str, value: &str) -> Likeness {
    if sent.trim() == value.trim() || BASE64_STANDARD.decode(sent).is_ok_and(|bytes| bytes == value.as_bytes()) {
        return Likeness::Same;
    }
    if sent.trim().is_empty() || value.trim().is_empty() {
        return if sent.contains(char::is_alphanumeric) || sent.trim().is_empty() {
            Likeness::Other
        } else {
            Likeness::Near
        };
    }
    if value.len() > LONG_TEXT && sent.len() < value.len() / 8 {
        return Likeness::Unreadable;
    }
    match (iso_date(value), value.parse::<f64>()) {
        (Some(date), _) => of_date(sent, date),
        (_, Ok(number)) if number.is_finite() => of_number(sent, value, number),
        _ => of_text(sent, value),
    }
}

/// Too particular to be in a request by chance.
pub fn is_distinctive(value: &str) -> bool {
    value.chars().filter(|letter| letter.is_alphanumeric()).count() >= 4 && !matches!(value, "true" | "false" | "null")
}

/// A token, a hash or a ciphertext: one long run of letters and digits.
pub fn is_generated(text: &str) -> bool {
    let is_mixed = text.contains(|letter: char| letter.is_ascii_digit()) && text.contains(char::is_alphabetic);
    text.len() >= 16 && is_mixed && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=-_$.:".contains(&byte))
}

/// Whether the text is surely this date with its day and month the other way round.
pub fn is_swapped(sent: &str, value: &str) -> bool {
    swap(value).is_some_and(|swapped| dates_in(sent) == [swapped])
}

/// Whether the value is a date that would be another one with its day and month the other way round.
pub fn can_be_swapped(value: &str) -> bool {
    swap(value).is_some()
}

fn swap(value: &str) -> Option<Date> {
    let date = iso_date(value)?;
    Date::new(date.year(), date.day(), date.month()).ok().filter(|swapped| *swapped != date)
}

/// Whether both are one date, however each is written.
pub fn is_same_date(sent: &str, shown: &str) -> bool {
    matches!(dates_in(sent)[..], [date] if dates_in(shown).contains(&date))
}

fn iso_date(value: &str) -> Option<Date> {
    Some(value).filter(|value| value.len() == 10)?.parse().ok()
}

/// Each date that a short text may be.
fn dates_in(text: &str) -> Vec<Date> {
    if text.len() > 64 {
        return Vec::new();
    }
    let readings = match (month_in(&fold(text)), &numbers_in(text)[..]) {
        (Some(month), &[day @ ..=31, year @ 1000..=9999, ..] | &[year @ 1000..=9999, day, ..]) => {
            vec![(year, month, day)]
        }
        (None, &[year @ 1000..=9999, month, day, ..]) => vec![(year, month, day)],
        (None, &[first, second, year @ 1000..=9999, ..]) => vec![(year, second, first), (year, first, second)],
        (None, &[packed @ 10_000_101..=99_991_231]) => vec![(packed / 10_000, packed / 100 % 100, packed % 100)],
        _ => vec![],
    };
    let date = |(year, month, day): (i64, i64, i64)| {
        Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()
    };
    let mut dates: Vec<_> = readings.into_iter().filter_map(date).collect();
    dates.dedup();
    dates
}

fn of_date(sent: &str, date: Date) -> Likeness {
    let instant = sent.parse::<i64>().ok().filter(|_| sent.len() >= 9).and_then(|count| {
        if sent.len() > 10 { Timestamp::from_millisecond(count) } else { Timestamp::from_second(count) }.ok()
    });
    let dates = instant.map_or_else(|| dates_in(sent), |instant| vec![TimeZone::UTC.to_datetime(instant).date()]);
    // Midnight in one zone is another day in the next.
    let has_time = instant.is_some() || sent.contains(':');
    let is_near = |other: &Date| other.duration_since(date).as_hours().abs() <= if has_time { 24 } else { 0 };
    match dates[..] {
        [only] if only == date => Likeness::Same,
        [] if has_phrase(sent, &date.to_string()) => Likeness::Within,
        [] => Likeness::Unreadable,
        _ if dates.iter().any(is_near) => Likeness::Near,
        _ => Likeness::Other,
    }
}

fn of_number(sent: &str, value: &str, number: f64) -> Likeness {
    let digits = |text: &str| text.replace(|letter: char| !letter.is_ascii_digit(), "").trim_matches('0').to_string();
    match sent.trim().replace(',', ".").parse::<f64>() {
        _ if sent.len() < 40 && same_value(sent, value) => Likeness::Same,
        Ok(other) if other == number => Likeness::Same,
        // Cents, a percentage, or a debit.
        Ok(_) if digits(sent) == digits(value) => Likeness::Near,
        Ok(other) if UNITS.iter().any(|unit| other == number * unit || number == other * unit) => Likeness::Near,
        // A phone number with its country's code.
        _ if value.len() > 6 && sent.len() < 40 && digits(sent).ends_with(&digits(value)) => Likeness::Near,
        Ok(_) if sent.len() < 16 || value.len() >= 12 => Likeness::Other,
        _ if has_phrase(sent, value) => Likeness::Within,
        _ => Likeness::Unreadable,
    }
}

fn of_text(sent: &str, value: &str) -> Likeness {
    let letters = |text: &str| -> String { fold(text).chars().filter(|letter| letter.is_alphanumeric()).collect() };
    let (plain, wanted) = (without_markup(sent), letters(value));
    let found = letters(&plain);
    if found == wanted && !wanted.is_empty() || letters(sent) == wanted && !wanted.is_empty() {
        let is_reindented = plain == sent && sent.contains('\n') && !indents(sent).eq(indents(value));
        return if is_reindented { Likeness::Other } else { Likeness::Same };
    }
    // Text in another encoding than UTF-8 is garbled, and an editor may send its own format.
    let is_foreign = sent.contains(['\u{fffd}', '\n']) || sent.starts_with(['{', '[']) || plain != sent;
    match () {
        () if has_phrase(&fold(&plain), &fold(value)) => Likeness::Within,
        () if is_foreign || value.contains('\n') || is_generated(sent) => Likeness::Unreadable,
        () if !sent.contains(char::is_alphabetic) => Likeness::Unreadable,
        () if found.contains(&wanted) => Likeness::Near,
        // Accents may be dropped or spelled out.
        () if !value.is_ascii() && sent.is_ascii() && !wanted.starts_with(&found) => Likeness::Unreadable,
        () => Likeness::Other,
    }
}

fn indents(text: &str) -> impl Iterator<Item = bool> {
    let depths: Vec<_> = text
        .trim()
        .lines()
        .filter(|line| !line.trim().is_empty())
        .map(|line| line.len() - line.trim_start().len())
        .collect();
    // Whether each line is deeper than the last, and whether it is shallower: tabs may have become spaces.
    (1..depths.len()).flat_map(move |at| [depths[at] > depths[at - 1], depths[at] < depths[at - 1]])
}

/// Without tags and character references, which is enough to compare letters and digits.
pub(super) fn without_markup(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(['<', '&']) {
        let (before, markup) = rest.split_at(start);
        let end = match markup.as_bytes() {
            [b'<', b'/' | b'!' | b'a'..=b'z', ..] => {
                markup[1..].find(['<', '>']).filter(|at| markup[1 + at..].starts_with('>'))
            }
            [b'&', ..] => markup.bytes().skip(1).take(8).position(|byte| byte == b';'),
            _ => None,
        };
        plain.extend([before, if end.is_some() { " " } else { &markup[..1] }]);
        rest = &markup[end.map_or(1, |end| end + 2)..];
    }
    plain + rest
}
