//! Type: by keys, by insertion or by pasting, in the spellings that the field may take.

use super::{commit, list};
use crate::browser::{Assignment, Browser, Contact, Gesture, Typing};
use crate::fill::filler::{Filler, REACTION_MS};
use crate::fill::moment::{Moment, is_time_or_month, pattern_of};
use crate::fill::read::number::button;
use crate::fill::read::options::fits;
use crate::fill::read::parts::{Setting, settings};
use crate::fill::read::{Gap, Reading, is_unseen, suggestion};
use crate::fill::view::{Done, Sequel, Trouble, View};
use crate::page::{Field, Fit, NodeRef, Role, Shape, Words, month_in, numbers_in, same_value};
use crate::task::{Key, Text};

/// Longer text goes in all at once, as a person would paste it.
const MOST_KEYS: usize = 80;
/// How long a list is waited for where nothing says for sure that there will be one.
const BRIEF_DEBOUNCE_MS: u32 = 500;

pub async fn attempt(filler: &mut Filler<'_, impl Browser>) -> Done {
    // Where another way has put an editor in the field's place, the field is still the text that was there.
    let is_own = filler.page.get(filler.job.node).is_some_and(NodeRef::accepts_typing);
    let page = if is_own { filler.page.clone() } else { filler.job.page.clone() };
    let (view, job) = (View { page, ..filler.view.clone() }, filler.job);
    let field = view.require()?;
    match (Reading::of(&field, &job.want), job.want.moment()) {
        (Reading::Parts(_), Some(moment)) => {
            set_parts(filler, moment, own_parts).await?;
            filler.confirm(Gap::None).await
        }
        (Reading::Lines(_), _) => write(filler).await,
        _ if field.shape == Shape::CodeBoxes => write_code(filler, &field).await,
        _ if !field.node.accepts_typing() => write_in_place(filler, field.node).await,
        (Reading::Chosen(_), _) => write_free_text(filler, field.node).await,
        _ if job.is_refill && view.gap() == Gap::None && suggestion::standing(field.node).is_some() => {
            list::click_line(filler, standing).await?;
            filler.until(REACTION_MS, |view| standing(view).is_err()).await.map(drop)
        }
        _ => {
            write(filler).await?;
            let is_final = is_unseen(&field, &job.want) || job.want.date().is_some() || filler.takes_free_text();
            if is_final { Ok(()) } else { follow_up(filler, field.node).await }
        }
    }
}

fn own_parts<'v>(view: &'v View) -> Vec<NodeRef<'v>> {
    if let Some(Reading::Parts(parts)) = view.field().map(|it| Reading::of(&it, &view.job.want)) {
        parts
    } else {
        vec![]
    }
}

/// The suggestion in a list that came after the field's fill was over.
fn standing<'v>(view: &'v View) -> Done<NodeRef<'v>> {
    suggestion::standing(view.require()?.node).ok_or(Trouble::Refused("has a suggestion that cannot be clicked".into()))
}

/// Replaces the text in the field's own entry.
pub async fn write(filler: &mut Filler<'_, impl Browser>) -> Done {
    let view = filler.view.clone();
    let (field, job) = (view.require()?, view.job);
    let (entry, text) = (field.members.first().copied().unwrap_or(field.node), spelling(&view)?);
    let (typed, is_unseen) = (text.to_string(), is_unseen(&field, &job.want));
    for block in field.members.iter().skip(1).rev().filter(|block| !block.text().is_empty()) {
        let focus = filler.enter(*block).await?;
        filler.replace("", Typing::Keys, false, focus).await?;
    }
    // A query goes in whole, since the results for its beginning might come last.
    let is_query = entry.role() == Role::Searchbox || suggestion::is_search(entry, &job.locator.name);
    // In a phone field, the key for a plus may open the list of countries.
    let is_pasted = typed.chars().count() > MOST_KEYS || typed.starts_with('+');
    let is_editor = matches!(Reading::of(&field, &job.want), Reading::Lines(_));
    // The form sends such a field as it is. A mask or a calendar wants each key, and so does a page that missed the value.
    let is_plain = entry.has("name") && entry.role() == Role::Textbox && job.want.moment().is_none();
    let is_whole = is_query || (is_plain && !job.is_refill && job.way.is_none());
    let mut styles = [if is_whole || is_pasted { Typing::Insert } else { Typing::Keys }, Typing::Keys, Typing::Insert];
    if is_editor {
        styles = [Typing::Insert, Typing::Paste, Typing::Keys];
        styles.rotate_left(usize::from(job.contradictions) % 3);
    }
    let focus = filler.enter(entry).await?;
    // Keys never hold a new line, since Enter sends the message in a chat box.
    for (attempt, style) in styles.into_iter().filter(|it| *it != Typing::Keys || !typed.contains('\n')).enumerate() {
        let is_blank = attempt == 0 && !is_editor && filler.page.get(focus).is_some_and(|it| it.held_text().is_empty());
        if attempt == 1 && !is_editor {
            let other = respelling(filler, &typed).filter(|_| !is_unseen);
            // Some masks keep their caret where it was, whatever is selected.
            filler.replace("", style, false, focus).await?;
            filler.press("Home", 1, focus).await?;
            filler.replace(other.map_or(text.clone(), |other| other.as_str().into()), style, true, focus).await?;
        } else {
            filler.replace(text.clone(), style, is_blank, focus).await?;
        }
        // Some pages listen only to keys. One that has moved the focus on has heard already.
        if let Some(last) = typed.chars().rfind(|it| it.is_alphanumeric() && is_whole && !is_editor && attempt == 0) {
            match filler.press_mutely(Key::typing(last), focus).await {
                Ok(()) | Err(Trouble::Contact(Contact::Missed)) => {}
                Err(trouble) => return Err(trouble),
            }
        }
        // A date in another spelling than was typed may be another date.
        let is_in = |now: &View| match job.want.date() {
            Some(_) if !is_editor => {
                now.gap() == Gap::None || now.shown().is_some_and(|it| numbers_in(&it) == numbers_in(&typed))
            }
            _ => now.gap() <= Gap::Spelling,
        };
        let ms = if is_editor { REACTION_MS } else { REACTION_MS / 3 };
        if if is_unseen { filler.holds_unseen(&[focus]).await? } else { filler.until(ms, is_in).await? } {
            return Ok(());
        }
        // It ignores keys, and would take inserted text without losing the old.
        if filler.shown() == view.shown() && job.want.number().is_some() && button(&field, Words::Increase).is_some() {
            break;
        }
    }
    filler.met_if(false)
}

fn colons(text: &str) -> usize {
    text.matches(':').count()
}

/// The value, with its date and its time as the field asks for them.
fn spelling(view: &View) -> Done<Text> {
    let (field, job) = (view.require()?, view.job);
    let Some(moment) = job.want.moment().filter(|_| field.node.tag == "input") else { return Ok(job.want.text()) };
    let (mut text, examples) =
        (job.want.to_string(), [field.node.attribute("placeholder").unwrap_or_default(), &field.shown()].map(colons));
    if colons(&text) == 1 && examples.contains(&2) && text.ends_with(|letter: char| letter.is_ascii_digit()) {
        text += ":00";
    }
    let Some(date) = moment.date else { return Ok(text.as_str().into()) };
    // The order that the page reads is learned from what it was about to send.
    let pattern = match (job.contradictions, pattern_of(field.node)) {
        // It made another date of the guessed format, and might do so again without showing it.
        (0, None) if job.is_refill && view.gap() == Gap::Off && !numbers_in(&field.shown()).is_empty() => {
            return Err(Trouble::Refused(view.mismatch()));
        }
        (0, stated) => stated.unwrap_or("yyyy-mm-dd".into()),
        (tries, Some(stated)) if stated.starts_with('d') => ["mm/dd/yyyy", "yyyy-mm-dd"][usize::from(tries > 1)].into(),
        (tries, _) => ["dd/mm/yyyy", "mm/dd/yyyy"][usize::from(tries > 1)].into(),
    };
    Ok(text.replacen(&date.format("yyyy-mm-dd"), &date.format(&pattern), 1).as_str().into())
}

/// What to type into a field that got `typed` wrong. A mask may put in a date's separators itself.
fn respelling(view: &View, typed: &str) -> Option<String> {
    let digits = || typed.chars().filter(char::is_ascii_digit).collect();
    view.job.want.date().map(|_| digits()).or_else(|| as_amount_like(&view.shown()?, typed))
}

/// An amount as the field that got it wrong writes amounts. It may ignore a point and want a comma, or take its digits
/// from the right, as a till does, so that 1250 shows as 12.50.
fn as_amount_like(shown: &str, wanted: &str) -> Option<String> {
    let (whole, fraction) = wanted.split_once('.').unwrap_or((wanted, ""));
    let number = shown.trim_end_matches(|letter: char| !letter.is_ascii_digit());
    let decimals = number.rfind(['.', ',']).map(|at| &number[at..]).filter(|decimals| decimals.len() <= 3);
    let (mark, places) = decimals.map_or((",", 0), |decimals| (&decimals[..1], decimals.len() - 1));
    let is_amount = [whole.trim_start_matches('-'), fraction].concat().bytes().all(|byte| byte.is_ascii_digit());
    (is_amount && places + fraction.len() > 0 && !shown.is_empty())
        .then(|| format!("{whole}{mark}{fraction:0<places$}"))
}

/// Takes a suggestion that repeats the text, or has a picker take its draft.
async fn follow_up(filler: &mut Filler<'_, impl Browser>, entry: NodeRef<'_>) -> Done {
    let (wanted, is_hinted, read_back) =
        (filler.job.want.to_string(), suggestion::is_hinted(entry), filler.view.clone());
    // Unless there is a sign that a list will come, it is not waited for, and must both float and invite a click.
    let is_listed = |view: &View| {
        let signs = |it: &NodeRef| {
            u8::from(it.layer().map(|it| it.id) != entry.layer().map(|it| it.id)) + u8::from(suggestion::invites(*it))
        };
        let options = Vec::from_iter(view.options().into_iter().filter(|it| signs(it) + u8::from(is_hinted) >= 2));
        fits(&options, &wanted) == Some(Fit::Whole) && !list::is_left_to_task(view, &options, &wanted)
    };
    let ms = if is_hinted { Some(BRIEF_DEBOUNCE_MS) } else { filler.is_loading.then_some(0) };
    if !wanted.is_empty()
        && suggestion::may_come(entry)
        && if let Some(ms) = ms { filler.in_case(ms, is_listed).await? } else { is_listed(filler) }
    {
        list::click_line(filler, |view| list::option_for(view, &wanted)).await?;
        return filler.look().await.map(drop);
    }
    // What the field shows after the wait for a list is not known to be right.
    filler.view.page = read_back.page;
    let has_picker = |view: &View| {
        let is_cell = |text: &NodeRef| text.text().parse::<u8>().is_ok() || month_in(text.folded()).is_some();
        let is_apart = |popup: NodeRef| !view.page.get(entry.id).is_some_and(|it| popup.contains(it));
        let cells = view.page.root().texts().filter(|text| view.before.lacks(*text)).filter(is_cell);
        cells.filter(|cell| cell.layer().is_some_and(is_apart)).count() >= 8
    };
    if !is_time_or_month(&wanted) || !filler.in_case(REACTION_MS / 2, has_picker).await? {
        return Ok(());
    }
    filler.until_still().await?;
    commit::accept(filler, Some(entry.id)).await?;
    filler.until(REACTION_MS, |view| !has_picker(view)).await?;
    filler.confirm(Gap::Spelling).await
}

/// In a box with a list, typed text is the value if it is what the form sends, with no id beside it, and it outlasts the focus.
async fn write_free_text(filler: &mut Filler<'_, impl Browser>, entry: NodeRef<'_>) -> Done {
    let mut around = entry.ancestors().take(3).flat_map(NodeRef::subtree);
    let has_id = around.any(|it| matches!(&*it.tag, "input" | "select") && it.surface().is_none());
    filler.met_if(entry.tag == "textarea" || (entry.has("name") && !has_id))?;
    write(filler).await?;
    filler.perform(Gesture::Leave).await?;
    let is_lost = filler.in_case(REACTION_MS, |view| view.gap() > Gap::Spelling).await?;
    filler.met_if(!is_lost)
}

/// For text that becomes a field when it is pressed, as a table's cell or a title may.
async fn write_in_place(filler: &mut Filler<'_, impl Browser>, node: NodeRef<'_>) -> Done {
    let (job, place) = (filler.job, node.bounds());
    let is_shown = |view: &View| {
        let is_there = |it: NodeRef| it.is_visible() && it.rect.overlaps(place) && (it.is_text() || it.value.is_some());
        view.page.nodes().any(|it| is_there(it) && same_value(&it.held_text(), &job.want.to_string()))
    };
    // Some keep the text when the focus leaves, and others only on Enter.
    for with_enter in [false, true] {
        if filler.new_entry().is_none() {
            list::open(filler).await?;
        }
        let view = filler.view.clone();
        let Some(entry) = view.new_entry().filter(|_| view.options().is_empty()) else { break };
        filler.replace(job.want.text(), Typing::Keys, entry.held_text().is_empty(), entry.id).await?;
        match with_enter {
            _ if job.sequel == Sequel::Key => {}
            true => filler.press("Enter", 1, entry.id).await?,
            false => filler.perform(Gesture::Leave).await?,
        }
        filler.until(REACTION_MS / 3, |view| view.new_entry().is_none()).await?;
        if filler.until(REACTION_MS, is_shown).await? {
            return Ok(());
        }
    }
    filler.met_if(false)
}

/// For a row of one-character boxes.
async fn write_code(filler: &mut Filler<'_, impl Browser>, field: &Field<'_>) -> Done {
    let (boxes, text) = (&field.members, filler.job.want.text());
    let (row, ids) =
        (boxes[0].common_ancestor(boxes[boxes.len() - 1]).id, Vec::from_iter(boxes.iter().map(|it| it.id)));
    let code = text.to_string().replace([' ', '-'], "");
    // The run cannot take a secret apart, so it counts on the boxes to pass the focus along.
    let letters =
        if text.has_secret() { vec![text] } else { code.chars().map(|it| Text::from(&*it.to_string())).collect() };
    if letters.len() > ids.len() {
        return Err(Trouble::Refused(format!("has {} boxes, too few for the value", ids.len())));
    }
    for filled in boxes.iter().rev().filter(|node| !node.held_text().is_empty()) {
        filler.perform(Gesture::Focus(filled.id)).await?;
        filler.replace("", Typing::Keys, false, row).await?;
    }
    filler.click(boxes[0]).await?;
    for (letter, id) in letters.into_iter().zip(&ids) {
        if !filler.look().await?.page.get(*id).is_some_and(|node| node.focused) {
            filler.perform(Gesture::Focus(*id)).await?;
        }
        filler.replace(letter, Typing::Keys, true, row).await?;
    }
    // The last character often sends the code, and the boxes go.
    let is_in = |view: &View| view.field().is_none() || view.gap() == Gap::None;
    let is_met = filler.holds_unseen(&ids).await? || filler.until(REACTION_MS, is_in).await?;
    filler.met_if(is_met)
}

/// Sets each part of a date or a time.
pub async fn set_parts(
    filler: &mut Filler<'_, impl Browser>,
    moment: Moment,
    parts: impl for<'v> Fn(&'v View) -> Vec<NodeRef<'v>>,
) -> Done {
    for at in 0.. {
        let view = filler.view.clone();
        let parts = parts(&view);
        let Some(&(part, setting)) = settings(&parts, moment).unwrap_or_default().get(at) else { break };
        let text = match setting {
            _ if setting.is_held_by(part) => continue,
            Setting::Number(number) => format!("{number:02}"),
            Setting::Half(0) => "AM".into(),
            _ => "PM".into(),
        };
        if part.tag == "select" {
            let index = part.choices.iter().position(|choice| setting.is_said_by(&choice.label));
            let index = index.ok_or_else(|| Trouble::Refused(format!("has no option for {text}")))?;
            filler.assign(part, Assignment::Options(vec![index])).await?;
        } else {
            filler.click(part.parent().filter(|_| part.is_text()).unwrap_or(part)).await?;
            if part.role().is_field() && !part.role().is_toggle() {
                filler.look().await?;
                let is_empty = part.tag != "input" || part.held_text().is_empty();
                let row = parts[0].common_ancestor(parts[parts.len() - 1]);
                filler.replace(text.as_str(), Typing::Keys, is_empty, row.id).await?;
            }
        }
        filler.look().await?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_is_typed_again_as_the_field_writes_amounts() {
        for (shown, wanted, typed) in [
            ("12.50", "1250", Some("1250.00")),
            ("1,25 €", "12.5", Some("12,50")),
            ("123.450,00 €", "1234.5", Some("1234,50")),
            ("-12.345", "-1234.5", Some("-1234,5")),
            ("1,250", "12500", None),
            ("12.50", "A-1250", None),
            ("125", "1250", None),
        ] {
            assert_eq!(as_amount_like(shown, wanted).as_deref(), typed, "{wanted} shown as {shown}");
        }
    }
}
