//! The one path that a run takes once it has ended, whoever started it.

use std::pin::pin;

use futures_util::future::{Either, select};

use super::{PastFailure, Reviewer, note};
use crate::learn::{Series, SeriesEnd, StageKind};
use crate::plan::Lesson;
use crate::services::clock::unix_ms;
use crate::services::memory::{Memory, RunRecord};
use crate::services::store::{Store, StoreError};
use crate::services::{Redactor, recall};
use crate::task::Task;

pub struct EndedRun {
    pub record: RunRecord,
    pub task: Task,
    /// It has passed the redactor.
    pub lesson: Option<Lesson>,
    pub redactor: Redactor,
    /// Its job's key and its own name, in the record of what may have been sent.
    pub entry: Option<(String, String)>,
    /// What Weave has told of earlier failures.
    pub past: Option<Vec<PastFailure>>,
}

/// None of these changes the run's result.
#[derive(Debug, thiserror::Error)]
pub enum NotRemembered {
    #[error("cannot note how the run ended: {0}")]
    Ending(StoreError),
    #[error("cannot remember the route: {0}")]
    Route(StoreError),
    #[error("cannot record the run: {0}")]
    Record(StoreError),
}

impl EndedRun {
    /// Makes it an attempt of auto-improve, and gives its place.
    pub fn join(&mut self, series: Series) -> Series {
        self.record.series.insert(series.after(&self.record.report, self.task.repeatable)).clone()
    }

    /// For an attempt of auto-improve: the next, or why there is none.
    pub fn next_attempt(&self) -> Option<Result<Series, SeriesEnd>> {
        self.record.series.as_ref().map(Series::next)
    }

    pub fn stop_series(&mut self, end: SeriesEnd) {
        self.record.series.iter_mut().for_each(|series| series.stop(end));
    }

    /// Notes how the run ended, learns its route and records it. Only then is a model asked about it, since the
    /// process may be stopped meanwhile. `on_record` is the host's turn between the two. An interruption ends the
    /// review and any series.
    pub async fn conclude(
        &mut self,
        memory: &Memory<impl Store>,
        reviewer: Reviewer<'_>,
        is_delivered: bool,
        on_record: impl AsyncFnOnce(&RunRecord) -> Result<(), StoreError>,
        interruption: impl Future,
    ) -> Vec<NotRemembered> {
        let mut failures = Vec::new();
        if let Some((key, name)) = &self.entry {
            let settled = memory.settle_run(key, name, &(&self.record.report).into(), is_delivered).await;
            failures.extend(settled.err().map(NotRemembered::Ending));
        }
        failures.extend(self.learn_route(memory).await.err().map(NotRemembered::Route));
        self.record.model = reviewer.planner.filter(|_| !self.record.turns.is_empty()).map(|it| it.name().into());
        let recorded = async {
            memory.record_run(self.record.clone()).await?;
            on_record(&self.record).await
        };
        let (recorded, stages) = (recorded.await, self.record.stages.len());

        let review = reviewer.review(memory, &mut self.record, &self.task, &self.redactor, self.past.take());
        let is_interrupted = matches!(select(pin!(review), pin!(interruption)).await, Either::Right(_));
        if is_interrupted {
            self.stop_series(SeriesEnd::Cancelled);
        }
        let is_amended = recorded.is_ok() && (is_interrupted || self.record.stages.len() > stages);
        let recorded = if is_amended { memory.amend_run(&self.record).await } else { recorded };
        failures.extend(recorded.err().map(NotRemembered::Record));
        failures
    }

    async fn learn_route(&mut self, memory: &Memory<impl Store>) -> Result<(), StoreError> {
        let began = unix_ms();
        if let Some(lesson) = &self.lesson
            && let Some(outcome) = recall::learn(memory, &self.task, lesson, began).await?
        {
            note(&mut self.record, StageKind::LearnMacro, began, None, Ok(outcome));
        }
        Ok(())
    }
}
