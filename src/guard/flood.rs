//! Floods: like reads that come too close together to have a rhythm, such as a ticker's. One of them is always open, so
//! nothing may wait for them.

use serde::{Deserialize, Serialize};

use super::Request;
use crate::timing::PROMPT_MS;

/// It takes this many, over this long and with no input between. Keys and bursts set off runs of reads too.
const FEWEST_READS: u32 = 10;
const SHORTEST_MS: u32 = 450;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Floods(Vec<Series>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Series {
    shape: u64,
    first_at: u32,
    last_at: u32,
    count: u32,
}

impl Series {
    fn is_flood(&self) -> bool {
        self.count >= FEWEST_READS && self.last_at.saturating_sub(self.first_at) >= SHORTEST_MS
    }
}

impl Floods {
    pub fn input(&mut self) {
        self.0.retain(Series::is_flood);
    }

    /// Says whether the request belongs to a flood.
    pub fn sent(&mut self, request: &Request, at: u32) -> bool {
        if !request.is_data_read() {
            return false;
        }
        self.0.retain(|series| at.saturating_sub(series.last_at) < PROMPT_MS);
        let Some(series) = self.0.iter_mut().find(|series| series.shape == request.shape) else {
            self.0.push(Series { shape: request.shape, first_at: at, last_at: at, count: 1 });
            return false;
        };
        (series.last_at, series.count) = (at, series.count + 1);
        series.is_flood()
    }
}
