//! The steps of a route that only sign in, which a replay is to take only when the page asks for them.

use std::ops::Range;

use super::{Macro, MacroStep};
use crate::page::{Words, fold};
use crate::proof::is_sign_in_address;
use crate::task::{Step, Verb, placeholders};

impl Macro {
    /// `signs_in` says of each step whether it is the press that sends a sign-in.
    pub(super) fn set_sign_in_apart(&mut self, signs_in: &[bool]) {
        let Some(stretch) = stretch_of(&self.steps, signs_in) else { return };
        let (own, before) = (&self.steps[stretch.clone()], self.steps[..stretch.start].last());
        let says = |words: Words, it: &MacroStep| words.occur_in(&fold(it.step.subject()));
        // Whoever is signed in may not be the user that the goal, or a second sign-in, means.
        let names_user = own
            .iter()
            .flat_map(|it| it.step.templates())
            .flat_map(placeholders)
            .any(|name| !self.secrets.contains_key(name) && placeholders(&self.goal).any(|named| named == name));
        let changes_user =
            signs_in[stretch.end..].contains(&true) || self.steps.iter().any(|it| says(Words::SignOut, it));
        // The task's steps vouch for its sign-in, so they must be of one author.
        let has_one_author = self.steps.iter().all(|it| it.by_person == own[0].by_person);
        let is_in_passing = stretch.end < self.steps.len() && before.is_none_or(|it| it.step.verb() != Verb::Goto);
        if self.sign_in.is_empty() && is_in_passing && has_one_author && !names_user && !changes_user {
            self.sign_in = self.steps.drain(stretch).map(|it| it.step).collect();
        }
    }
}

/// From the link that leads to the form, to the last stage that follows it, such as a code.
fn stretch_of(steps: &[MacroStep], signs_in: &[bool]) -> Option<Range<usize>> {
    let is_fill = |index: usize| steps[index].step.verb() == Verb::Fill;
    let is_press = |step: &Step| step.verb() == Verb::Click || step.activates();
    let is_on_its_page =
        |index: usize| (is_fill(index) || is_press(&steps[index].step)) && is_sign_in_address(&steps[index].seen.path);
    let press = (1..steps.len()).find(|index| signs_in[*index] && is_fill(index - 1))?;
    let is_in_form = |index: &usize| is_fill(*index) && steps[*index].seen.path == steps[press].seen.path;
    let form = (0..press).rev().take_while(|index| is_in_form(index) || is_on_its_page(*index)).last()?;
    let leads_there = |index: &usize| {
        let step = &steps[*index].step;
        step.verb() == Verb::Click && Words::SignIn.occur_in(&fold(step.subject()))
    };
    let start = form.checked_sub(1).filter(leads_there).unwrap_or(form);
    let later = (press + 1..steps.len()).take_while(|index| is_on_its_page(*index));
    let end = later.filter(|index| !is_fill(*index) && is_fill(index - 1)).last().unwrap_or(press) + 1;
    (steps[start].step.verb() != Verb::Press).then_some(start..end)
}
