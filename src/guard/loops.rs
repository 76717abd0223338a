//! Loops are judged by state, not by count: repeating is fine while each repeat starts from somewhere new.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

const MOST_TRIES: usize = 200;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Loops(Vec<Try>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Try {
    state: u64,
    key: u64,
    pub name: String,
    /// It changed nothing.
    pub is_dead: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Circle {
    #[error("it did nothing before, and the page is as it was then")]
    Dead,
    #[error("it has twice led round to this very state")]
    Twice,
}

impl Loops {
    pub fn record(&mut self, state: u64, key: u64, name: String) {
        self.0.push(Try { state, key, name, is_dead: false });
        self.0.drain(..self.0.len().saturating_sub(MOST_TRIES));
    }

    pub fn mark_last_dead(&mut self) {
        self.0.last_mut().into_iter().for_each(|last| last.is_dead = true);
    }

    /// Being in this state again, each of these either did nothing or led back.
    pub fn tried_from(&self, state: u64) -> impl Iterator<Item = &Try> + Clone {
        self.0.iter().filter(move |it| it.state == state)
    }

    /// Why it may not be tried from this state again. A second try is often meant, as when a menu is opened anew.
    pub fn objection(&self, state: u64, key: u64) -> Option<Circle> {
        let mut repeats = self.tried_from(state).filter(|it| it.key == key);
        if repeats.clone().any(|it| it.is_dead) { Some(Circle::Dead) } else { repeats.nth(1).map(|_| Circle::Twice) }
    }

    /// The names of those that would be refused from this state.
    pub fn refused_from(&self, state: u64) -> Vec<String> {
        let refused = self.tried_from(state).filter(|it| self.objection(state, it.key).is_some());
        refused.map(|it| it.name.clone()).collect::<BTreeSet<_>>().into_iter().collect()
    }

    /// How many tries ago the page was last in this state.
    pub fn period(&self, state: u64) -> Option<usize> {
        self.0.iter().rev().position(|it| it.state == state).map(|distance| distance + 1)
    }
}
