//! Dates and times that are set part by part: in the field's own controls, or in those of its pop-up.

use super::date::Date;
use super::filler::{Done, Filler, REACTION_MS, Trouble};
use super::options::Before;
use super::{calendar, dropdown};
use crate::browser::{Assignment, Browser, Gesture, Typing};
use crate::guard::is_in_motion;
use crate::page::{
    Field, NodeRef, Observation, Words, are_joined, clock_in, fold, half_in, halves_beside, month_in, numbers_in,
};
use crate::task::Key;

/// A date, a time, or both.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    date: Option<Date>,
    /// The hour, from 0 to 23, the minute and the second.
    time: Option<[i64; 3]>,
}

impl Moment {
    pub fn parse(text: &str) -> Option<Self> {
        let (rest, time) = split_time(text).map_or((text, None), |(rest, time)| (rest, Some(time)));
        let date = Date::parse(rest.trim_end_matches([' ', 'T']));
        (date.is_some() || time.is_some() && rest.is_empty()).then_some(Self { date, time })
    }

    pub fn has_time(self) -> bool {
        self.time.is_some()
    }

    fn may_be_shown_by(self, text: &str) -> bool {
        split_time(text).is_some_and(|(rest, time)| {
            Some(time) == self.time && self.date.is_none_or(|date| date.may_be_shown_by(rest))
        })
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

/// What a part is to show.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    Number(i64),
    Half(i64),
    Tick(bool),
}

impl Setting {
    fn is_said_by(self, text: &str) -> bool {
        let number = || numbers_in(text).first().copied().or_else(|| month_in(&fold(text)));
        half_in(text).map(Self::Half).or_else(|| number().map(Self::Number)) == Some(self)
    }

    fn is_held_by(self, part: NodeRef) -> bool {
        self == Self::Tick(part.is_ticked()) || self.is_said_by(&part.held_text())
    }
}

/// In the order in which they are set. `None` if the parts have no room for the time.
fn settings<'a>(parts: &[NodeRef<'a>], moment: Moment) -> Option<Vec<(NodeRef<'a>, Setting)>> {
    let (clock, mut settings) = (clock_in(parts), Vec::new());
    if let Some(date) = moment.date {
        // The day goes last: what it may be depends on the month and the year.
        for unit in [Words::Year, Words::Month, Words::Day] {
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
fn members<'a>(field: &Field<'a>) -> Vec<NodeRef<'a>> {
    if field.shape.is_parts() {
        return field.members.clone();
    }
    let mut rows = field.node.ancestors().take(4).filter_map(Field::of);
    let row = rows.find(|row| row.shape.is_parts() && row.members[0] == field.node);
    // Boxes that are a pair only by their names may each hold a whole value.
    let row = row.filter(|row| row.members.windows(2).any(|pair| are_joined(pair[0], pair[1])));
    row.map(|row| row.members).unwrap_or_default()
}

pub fn suit(field: &Field, moment: Moment) -> bool {
    field.shape.is_parts() || moment.has_time() && !clock_in(&members(field)).is_empty()
}

pub fn hold(field: &Field, moment: Moment) -> bool {
    settings(&members(field), moment).is_some_and(|all| all.iter().all(|(part, setting)| setting.is_held_by(*part)))
}

fn in_popup<'p>(page: &'p Observation, before: &Before) -> Vec<NodeRef<'p>> {
    page.nodes().filter(|node| before.lacks(*node) && node.is_usable_field()).collect()
}

/// Sets the field's own parts, or those that have appeared since `popup`.
async fn set(filler: &mut Filler<'_, impl Browser>, moment: Moment, popup: Option<&Before>) -> Done {
    for at in 0.. {
        let page = filler.page.clone();
        let field = filler.require(&page)?;
        let parts = popup.map_or_else(|| members(&field), |before| in_popup(&page, before));
        let Some(&(part, setting)) = settings(&parts, moment).unwrap_or_default().get(at) else { break };
        if setting.is_held_by(part) {
            continue;
        }
        let text = match setting {
            Setting::Number(number) => format!("{number:02}"),
            Setting::Half(0) => "AM".into(),
            _ => "PM".into(),
        };
        if part.tag == "select" {
            let index = part.choices.iter().position(|choice| setting.is_said_by(&choice.label));
            let index = index.ok_or_else(|| Trouble::Refused(format!("has no option for {text}")))?;
            filler.perform(Gesture::Assign { node: part.id, value: Assignment::Options(vec![index]) }).await?;
        } else {
            filler.click(part.parent().filter(|_| part.is_text()).unwrap_or(part)).await?;
            if part.role().is_field() && !part.role().is_toggle() {
                filler.look().await?;
                let is_empty = part.tag != "input" || part.held_text().is_empty();
                let row = parts[0].common_ancestor(parts[parts.len() - 1]);
                filler.replace(&text.as_str().into(), Typing::Keys, is_empty, row.id).await?;
            }
        }
        filler.look().await?;
    }
    Ok(())
}

pub async fn fill(filler: &mut Filler<'_, impl Browser>, moment: Moment) -> Done {
    set(filler, moment, None).await?;
    filler.confirm().await
}

/// A field that cannot be typed in. What it opens may as well be a list of times.
pub async fn fill_by_popup(filler: &mut Filler<'_, impl Browser>, moment: Moment) -> Done {
    let before = Before::of(&filler.page);
    dropdown::open(filler, &before).await?;
    filler.until(REACTION_MS, |_, page| !is_in_motion(page)).await?;
    let last_box = |page: &Observation| clock_in(&in_popup(page, &before)).last().map(|part| part.id);
    if last_box(&filler.page).is_none() {
        filler.has_opened = true;
        return dropdown::fill(filler).await;
    }
    if let Some(date) = moment.date {
        calendar::pick(filler, &before, date).await?;
        filler.look().await?;
    }
    set(filler, Moment { date: None, ..moment }, Some(&before)).await?;
    if !dropdown::accept(filler, &before).await?
        && let Some(last) = last_box(&filler.page)
    {
        filler.perform(Gesture::Focus(last)).await?;
        filler.press_mutely(Key::named("Enter"), last).await?;
    }
    let is_shown = |field: &Field| moment.may_be_shown_by(&field.pieces().join(" "));
    if filler.until_field(2 * REACTION_MS, is_shown).await? { Ok(()) } else { Err(filler.mismatch()) }
}

#[cfg(test)]
mod tests {
    use super::*;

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
}
