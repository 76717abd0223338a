//! Whether words speak of a failure, or deny what stands beside them.

use crate::page::{Words, fold, has_phrase, words_of};

/// How many words from a phrase a negation still applies to it.
const REACH_BEFORE: usize = 4;
const REACH_AFTER: usize = 2;
const STEM: usize = 5;

/// Later variants are surer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trouble {
    /// "Declined" or "required", which may also be good news or plain advice.
    Possible,
    Certain,
}

/// What a text says of trouble, leaving out what it quotes and the task's `own` words: "Export fails" may be a title,
/// and "rejected" is what a press on "Reject" is for.
pub fn trouble_in(text: &str, own: &[String]) -> Option<Trouble> {
    let folded = fold(text);
    let unquoted = if folded.matches('"').count() > 1 {
        folded.split('"').step_by(2).collect::<Vec<_>>().join(" . ")
    } else {
        folded
    };
    let own: Vec<String> = own.iter().map(|words| fold(words)).filter(|words| words.len() > 2).collect();
    let is_alarming =
        |words: &&str| [Words::Failure, Words::Objection, Words::Not].iter().any(|list| list.occur_in(words));
    let harmless = own.iter().map(String::as_str).filter(is_alarming).chain(Words::NoTrouble.phrases().iter().copied());
    let rest =
        harmless.fold(unquoted, |rest, words| if has_phrase(&rest, words) { rest.replace(words, " . ") } else { rest });
    let is_asked_for = |phrase: &str| {
        let stem = phrase.get(..STEM).filter(|_| !phrase.contains(' '));
        stem.is_some_and(|stem| own.iter().any(|words| words_of(words).split(' ').any(|word| word.starts_with(stem))))
    };
    let objects = || Words::Objection.phrases().iter().any(|phrase| has_phrase(&rest, phrase) && !is_asked_for(phrase));
    match () {
        () if Words::Failure.occur_in(&rest) => Some(Trouble::Certain),
        () if objects() || Words::Not.occur_in(&rest) => Some(Trouble::Possible),
        () => None,
    }
}

/// Whether the folded words just before or after a phrase, in its own clause, deny it.
pub fn is_negated(before: &str, after: &str) -> bool {
    let ends_clause = |letter: char| ".,;:!?\"()|·•".contains(letter);
    let before = before.rsplit(ends_clause).next().and_then(|clause| clause.rsplit(" - ").next()).unwrap_or_default();
    let after = after.split(ends_clause).next().and_then(|clause| clause.split(" - ").next()).unwrap_or_default();
    let denies = |word: &str| Words::Not.include(word);
    // "No changes saved", and not "Invoice no 5 saved".
    let is_none = matches!(before.split_whitespace().rev().take(3).collect::<Vec<_>>()[..], [.., "no"])
        && !before.contains(|letter: char| letter.is_ascii_digit());
    is_none
        || before.split_whitespace().rev().take(REACH_BEFORE).any(denies)
        || after.split_whitespace().take(REACH_AFTER).take_while(|word| !matches!(*word, "and" | "do")).any(denies)
}
