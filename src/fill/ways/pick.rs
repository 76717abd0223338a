//! Pick: clicks what is the value. Where that is not in view, it opens the field and goes by what comes.

use super::{assign, calendar, commit, list, set};
use crate::browser::Browser;
use crate::fill::filler::{Filler, REACTION_MS};
use crate::fill::read::{Gap, Reading, suggestion};
use crate::fill::view::{Done, Trouble, View};
use crate::page::{NodeRef, Role, fold, has_phrase, quote};

pub async fn attempt(filler: &mut Filler<'_, impl Browser>) -> Done {
    let view = filler.view.clone();
    let (field, want) = (view.require()?, &view.job.want);
    match Reading::of(&field, want) {
        Reading::Tick(tick) => toggle(filler, field.node, tick).await,
        Reading::Offers(_) => click_offers(filler).await,
        Reading::Line(_) if assign::through_picker(filler).await? => Ok(()),
        _ if let Some(moment) = want.moment()
            && calendar::open(filler, moment).await? =>
        {
            calendar::set(filler, moment).await
        }
        Reading::Line(_) if want.date().is_some() && field.node.accepts_typing() => view.met_if(false),
        Reading::Line(_) if want.to_string().is_empty() && field.node.accepts_typing() => view.met_if(false),
        _ if want.is_list() || want.to_string().is_empty() => set::attempt(filler).await,
        _ => choose_one(filler).await,
    }
}

async fn toggle(filler: &mut Filler<'_, impl Browser>, toggle: NodeRef<'_>, tick: Option<bool>) -> Done {
    if toggle.role() == Role::Radio && tick == Some(true) {
        return Err(Trouble::Refused("is a radio button, which only choosing another can turn off".into()));
    }
    let shown = filler.shown();
    filler.click(toggle).await?;
    // One click takes a half-ticked box to either state, and one that looked right is clicked so that the page hears of
    // it. Any other is clicked once only: it may save each click.
    if (tick.is_none() || tick == filler.job.want.as_flag())
        && filler.until(REACTION_MS, |view| view.shown() != shown).await?
        && filler.gap() != Gap::None
    {
        filler.click(toggle).await?;
    }
    // A ticked item may leave its list.
    let is_met = filler.until(2 * REACTION_MS, |view| view.gap() == Gap::None).await? || filler.field().is_none();
    filler.met_if(is_met)
}

async fn click_offers(filler: &mut Filler<'_, impl Browser>) -> Done {
    let mut clicked = Vec::new();
    loop {
        let view = filler.view.clone();
        let Reading::Offers(offers) = Reading::of(&view.require()?, &view.job.want) else { return view.met_if(false) };
        let Some(offer) = offers.next_wrong(&view.job.want).map_err(Trouble::Refused)? else { return Ok(()) };
        if clicked.contains(&offer.node.id) || clicked.len() > offers.all.len() {
            return filler.confirm(Gap::None).await;
        }
        if offer.is_disabled {
            return Err(Trouble::Refused(format!("has {} disabled", quote(&offer.label))));
        }
        filler.click(offer.node).await?;
        clicked.push(offer.node.id);
        let shown = Some(offers.shown());
        filler.until(REACTION_MS, |now| now.shown() != shown).await?;
    }
}

async fn choose_one(filler: &mut Filler<'_, impl Browser>) -> Done {
    let (item, start) = (filler.job.want.to_string(), filler.view.clone());
    list::open(filler).await?;
    let (place, has_lines) = (start.require()?.node.bounds(), !filler.lines().is_empty());
    // A click may make a field of a text, or unlock a box that was read-only.
    let is_editor = |entry: NodeRef| entry.role() != Role::Combobox && entry.rect.overlaps(place);
    let is_line =
        |view: &View| view.field().is_some_and(|it| matches!(Reading::of(&it, &view.job.want), Reading::Line(_)));
    if (filler.new_entry().is_some_and(is_editor) || (is_line(filler) && !is_line(&start)))
        && filler.options().is_empty()
    {
        return start.met_if(false);
    }
    if list::seek(filler, &item).await?.is_some() && list::is_left_to_task(filler, &filler.options(), &item) {
        return Ok(());
    }
    // What comes up under a plain box may be only a complaint.
    let has_list = filler.lines().into_iter().any(|line| !is_line(&start) || suggestion::invites(line));
    if !has_list && (!has_lines || start.require()?.node.accepts_typing()) {
        return Err(Trouble::Unmet(format!("has no option {}", quote(&item))));
    }
    let label = list::click_line(filler, |view| list::option_for(view, &item)).await?;
    commit::accept(filler, None).await?;
    let shown_before = start.shown();
    let is_short_form = |shown: String| {
        Some(&shown) != shown_before.as_ref() && !shown.is_empty() && has_phrase(&fold(&label), &fold(&shown))
    };
    if !filler
        .until(2 * REACTION_MS, |view| view.gap() <= Gap::Spelling || view.shown().is_none_or(is_short_form))
        .await?
    {
        // It may show its choice as a picture or a code, or outside its box; then the list itself must say.
        let has_changed = filler.shown() != shown_before;
        list::open(filler).await?;
        let is_marked = |it: &NodeRef| it.text() == label && (set::is_checked(*it) || (has_changed && it.is_ticked()));
        if !filler.lines().iter().any(is_marked) {
            return Err(Trouble::Refused(filler.mismatch()));
        }
    }
    // It takes several, and had others already.
    if filler.chips().len() > 1 { set::attempt(filler).await } else { commit::close(filler).await }
}
