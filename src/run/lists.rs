//! The lists that grow with a run. A checkpoint leaves out as much of each as its receiver has already, so that the
//! thousandth step costs what the first did.

use std::mem::swap;
use std::rc::Rc;

use serde::{Deserialize, Serialize};

use super::journal::Journal;
use crate::guard::{Commit, Exchange};
use crate::state::{Cue, Item, Taken, TraceEntry};
use crate::task::Step;

macro_rules! lists {
    ($($name:ident: $item:ty),+) => {
        #[derive(Clone, Default, Serialize, Deserialize)]
        pub struct Lists {
            $($name: Vec<$item>),+
        }

        /// How many items are left out at the start of each list.
        #[derive(Clone, Copy, Default, Serialize, Deserialize)]
        pub struct Omitted {
            $(pub $name: usize),+
        }

        impl Lists {
            pub fn items(&self) -> usize {
                0 $(+ self.$name.len())+
            }

            /// Each list from where it first differs from `known`.
            pub fn beyond(&self, known: &Self) -> (Omitted, Self) {
                let omitted = Omitted {
                    $($name: self.$name.iter().zip(&known.$name).take_while(|(new, old)| new == old).count()),+
                };
                (omitted, Self { $($name: self.$name[omitted.$name..].to_vec()),+ })
            }

            /// Brings the known lists up to date. Doing so twice does no harm.
            pub fn amend(&mut self, omitted: Omitted, ends: Self) {
                $(self.$name.truncate(omitted.$name); self.$name.extend(ends.$name);)+
            }
        }
    };
}

lists! {
    trace: TraceEntry, route: Taken, exchanges: Exchange, commits: Commit,
    task_steps: Step, steps: Step, cues: Cue, rows: Rc<[String]>, rounds: Item
}

impl Journal {
    /// Leaves the run with the lists given, and gives those that it had.
    pub fn replace_lists(&mut self, mut lists: Lists) -> Lists {
        let run = &mut self.run;
        swap(&mut run.trace, &mut lists.trace);
        swap(&mut run.route.steps, &mut lists.route);
        swap(&mut run.traffic.exchanges, &mut lists.exchanges);
        swap(&mut run.ledger.commits, &mut lists.commits);
        swap(&mut run.task.steps, &mut lists.task_steps);
        swap(&mut run.script.steps, &mut lists.steps);
        swap(&mut run.script.cues, &mut lists.cues);
        swap(&mut run.data.rows, &mut lists.rows);
        swap(&mut run.items, &mut lists.rounds);
        lists
    }

    /// Makes an abridged run whole.
    pub fn restore(&mut self, mut known: Lists, omitted: Omitted) {
        known.amend(omitted, self.replace_lists(Lists::default()));
        self.replace_lists(known);
    }
}
