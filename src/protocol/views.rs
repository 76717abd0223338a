//! What the popup is shown of macros, settings and a recording.

use serde::{Deserialize, Serialize};

use super::model::{ModelSettings, Provider};
use crate::learn::{Macro, MacroEdit, NotedStep, Recording, Teacher};
use crate::task::{Action, Expect, Step, Verb, placeholders};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct MacroView {
    pub id: String,
    pub goal: String,
    pub site: String,
    /// Where a replay begins.
    pub url: String,
    pub taught_by: Teacher,
    /// In the order of their use.
    pub params: Vec<ParamView>,
    pub secrets: Vec<String>,
    /// Those of its secrets that a user who is signed in need not give.
    pub sign_in_secrets: Vec<String>,
    pub sign_in: Vec<StepView>,
    pub steps: Vec<StepView>,
    /// What shows success, in words.
    pub evidence: String,
    /// Where an edit begins.
    pub edit: MacroEdit,
    pub task_file: String,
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
pub struct ParamView {
    pub name: String,
    pub example: Option<String>,
    pub kind: ParamKind,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "snake_case")]
pub enum ParamKind {
    Text,
    Date,
    File,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct StepView {
    pub action: Verb,
    pub target: String,
    pub within: Option<String>,
    pub value: Option<String>,
    /// The rest of what it does, in words.
    pub details: Vec<String>,
    /// The steps within it, by their keys in a task file.
    pub blocks: Vec<(String, Vec<StepView>)>,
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
    /// When it began, which tells it from any other.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub id: u64,
    pub site: String,
    pub is_discarded: bool,
    /// The tab's document is being listened to.
    pub is_listening: bool,
    pub steps: Vec<RecordedStepView>,
    pub omissions: Vec<String>,
    /// Once it has stopped: what appeared after the last step, the likeliest sign of success first.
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
        let uploads = known.steps.iter().flat_map(|it| it.step.walk()).filter(|step| step.verb() == Verb::Upload);
        let files: Vec<_> =
            uploads.flat_map(|step| step.templates().into_iter().skip(1)).flat_map(placeholders).collect();
        let param = |name: &str| {
            let example = known.examples.get(name).or(known.fixed.get(name)).cloned();
            let is_date = |text: &str| text.len() == "YYYY-MM-DD".len() && text.parse::<jiff::civil::Date>().is_ok();
            let kind = match () {
                () if files.contains(&name) => ParamKind::File,
                () if example.as_deref().is_some_and(is_date) => ParamKind::Date,
                () => ParamKind::Text,
            };
            ParamView { name: name.into(), example, kind }
        };
        Self {
            id: known.id(),
            goal: known.goal.clone(),
            site: known.site.clone(),
            url: known.url(),
            taught_by: known.taught_by,
            params: known.params().into_iter().map(param).collect(),
            sign_in: known.sign_in.iter().map(Into::into).collect(),
            steps: known.steps.iter().map(|step| (&step.step).into()).collect(),
            secrets: known.secrets.keys().cloned().collect(),
            sign_in_secrets: known.secrets.keys().filter(|name| known.only_signs_in_with(name)).cloned().collect(),
            evidence: conditions(&known.expect).collect::<Vec<_>>().join(", and "),
            edit: known.as_edit(),
            task_file: known.task_file(),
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
            Action::Upload { files, .. } => Some(files.join(", ")),
            Action::Drag { to, .. } => Some(to.clone()),
            _ => None,
        };
        let block = |(key, steps): (&str, &[Step])| (key.into(), steps.iter().map(Self::from).collect());
        let blocks = step.blocks().into_iter().filter(|(_, steps)| !steps.is_empty()).map(block).collect();
        let (mut target, mut details) = (step.subject().to_string() + &step.manner(), Vec::new());
        match &step.action {
            Action::Click(click) => {
                details.extend(
                    [(2, "as a double click"), (3, "as a triple click")]
                        .iter()
                        .find(|it| it.0 == click.count)
                        .map(|it| it.1.into()),
                );
                details.extend(click.until.as_ref().map(|text| format!("until the page shows “{text}”")));
                details.extend(click.prompt.as_ref().map(|text| format!("and answer “{text}”")));
            }
            Action::Expect(condition) | Action::If { condition, .. } => {
                target = conditions(condition).collect::<Vec<_>>().join(", and ");
            }
            Action::Extract { next: Some(next), .. } => details.push(format!("turning pages with “{next}”")),
            _ => {}
        }
        details.extend(step.approves_confirm().then(|| "and accept the page's question".into()));
        details.extend(step.binds().map(|name| format!("as {{{{{name}}}}}")));
        Self { action: step.verb(), target, within: step.within.clone(), value, details, blocks }
    }
}

fn conditions(expect: &Expect) -> impl Iterator<Item = String> {
    let Expect { text, url, selector, gone, download, within, color } = expect;
    let all = [
        ("the page shows", text),
        ("the page no longer shows", gone),
        ("that is in", within),
        ("the address has", url),
        ("the page has an element like", selector),
        ("a download is named", download),
        ("its colour is", color),
    ];
    all.into_iter().filter_map(|(words, value)| Some(format!("{words} “{}”", value.as_ref()?)))
}

impl From<ModelSettings> for ModelView {
    fn from(ModelSettings { provider, name, url, key }: ModelSettings) -> Self {
        Self { provider, name, url, has_key: key.is_some() }
    }
}

impl RecordingView {
    pub fn new(id: u64, recording: &Recording, is_listening: bool, is_discarded: bool) -> Self {
        let view = |(noted, placeholder): (&NotedStep, String)| RecordedStepView {
            step: (&noted.step).into(),
            is_secret: noted.is_secret,
            variable: noted.variable(),
            placeholder,
        };
        Self {
            id,
            site: recording.site.clone(),
            is_discarded,
            is_listening,
            steps: recording.steps.iter().zip(recording.placeholders()).map(view).collect(),
            omissions: recording.omissions().cloned().collect(),
            phrases: recording.has_ended().then(|| recording.suggestions()),
        }
    }
}
