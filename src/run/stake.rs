//! What a person needs to know before they approve a risky step.

use serde::{Deserialize, Serialize};

use crate::page::{NodeRef, Role, Words, fold, has_price};
use crate::state::Run;
use crate::task::{Action, Risk, Value};

const MOST_LINES: usize = 10;
const MOST_VALUES: usize = 12;
const LONGEST_LINE: usize = 160;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Stake {
    /// The page's own words: the amounts and items nearest to a paying button, or the row that another acts on.
    pub lines: Vec<String>,
    /// What the run has entered, by label.
    pub values: Vec<(String, String)>,
}

impl Stake {
    pub(super) fn of(run: &Run, target: Option<NodeRef>, risk: Risk) -> Self {
        let lines = match (target, risk) {
            (Some(button), Risk::Pay) => amounts_near(button).into_iter().map(line_of).collect(),
            (Some(button), _) => Vec::from_iter(button.ancestors().take_while(is_short).filter(is_subject).last()),
            (None, _) => Vec::new(),
        };
        let lines: indexmap::IndexSet<_> = lines.into_iter().map(words_in).collect();
        let entered = run.route.steps.iter().filter_map(|taken| match &taken.step.action {
            Action::Fill { label, value } => Some((run.text(label), shown(run, label, value))),
            _ => None,
        });
        let mut values = Vec::from_iter(entered.collect::<indexmap::IndexMap<_, _>>());
        values.drain(..values.len().saturating_sub(MOST_VALUES));
        Self { lines: lines.into_iter().collect(), values }
    }

    pub fn texts_mut(&mut self) -> impl Iterator<Item = &mut String> {
        self.lines.iter_mut().chain(self.values.iter_mut().flat_map(|(label, value)| [label, value]))
    }
}

/// The texts that show an amount of money, in page order.
pub(super) fn amounts_near(button: NodeRef) -> Vec<NodeRef> {
    let has_cents = |word: &str| {
        let parts = word.rsplit_once(['.', ',']).filter(|(_, cents)| cents.len() == 2);
        parts.is_some_and(|(whole, cents)| whole.parse::<u32>().is_ok() && cents.parse::<u8>().is_ok())
    };
    let is_amount = |it: &NodeRef| !it.is_foreign() && (has_price(it.text()) || it.text().split(' ').any(has_cents));
    let mut amounts: Vec<_> = button.page.root().texts().map(NodeRef::phrase).filter(is_amount).collect();
    amounts.dedup();
    amounts.sort_by_cached_key(|it| (button.common_ancestor(*it).size(), it.index.abs_diff(button.index)));
    amounts.truncate(MOST_LINES);
    amounts.sort_by_key(|amount| amount.index);
    amounts
}

fn is_short(node: &NodeRef) -> bool {
    node.text().len() <= LONGEST_LINE
}

fn is_subject(node: &NodeRef) -> bool {
    node.is_record() || node.role() == Role::Dialog
}

/// An amount with what it is for.
fn line_of(amount: NodeRef) -> NodeRef {
    let mut around = amount.lineage().take_while(is_short);
    let is_told = |up: &NodeRef| up.text().chars().filter(|letter| letter.is_alphabetic()).count() > 3;
    around.clone().find(|up| up.is_record()).or_else(|| around.find(is_told)).unwrap_or(amount)
}

/// A quantity is often in a field.
fn words_in(line: NodeRef) -> String {
    let word = |node: NodeRef| match () {
        () if node.is_text() => Some(node.text().to_string()),
        () => ((node.is_text_entry() || node.tag == "select") && node.is_visible()).then(|| node.held_text()),
    };
    let words: Vec<_> = line.subtree().filter_map(word).filter(|word| !word.is_empty()).collect();
    words.join(" ").chars().take(2 * LONGEST_LINE).collect()
}

fn shown(run: &Run, label: &str, value: &Value) -> String {
    let (template, label) = (value.to_string(), fold(label));
    let is_private = run.route.passwords.contains(&template) || Words::SecretField.occur_in(&label);
    if is_private { "••••".into() } else { run.text(&template).chars().take(LONGEST_LINE).collect() }
}
