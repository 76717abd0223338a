//! Who picks the next action: the task's steps, a macro, a model or an outside client. Each is a [`Planner`].

mod claim;
mod client;
mod lesson;
mod model;
mod naming;
mod planner;
mod points;
mod replay;
mod setup;
mod written;

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

pub use client::{Account, Finish, Handover, Order, Show, Shown};
pub use lesson::Lesson;
pub use model::{Briefing, Command, Consultation, Decision, Move, PAGE_LIMIT, Prediction};
pub(crate) use planner::{Answer, Planner, Proposal, Question};
pub use setup::{Plan, Recalled};
pub(crate) use written::Written;

use crate::state::{Run, Script, Source, Stop};
use client::Client;
use model::Model;
use replay::Replay;

/// It dereferences to the one whose turn it is.
#[derive(Serialize, Deserialize)]
pub(crate) enum AnyPlanner {
    Steps(Written),
    Macro(Replay),
    Model(Model),
    Client(Client),
}

impl AnyPlanner {
    /// Also gives the run its first script.
    pub fn choose(run: &mut Run, plan: &mut Plan) -> Result<Self, Stop> {
        let model = plan.has_model.then(|| Model::new(plan));
        Ok(match (&plan.client, &mut plan.recalled, model) {
            (Some(handover), ..) => Self::Client(Client::new(run, handover)),
            (.., model) if !run.task.steps.is_empty() => Self::Steps(Written::new(run, model)),
            (_, Some(recalled), model) => Self::Macro(Replay::new(run, recalled, model)),
            (_, None, Some(model)) => {
                run.script = Script::new(Source::Model, []);
                Self::Model(model)
            }
            _ => {
                let why = plan.why_not.as_deref().unwrap_or("this goal has not been taught on this site");
                return Err(Stop::NoPlanner(why.into()));
            }
        })
    }
}

impl Deref for AnyPlanner {
    type Target = dyn Planner;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::Model(model) | Self::Macro(Replay { model: Some(model), has_handed_over: true }) => model,
            Self::Macro(replay) => replay,
            Self::Steps(steps) => steps,
            Self::Client(client) => client,
        }
    }
}

impl DerefMut for AnyPlanner {
    fn deref_mut(&mut self) -> &mut Self::Target {
        match self {
            Self::Model(model) | Self::Macro(Replay { model: Some(model), has_handed_over: true }) => model,
            Self::Macro(replay) => replay,
            Self::Steps(steps) => steps,
            Self::Client(client) => client,
        }
    }
}
