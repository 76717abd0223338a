//! What a page says is wrong, and whether that is its answer to a press.

use super::{Trouble, trouble_in};
use crate::page::{NodeRef, Observation, Role, Tone, Words, fold, has_phrase, hash, quote};

/// A box with more text than this is a part of the page, and no message.
const LONGEST: usize = 600;
const NOTE_NODES: usize = 60;
const MOST_COMPLAINTS: usize = 40;
const MOST_QUOTED: usize = 3;
/// How far from a field its form's message may be, in pixels.
const BESIDE: f32 = 150.0;

#[derive(Clone, Debug)]
pub struct Complaint<'a> {
    pub node: NodeRef<'a>,
    pub words: String,
    force: Force,
}

/// Later variants say more surely that something is wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Force {
    /// An alert with no sign of being bad news or good.
    Remark,
    /// Words of failure among a form's fields, in no special colour.
    Plain,
    /// In an error's colours, or a field that is marked invalid.
    Marked,
    /// In those colours, and in words that may mean trouble.
    Objects,
    Fails,
}

/// What else is known of the page after a press.
#[derive(Clone, Copy, Debug, Default)]
pub struct Aftermath {
    /// The form is there still or again, with what was put in it.
    pub keeps_values: bool,
    /// The page has emptied the form, and may now be marking its required fields.
    pub is_reset: bool,
    /// The press has brought up what the task needs next, or a notice of success from the server.
    pub leads_on: bool,
}

/// In page order. `own` are the task's words, which are no sign of trouble.
pub fn complaints<'a>(page: &'a Observation, own: &[String]) -> Vec<Complaint<'a>> {
    let (mut found, mut taken_until) = (Vec::new(), 0);
    for node in page.nodes().filter(|node| may_complain(*node)) {
        if node.index >= taken_until
            && let Some(complaint) = Complaint::of(node, own)
        {
            taken_until = if complaint.force > Force::Plain { node.index + node.size() } else { taken_until };
            found.push(complaint);
        }
        if found.len() == MOST_COMPLAINTS {
            break;
        }
    }
    found
}

/// The surest few, in one text.
pub fn summary<'c, 'a: 'c>(complaints: impl IntoIterator<Item = &'c Complaint<'a>>) -> Option<String> {
    let mut complaints: Vec<_> = complaints.into_iter().collect();
    let least = complaints.iter().map(|complaint| complaint.force).max()?.min(Force::Marked);
    let has_words = complaints.iter().any(|it| it.force >= least && !it.node.role().is_field());
    complaints.retain(|it| it.force >= least && !(has_words && it.node.role().is_field()));
    complaints.dedup_by(|one, other| one.words == other.words);
    Some(complaints.iter().take(MOST_QUOTED).map(|it| it.words.as_str()).collect::<Vec<_>>().join(" "))
}

fn is_announced(node: NodeRef) -> bool {
    matches!(node.role(), Role::Alert | Role::Status) || node.attribute("aria-live").is_some_and(|how| how != "off")
}

fn may_complain(node: NodeRef) -> bool {
    !node.is_text() && (stands_out(node) || is_note_in_form(node)) && node.is_visible() && !node.is_foreign()
}

fn stands_out(node: NodeRef) -> bool {
    let style = &node.style;
    let turns_red = || style.ink == Tone::Red && node.parent().is_some_and(|up| up.style.ink != Tone::Red);
    let is_declared = || is_announced(node) || node.role() == Role::Dialog || node.is("aria-invalid", "true");
    style.paper == Tone::Red || turns_red() || is_declared()
}

/// A small box at the top level of a form, or right above one.
fn is_note_in_form(node: NodeRef) -> bool {
    let end = node.index + node.size();
    let mut around = node.ancestors().take(2).chain(node.page.nodes_in(end..end + 2));
    !node.style.inline && node.size() < NOTE_NODES && around.any(|other| other.tag == "form")
}

impl<'a> Complaint<'a> {
    fn of(node: NodeRef<'a>, own: &[String]) -> Option<Self> {
        if node.role().is_field() {
            let words = format!("{} is marked as invalid.", quote(&node.display_name()));
            return node.is("aria-invalid", "true").then_some(Self { node, words, force: Force::Marked });
        }
        let is_prose =
            |text: NodeRef| text.control().is_none() && text.text().chars().filter(|it| it.is_alphabetic()).count() > 2;
        if node.text().len() > LONGEST || !node.texts().any(is_prose) || node.subtree().any(NodeRef::is_usable_field) {
            return None;
        }
        let has_tone = |tone| node.texts().filter(|text| is_prose(*text)).any(|text| text.tone() == tone);
        let is_red = node.style.paper == Tone::Red || has_tone(Tone::Red);
        if (has_tone(Tone::Green) && !is_red) || node.layer().is_some_and(NodeRef::talks_of_cookies) {
            return None;
        }
        let words = node.text().trim_matches(['×', '✕', ' ']).to_string();
        let trouble = trouble_in(&words, own);
        let force = match trouble {
            // A dialog that asks a question may warn of anything.
            _ if node.role() == Role::Dialog => {
                // Its buttons and its tables may speak of failures that are none of its own.
                let is_listed =
                    |text: NodeRef| text.ancestors().take_while(|up| *up != node).any(|up| up.role() == Role::Table);
                let said = node.texts().filter(|text| text.control().is_none() && !is_listed(*text));
                let trouble = trouble.and_then(|_| trouble_in(&Vec::from_iter(said.map(NodeRef::text)).join(" "), own));
                Some(Force::Fails).filter(|_| trouble == Some(Trouble::Certain) && !words.contains('?'))?
            }
            _ if !is_announced(node) && !node.ancestors().take(3).any(is_announced) && is_content(node) => return None,
            _ if !stands_out(node) => Some(Force::Plain).filter(|_| trouble == Some(Trouble::Certain) && !is_red)?,
            Some(Trouble::Certain) => Force::Fails,
            Some(Trouble::Possible) if is_red => Force::Objects,
            _ if is_red => Force::Marked,
            _ => Some(Force::Remark).filter(|_| node.role() == Role::Alert)?,
        };
        Some(Self { node, words, force })
    }

    /// Equal for the same words, in any document.
    pub fn digest(&self) -> u64 {
        hash(fold(&self.words))
    }

    /// Equal only until the page writes the words afresh.
    pub fn identity(&self) -> u64 {
        hash((self.digest(), self.node.texts().next().unwrap_or(self.node).id))
    }

    pub fn is_bad_news(&self) -> bool {
        self.force >= Force::Marked
    }

    pub fn is_outspoken(&self) -> bool {
        self.force >= Force::Objects
    }

    pub fn has(&self, phrase: &str) -> bool {
        has_phrase(&fold(&self.words), &fold(phrase))
    }

    /// Whether, having come with a press, it turns that press down.
    pub fn refuses(&self, after: Aftermath) -> bool {
        match self.force {
            Force::Fails => true,
            Force::Objects => !after.leads_on && (!after.is_reset || self.node.style.paper == Tone::Red),
            Force::Marked => {
                !after.leads_on && after.keeps_values && (is_announced(self.node) || is_by_field(self.node))
            }
            Force::Plain => !after.leads_on && after.keeps_values,
            Force::Remark => false,
        }
    }
}

fn is_by_field(node: NodeRef) -> bool {
    let is_beside = |field: NodeRef| field.is_usable_field() && field.bounds().distance(node.bounds()) <= BESIDE;
    node.form().is_some() || node.page.nodes().any(is_beside)
}

/// Red that is part of what the page is about: a state in a table, a badge, a label, a box of dangerous buttons.
fn is_content(node: NodeRef) -> bool {
    let record = node.ancestors().take(8).find(|up| up.is_record());
    let is_listed = record.is_some_and(|record| {
        record.texts().any(|text| text.tone() != Tone::Red)
            && !record.subtree().any(|it| it.is_text_entry() || it.tag == "select")
    });
    let is_badge = !node.text().contains(' ') && node.text().is_ascii() && !is_by_field(node);
    let is_label = node.lineage().take(3).any(|up| up.labelled_control().is_some() && up.text() == node.text());
    let offers_action = node.subtree().any(|it| it.role() == Role::Button && Words::are_risky(it.folded()));
    is_listed || is_badge || is_label || offers_action || node.lineage().any(|up| up.tag == "nav")
}
