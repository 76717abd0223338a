//! Fields that look like plain text and turn out to have suggestions, of which only a picked one may count.

use super::dropdown::{fits, leaves_choice_to_task, options_in, pick};
use super::filler::{Done, Filler, REACTION_MS, Trouble};
use super::options::{Before, runs_on};
use crate::browser::Browser;
use crate::page::{Field, Fit, NodeRef, Observation, Role, Words, label_key};

/// How long a list is waited for where nothing says for sure that there will be one.
const BRIEF_DEBOUNCE_MS: u32 = 500;
/// How far from its field a list hangs.
const GAP: f32 = 32.0;

pub fn may_come(entry: NodeRef) -> bool {
    entry.tag == "input"
        && entry.accepts_typing()
        && !entry.has("list")
        && !entry.is_input(&["email", "tel", "url", "number", "password"])
}

/// Older autocompletes have no ARIA. They do turn the browser's own suggestions off, or say what they are in a class.
pub fn is_hinted(entry: NodeRef) -> bool {
    entry.is("autocomplete", "off") || Words::Suggesting.occur_in_words(&entry.hints())
}

/// A search box holds whatever is typed; its suggestions are only a short cut.
pub fn is_search(entry: NodeRef, name: &str) -> bool {
    entry.accepts_typing()
        && (Words::SearchOrSignIn.begin(&label_key(name)) || entry.ancestors().any(|up| up.role() == Role::Search))
}

/// If a list has opened with the very value in it, picks that. Unless there is a sign that one will, it is not
/// waited for, and must both float and invite a click.
pub async fn take(filler: &mut Filler<'_, impl Browser>, entry: NodeRef<'_>) -> Done {
    let wanted = filler.job.want.to_string();
    if wanted.is_empty() || !may_come(entry) || filler.takes_free_text() {
        return Ok(());
    }
    let (before, is_hinted) = (Before::of(entry.page), is_hinted(entry));
    let is_listed = |filler: &Filler<'_, _>, page: &Observation| {
        let mut options = options_in(filler, page, &before);
        options.retain(|option| {
            let floats = option.layer() != filler.field(page).and_then(|field| field.node.layer());
            if is_hinted { floats || invites(*option) } else { floats && invites(*option) }
        });
        fits(&options, &wanted) == Some(Fit::Whole) && !leaves_choice_to_task(filler, &options, &wanted)
    };
    let has_list = match () {
        () if is_hinted => filler.until(BRIEF_DEBOUNCE_MS, is_listed).await?,
        () if filler.is_loading() => filler.until(0, is_listed).await?,
        () => is_listed(filler, &filler.page),
    };
    if has_list {
        pick(filler, &before, &wanted).await?;
        filler.look().await?;
    }
    Ok(())
}

fn invites(option: NodeRef) -> bool {
    option.role().is_option() || option.style.pointer_cursor
}

/// The line that repeats the field's text, in a list that hangs from the field.
pub fn standing(entry: NodeRef) -> Option<NodeRef> {
    let key = label_key(&entry.held_text());
    let widget = entry.widget_box().bounds();
    let hangs = |list: NodeRef| {
        !list.contains(entry) && list.bounds().distance(widget) <= GAP && list.bounds().shared_width(widget) > 0.0
    };
    let mut lines = entry.page.occurrences(&key).map(|(first, last)| first.common_ancestor(last).phrase());
    let line = lines.find(|line| {
        let list = line.lineage().find(|up| up.floats()).filter(|list| hangs(*list));
        label_key(line.text()) == key
            && list.is_some_and(|list| !runs_on(*line, list))
            && !line.bounds().overlaps(entry.rect)
            && (is_hinted(entry) || line.lineage().take(3).any(invites))
    });
    line.map(|line| entry.page.at(line.index))
}

/// Picks from a list that came after the field's fill was over.
pub async fn take_standing(filler: &mut Filler<'_, impl Browser>) -> Done {
    for _ in 0..8 {
        let page = filler.look().await?;
        let Some(line) = standing(filler.require(&page)?.node) else { break };
        if filler.try_click(line).await? {
            filler.until_field(REACTION_MS, |field: &Field| standing(field.node).is_none()).await?;
            return Ok(());
        }
    }
    Err(Trouble::Refused("has a suggestion that cannot be clicked".into()))
}
