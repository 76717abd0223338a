//! What the benchmark found, as `docs/bench.md` describes it.

use super::case::Phase;
use serde::Serialize;
use surefoot::run::Report;
use surefoot::state::Status;

const VERSION: u32 = 1;

#[derive(Serialize)]
pub struct Results {
    version: u32,
    /// `steps` or `model`.
    taught_by: &'static str,
    pub model: Option<String>,
    pub budget: Option<u32>,
    /// More than there are `tasks`, if the benchmark was stopped.
    pub chosen: usize,
    pub passed: usize,
    pub cold: Figures,
    pub warm: Figures,
    pub tasks: Vec<TaskResult>,
}

#[derive(Serialize)]
pub struct TaskResult {
    pub name: String,
    pub passed: bool,
    pub cold: Attempt,
    /// There is no warm run when the cold one taught nothing.
    pub warm: Option<Attempt>,
}

/// One run, with its app's verdict.
#[derive(Serialize)]
pub struct Attempt {
    /// Its id in memory.
    pub run: String,
    pub status: Status,
    /// Empty for a run that passed.
    pub problems: Vec<String>,
    #[serde(flatten)]
    pub figures: Figures,
}

/// Of one run, or added up.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Figures {
    pub runs: u32,
    pub successes: u32,
    pub false_dones: u32,
    pub steps: usize,
    pub macro_hits: u32,
    pub model_calls: u32,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub elapsed_ms: u64,
}

impl Results {
    pub fn new(model: Option<String>, budget: Option<u32>, chosen: usize) -> Self {
        let taught_by = if model.is_some() { "model" } else { "steps" };
        let (cold, warm) = Default::default();
        Self { version: VERSION, taught_by, model, budget, chosen, passed: 0, cold, warm, tasks: Vec::new() }
    }

    pub fn add(&mut self, task: TaskResult) {
        self.passed += usize::from(task.passed);
        self.cold.add(task.cold.figures);
        self.warm.add(task.warm.as_ref().map(|warm| warm.figures).unwrap_or_default());
        self.tasks.push(task);
    }
}

impl TaskResult {
    pub fn new(name: String, cold: Attempt, warm: Option<Attempt>) -> Self {
        let passed = cold.problems.is_empty() && warm.as_ref().is_some_and(|warm| warm.problems.is_empty());
        Self { name, passed, cold, warm }
    }

    /// The first thing that went wrong.
    pub fn problem(&self) -> Option<String> {
        let first = |phase: Phase, run: &Attempt| Some(format!("{}: {}", phase.name(), run.problems.first()?));
        first(Phase::Cold, &self.cold).or_else(|| match &self.warm {
            Some(warm) => first(Phase::Warm, warm),
            None => Some("the cold run left no macro to replay".into()),
        })
    }
}

impl Attempt {
    /// `faults` are what the app's server found wrong.
    pub fn new(phase: Phase, run: String, report: &Report, faults: Vec<String>) -> Self {
        let is_claimed = report.status == Status::Complete;
        let is_false_done = is_claimed && !faults.is_empty();
        let mut problems = Vec::new();
        if !is_claimed {
            problems.push(report.reason.clone().unwrap_or("it did not complete".into()));
        }
        problems.extend(faults.iter().map(|fault| format!("the server says: {fault}")));
        match phase {
            Phase::Cold if report.macro_hits > 0 => problems.push("it had help from memory".into()),
            Phase::Warm if report.model_calls > 0 => problems.push("it needed the model".into()),
            Phase::Warm if report.macro_hits == 0 => problems.push("it took nothing from memory".into()),
            _ => {}
        }
        let figures = Figures {
            runs: 1,
            successes: problems.is_empty().into(),
            false_dones: is_false_done.into(),
            steps: report.trace.len(),
            macro_hits: report.macro_hits,
            model_calls: report.model_calls,
            input_tokens: report.tokens.input.into(),
            output_tokens: report.tokens.output.into(),
            elapsed_ms: report.elapsed_ms.into(),
        };
        Self { run, status: report.status, problems, figures }
    }
}

impl Figures {
    fn add(&mut self, other: Self) {
        self.runs += other.runs;
        self.successes += other.successes;
        self.false_dones += other.false_dones;
        self.steps += other.steps;
        self.macro_hits += other.macro_hits;
        self.model_calls += other.model_calls;
        self.input_tokens += other.input_tokens;
        self.output_tokens += other.output_tokens;
        self.elapsed_ms += other.elapsed_ms;
    }
}

#[cfg(test)]
mod tests {
    use surefoot::run::DriverKind;

    use super::*;

    fn outcome(phase: Phase, status: Status, (macro_hits, model_calls): (u32, u32), faults: &[&str]) -> Attempt {
        let report = Report::before_start(DriverKind::Browser, status, "why".into());
        let faults = faults.iter().map(ToString::to_string).collect();
        Attempt::new(phase, String::new(), &Report { macro_hits, model_calls, ..report }, faults)
    }

    #[test]
    fn a_run_succeeds_only_if_it_and_the_server_say_so() {
        let counts = |status, faults| {
            let Figures { successes, false_dones, .. } = outcome(Phase::Cold, status, (0, 3), faults).figures;
            (successes, false_dones)
        };
        assert_eq!(counts(Status::Complete, &[]), (1, 0));
        assert_eq!(counts(Status::Complete, &["missing: send"]), (0, 1));
        assert_eq!(counts(Status::Unverified, &[]), (0, 0));
        assert_eq!(counts(Status::Stalled, &["missing: send"]), (0, 0));
    }

    #[test]
    fn a_task_passes_only_cold_and_then_from_memory_alone() {
        let problem = |cold, warm: Option<_>| {
            let run = |phase, counts| outcome(phase, Status::Complete, counts, &[]);
            let task = TaskResult::new(String::new(), run(Phase::Cold, cold), warm.map(|warm| run(Phase::Warm, warm)));
            assert_eq!(task.passed, task.problem().is_none());
            task.problem().unwrap_or_default()
        };
        assert_eq!(problem((0, 3), Some((4, 0))), "");
        assert_eq!(problem((4, 0), Some((4, 0))), "cold: it had help from memory");
        assert_eq!(problem((0, 3), Some((2, 1))), "warm: it needed the model");
        assert_eq!(problem((0, 3), Some((0, 0))), "warm: it took nothing from memory");
        assert_eq!(problem((0, 3), None), "the cold run left no macro to replay");
    }
}
