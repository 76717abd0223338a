//! Loops are judged by state, not by count: repeating is fine while each repeat starts from somewhere new.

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

impl Loops {
    pub fn record(&mut self, state: u64, key: u64, name: String) {
        self.0.push(Try { state, key, name, is_dead: false });
        self.0.drain(..self.0.len().saturating_sub(MOST_TRIES));
    }

    pub fn mark_last_dead(&mut self) {
        self.0.last_mut().into_iter().for_each(|last| last.is_dead = true);
    }

    /// Being in this state again, each of these either did nothing or led back.
    pub fn tried_from(&self, state: u64) -> impl Iterator<Item = &Try> {
        self.0.iter().filter(move |it| it.state == state)
    }

    pub fn repeats(&self, state: u64, key: u64) -> impl Iterator<Item = &Try> {
        self.tried_from(state).filter(move |it| it.key == key)
    }

    /// How many tries ago the page was last in this state.
    pub fn period(&self, state: u64) -> Option<usize> {
        self.0.iter().rev().position(|it| it.state == state).map(|distance| distance + 1)
    }
}
