//! What the popup is shown of macros, settings and a recording.

use serde::{Deserialize, Serialize};

use super::model::{ModelSettings, Provider};
use crate::learn::{Macro, NotedStep, Recording, Teacher};
use crate::task::{Action, Step, Verb};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MacroView {
    pub id: String,
    pub goal: String,
    pub site: String,
    /// Where a replay begins if the tab is on another site.
    pub url: String,
    pub taught_by: Teacher,
    pub params: Vec<String>,
    pub secrets: Vec<String>,
    pub steps: Vec<StepView>,
    /// This user taught every step, so none will ask for approval.
    pub is_approved: bool,
    pub successes: u32,
    pub failures: u32,
    pub is_reliable: bool,
    /// Milliseconds since 1970.
    #[cfg_attr(feature = "typescript", ts(type = "number | null"))]
    pub expires_at: Option<u64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StepView {
    pub action: Verb,
    pub target: String,
    pub within: Option<String>,
    pub value: Option<String>,
}

/// The model's settings without the key, which no client is ever sent.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct ModelView {
    pub provider: Provider,
    pub name: String,
    pub url: Option<String>,
    pub has_key: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RecordingView {
    pub site: String,
    /// The tab's document is being listened to.
    pub is_listening: bool,
    pub steps: Vec<RecordedStepView>,
    pub omissions: Vec<String>,
    /// Once it has stopped: texts of the page that may show success.
    pub phrases: Option<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct RecordedStepView {
    pub step: StepView,
    pub is_secret: bool,
    /// The text that may become a parameter, and a name for that.
    pub variable: Option<String>,
    pub placeholder: String,
}

impl From<&Macro> for MacroView {
    fn from(known: &Macro) -> Self {
        let path = known.steps.first().map(|first| &*first.seen.path);
        let path = path.filter(|path| path.starts_with('/') && !path.contains('*')).unwrap_or("/");
        Self {
            id: known.id(),
            goal: known.goal.clone(),
            site: known.site.clone(),
            url: format!("{}{path}", known.site),
            taught_by: known.taught_by,
            params: known.params().into_iter().map(String::from).collect(),
            steps: known.steps.iter().map(|step| (&step.step).into()).collect(),
            secrets: known.secrets.keys().cloned().collect(),
            is_approved: known.steps.iter().all(|step| step.by_person),
            successes: known.successes,
            failures: known.failures,
            is_reliable: known.is_reliable(),
            expires_at: known.expires_at(),
        }
    }
}

impl From<&Step> for StepView {
    fn from(step: &Step) -> Self {
        let value = match &step.action {
            Action::Fill { value, .. } => Some(value.to_string()),
            Action::Upload { file: other, .. } | Action::Drag { to: other, .. } => Some(other.clone()),
            _ => None,
        };
        Self { action: step.verb(), target: step.subject().into(), within: step.within.clone(), value }
    }
}

impl From<ModelSettings> for ModelView {
    fn from(ModelSettings { provider, name, url, key }: ModelSettings) -> Self {
        Self { provider, name, url, has_key: key.is_some() }
    }
}

impl RecordingView {
    pub fn new(recording: &Recording, is_listening: bool) -> Self {
        let view = |noted: &NotedStep| RecordedStepView {
            step: (&noted.step).into(),
            is_secret: noted.is_secret,
            variable: noted.variable(),
            placeholder: noted.placeholder(),
        };
        Self {
            site: recording.site.clone(),
            is_listening,
            steps: recording.steps.iter().map(view).collect(),
            omissions: recording.omissions.clone(),
            phrases: recording.ending.as_ref().map(|ending| ending.phrases.clone()),
        }
    }
}
