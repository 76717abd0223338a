//! The results for a person to read.

use anyhow::Result;

use super::results::{Attempt, Figures, Results};
use crate::terminal::{print_line, print_table};

const HEADS: [&str; 8] = ["TASK", "RUN", "RESULT", "FALSE DONES", "STEPS", "MODEL CALLS", "TOKENS", "SECONDS"];

pub fn print(results: &Results) -> Result<()> {
    let runs = results.tasks.iter().flat_map(|task| {
        let warm = match &task.warm {
            Some(warm) => row("", "warm", verdict(warm), warm.figures),
            None => ["", "warm", "not run", "", "", "", "", ""].map(String::from),
        };
        [row(&task.name, "cold", verdict(&task.cold), task.cold.figures), warm]
    });
    let total = |name, phase, sum: Figures| row(name, phase, &format!("{} of {}", sum.successes, results.chosen), sum);
    print_table(HEADS, runs.chain([total("All", "cold", results.cold), total("", "warm", results.warm)]))?;

    print_line("")?;
    print_line(&match &results.model {
        Some(model) => format!("Cold runs were planned by {model}, from the goal alone."),
        None => {
            "No model was named, so each task's steps taught it: this measures acting and replay, not planning.".into()
        }
    })?;
    if let Some(budget) = results.budget {
        print_line(&format!("Each run had a budget of {budget} observations."))?;
    }
    if results.tasks.len() < results.chosen {
        print_line(&format!("Stopped after {} of {} tasks.", results.tasks.len(), results.chosen))?;
    }
    print_line(&format!(
        "{} of {} tasks passed, cold and then warm with other parameters.",
        results.passed, results.chosen
    ))
}

fn verdict(outcome: &Attempt) -> &str {
    match outcome.figures {
        Figures { successes: 1, .. } => "pass",
        Figures { false_dones: 1, .. } => "FALSE DONE",
        _ => "FAIL",
    }
}

fn row(task: &str, phase: &str, result: &str, figures: Figures) -> [String; 8] {
    [
        task.into(),
        phase.into(),
        result.into(),
        figures.false_dones.to_string(),
        figures.steps.to_string(),
        figures.model_calls.to_string(),
        (figures.input_tokens + figures.output_tokens).to_string(),
        format!("{:.1}", figures.elapsed_ms as f64 / 1000.0),
    ]
}
