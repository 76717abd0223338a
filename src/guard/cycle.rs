//! Loops are judged by state, not by count: repeating is fine while each repeat reaches somewhere new.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Visited(Vec<u64>);

impl Visited {
    /// Records a state's digest. If it has been here before, returns how many moves the way round took.
    pub fn visit(&mut self, digest: u64) -> Option<usize> {
        let period = self.0.iter().rev().position(|earlier| *earlier == digest).map(|distance| distance + 1);
        self.0.push(digest);
        period
    }
}
