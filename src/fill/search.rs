//! The search for a way to put the value in.

use super::filler::Filler;
use super::read::{Reading, is_unseen, native, reading};
use super::view::{Done, Job, Trouble};
use super::want::{Want, Way};
use super::ways::{assign, pick, step, typing};
use crate::browser::{Browser, Contact, Gesture, Halt};
use crate::page::{Field, NodeRef, quote};

#[derive(Clone, Copy)]
pub struct ReadBack {
    /// A digest of what the field showed.
    pub reading: u64,
    /// It was chosen from suggestions.
    pub is_picked: bool,
    /// The way that worked, if the field looked as if another would.
    pub way: Option<Way>,
}

/// Returns what was read back, in words and as data; or why the value is not in.
pub async fn perform(
    job: &Job,
    browser: &mut impl Browser,
) -> Result<Result<(String, Option<ReadBack>), Contact>, Halt> {
    // A page that missed the value may listen only once the field has been entered afresh.
    if job.contradictions > 0 && job.page.focus().is_some_and(NodeRef::is_text_entry) {
        browser.perform(Gesture::Leave).await?;
    }
    let (mut filler, name) = (Filler::new(job, browser), job.locator.describe());
    let way = match search(&mut filler).await {
        Ok(way) => way,
        Err(Trouble::Halt(halt)) => return Err(halt),
        Err(Trouble::Contact(contact)) => return Ok(Err(contact)),
        Err(Trouble::Unmet(why) | Trouble::Refused(why)) => return Ok(Err(Contact::Refused(format!("{name} {why}")))),
    };
    let Some(field) = filler.field() else { return Ok(Ok((format!("{name} went as it was filled"), None))) };
    let shown = Reading::of(&field, &job.want);
    let value = if is_unseen(&field, &job.want) { "the value".into() } else { quote(&shown.to_string()) };
    let is_picked = filler.picked.is_some() && matches!(shown, Reading::Line(_)) && job.want.date().is_none();
    Ok(Ok((format!("{name} holds {value}"), Some(ReadBack { reading: reading(&field, &job.want), is_picked, way }))))
}

/// Returns the way that worked, unless it was the likeliest.
async fn search(filler: &mut Filler<'_, impl Browser>) -> Done<Option<Way>> {
    let mut ways = likely_ways(&filler.require()?, &filler.job.want).to_vec();
    let (likeliest, mut reason) = (ways[0], None);
    ways.sort_by_key(|way| Some(*way) != filler.job.way);
    for way in ways {
        let done = match way {
            Way::Type => typing::attempt(filler).await,
            Way::Pick => pick::attempt(filler).await,
            Way::Step => step::attempt(filler).await,
            Way::Assign => assign::attempt(filler).await,
        };
        match done {
            Err(Trouble::Unmet(why)) => reason = reason.or(Some(why)),
            // To begin again would repeat what has been tried.
            Err(Trouble::Contact(_)) if reason.is_some() => break,
            done => return done.map(|()| Some(way).filter(|way| *way != likeliest)),
        }
    }
    Err(Trouble::Refused(reason.unwrap_or_default()))
}

/// How a field looks only orders the tries. Left out are the ways that would go round what the page allows.
fn likely_ways(field: &Field, want: &Want) -> &'static [Way] {
    match Reading::of(field, want) {
        _ if native(field.node) => &[Way::Assign, Way::Step],
        Reading::Tick(_) | Reading::Offers(_) => &[Way::Pick],
        Reading::Number(_) => &[Way::Step, Way::Pick, Way::Type],
        Reading::Lines(_) => &[Way::Type, Way::Assign],
        Reading::Parts(_) => &[Way::Type],
        Reading::Line(_) if is_unseen(field, want) || !field.members.is_empty() => &[Way::Type],
        Reading::Line(_) if want.date().is_none() => &[Way::Type, Way::Step, Way::Pick],
        Reading::Line(_) | Reading::Chosen(_) => &[Way::Pick, Way::Type, Way::Step],
    }
}
