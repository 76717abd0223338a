//! `--judge` and its kin: what follows a run.

use super::model::{self, ModelArgs};
use crate::commands::traces::TraceArgs;
use anyhow::{Context, Result};
use clap::Args;
use surefoot::services::model::Model;
use surefoot::services::review::Judging;
use surefoot::services::traces::TraceSettings;

#[derive(Args, Debug)]
pub struct ReviewArgs {
    /// Have a model judge the run even if none planned it
    #[arg(long)]
    judge: bool,
    /// Ask no model about the run once it has ended
    #[arg(long, conflicts_with = "judge")]
    no_judge: bool,
    #[command(flatten)]
    judge_model: JudgeArgs,
    #[command(flatten)]
    traces: TraceArgs,
}

#[derive(Args, Debug)]
pub struct JudgeArgs {
    /// The model that judges [default: the one that plans]
    #[arg(long, value_name = "PROVIDER:NAME", env = "SUREFOOT_JUDGE_MODEL")]
    judge_model: Option<String>,
    /// The judge's server [default: the planner's, if the provider is the same]
    #[arg(long, value_name = "URL", env = "SUREFOOT_JUDGE_MODEL_URL", hide_env_values = true)]
    judge_model_url: Option<String>,
}

pub struct Review {
    pub judging: Judging,
    /// Where it is not the planner.
    pub judge: Option<Model>,
    pub traces: Option<TraceSettings>,
}

impl ReviewArgs {
    /// Sends nothing.
    pub fn open(&self, planner: &ModelArgs, may_plan: bool) -> Result<Review> {
        let (judging, judge) = match () {
            () if self.judge => (Judging::Always, Some(self.judge_model.require(planner)?)),
            () if self.no_judge => (Judging::Never, None),
            // Steps are not judged unasked, so they are not refused for a key that is missing.
            () if !may_plan => (Judging::IfModelPlanned, None),
            () => (Judging::IfModelPlanned, self.judge_model.open(planner)?),
        };
        Ok(Review { judging, judge, traces: self.traces.open()? })
    }
}

impl JudgeArgs {
    pub fn require(&self, planner: &ModelArgs) -> Result<Model> {
        let judge = self.open(planner)?.map_or_else(|| planner.open(), |judge| Ok(Some(judge)))?;
        judge.context("judging needs a model: name one with --judge-model or --model")
    }

    fn open(&self, planner: &ModelArgs) -> Result<Option<Model>> {
        let Some(name) = self.judge_model.as_ref().filter(|name| !name.is_empty()) else { return Ok(None) };
        model::open("--judge-model", name, self.judge_model_url.clone().or_else(|| planner.url_for(name))).map(Some)
    }
}
