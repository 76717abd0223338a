//! What a person sees on standard error: a line for each step, and on a terminal a spinner for the one under way.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use super::printable;
use console::{Style, Term};
use indicatif::{ProgressBar, ProgressStyle};
use surefoot::guard::Verdict;
use surefoot::learn::StageKind;
use surefoot::run::{Ask, Report};
use surefoot::services::memory::RunRecord;
use surefoot::state::{ItemState, TraceEntry};
use surefoot::task::Verb;

const SPINNER_FRAME: Duration = Duration::from_millis(80);

pub struct Progress {
    /// Draws nothing when standard error is not a terminal.
    spinner: ProgressBar,
    /// How many of the trace's entries have their line.
    shown: usize,
    is_silent: bool,
}

impl Progress {
    pub fn start(url: &str) -> Self {
        let style = ProgressStyle::with_template("{spinner:.cyan} {wide_msg}").expect("the template is valid");
        let progress = Self { spinner: ProgressBar::new_spinner().with_style(style), shown: 0, is_silent: false };
        progress.line(&format!("Opening {}", printable(url)));
        progress.doing("Starting the browser");
        progress.spinner.enable_steady_tick(SPINNER_FRAME);
        progress
    }

    /// For one of many runs, whose lines would mingle.
    pub fn silent() -> Self {
        Self { spinner: ProgressBar::hidden(), shown: 0, is_silent: true }
    }

    /// For one run of many: it prints no lines, and the step under way is the message of `bar`.
    pub fn within(bar: &ProgressBar) -> Self {
        bar.set_message("Starting the browser");
        Self { spinner: bar.clone(), shown: 0, is_silent: true }
    }

    pub fn doing(&self, what: &str) {
        self.spinner.set_message(what.to_owned());
    }

    /// The spinner would draw over the answer as it is typed.
    pub fn ask(&self, Ask { text, is_pause, stake }: &Ask) {
        self.spinner.disable_steady_tick();
        self.doing("");
        stake.values.iter().for_each(|(label, value)| self.line(&printable(&format!("  Entered {label}: {value}"))));
        stake.lines.iter().for_each(|line| self.line(&printable(&format!("  The page shows: {line}"))));
        let (lead, end) = if *is_pause {
            ("Paused:", "\nPress Enter to go on, or type \"no\" to stop.")
        } else {
            ("Allow", "? [y/N]")
        };
        self.line(&format!("{} {}{end}", paint().yellow().bold().apply_to(lead), printable(text)));
    }

    pub fn answered(&self) {
        self.doing("Looking at the page");
        self.spinner.enable_steady_tick(SPINNER_FRAME);
    }

    pub fn show(&mut self, trace: &[TraceEntry]) {
        for entry in trace.iter().skip(self.shown) {
            let (mark, style) = match entry.result {
                None => return self.doing(&describe(entry)),
                Some(Verdict::StateChanged) => ("✓", paint().green()),
                Some(Verdict::NoChange) if entry.action.reads() || entry.action == Verb::Expect => {
                    ("✓", paint().green())
                }
                Some(Verdict::NoChange) => ("=", paint().yellow()),
                Some(Verdict::Error) => ("✗", paint().red()),
            };
            let evidence = entry.evidence.as_deref().map(|text| format!(": {}", printable(text))).unwrap_or_default();
            self.line(&format!("{} {}{}", style.apply_to(mark), describe(entry), paint().dim().apply_to(evidence)));
            self.shown += 1;
        }
        self.doing("Looking at the page");
    }

    pub fn finish(mut self, report: &Report, saved_in: Option<&Path>) {
        self.show(&report.trace);
        self.spinner.finish_and_clear();

        let style = if report.status.is_success() { paint().green() } else { paint().red() };
        let status = serde_json::to_value(report.status).unwrap_or_default();
        let status = style.bold().apply_to(status.as_str().unwrap_or_default());
        let seconds = f64::from(report.elapsed_ms) / 1000.0;
        match &report.reason {
            Some(reason) => say(&format!("{status}: {}", printable(reason))),
            None => say(&format!("{status} in {seconds:.1} s")),
        }
        for (name, text) in report.writes.iter().filter_map(|write| write.fields.as_ref()).flatten() {
            say(&printable(&format!("  {name}: {text}")));
        }
        if !report.items.is_empty() {
            let count = |state| report.items.iter().filter(|item| item.state == state).count();
            let earlier = Some(count(ItemState::DoneEarlier)).filter(|count| *count > 0);
            let earlier = earlier.map(|count| format!(", and {count} by an earlier run")).unwrap_or_default();
            say(&format!("Items done: {}{earlier}", count(ItemState::Done)));
        }
        for gap in &report.unchecked {
            say(&format!("{}: {gap}", paint().yellow().bold().apply_to("not checked")));
        }
        for entry in report.trace.iter().filter(|entry| report.in_doubt.contains(&entry.step)) {
            let warning = paint().yellow().bold().apply_to("in doubt");
            say(&format!("{warning}: {} may have reached the server", describe(entry)));
        }
        if let Some(folder) = saved_in {
            say(&paint().dim().apply_to(format!("Saved in {}", folder.display())).to_string());
        }
    }

    fn line(&self, text: &str) {
        if !self.is_silent {
            self.spinner.suspend(|| say(text));
        }
    }
}

/// What the judge said, and what became of rules.
pub fn show_review(run: &RunRecord) {
    if let Some(judge) = &run.scores.judge {
        say(&format!("The judge gives {:.2}: {}", judge.score, printable(&judge.reasoning)));
    }
    let rules = &run.rules;
    for (fate, rules) in [("Rule kept", &rules.kept), ("Rule dropped", &rules.dropped), ("To try next", &rules.written)]
    {
        rules.iter().for_each(|rule| say(&format!("{}: {}", paint().cyan().apply_to(fate), printable(rule))));
    }
    for stage in run.stages.iter().filter(|stage| stage.has_failed) {
        let what = if stage.kind == StageKind::Judge { "The judge gave no verdict" } else { "No rule was learned" };
        warn(&printable(&format!("{what}: {}", stage.outcome)));
    }
}

pub fn heading(text: &str) {
    say(&paint().bold().apply_to(text).to_string());
}

pub fn warn(text: &str) {
    say(&paint().yellow().apply_to(text).to_string());
}

/// For news from a thread that does not have the spinner, which may be on the line.
pub fn note(text: &str) {
    let terminal = Term::stderr();
    if terminal.is_term() {
        let _ = terminal.clear_line();
    }
    say(&printable(text));
}

pub fn complain(error: &anyhow::Error) {
    say(&format!("{} {}", paint().red().bold().apply_to("error:"), printable(&format!("{error:#}"))));
}

/// Unlike `eprintln!`, this does not panic when the terminal has gone: the result must still be written.
pub fn say(text: &str) {
    let _ = writeln!(io::stderr(), "{text}");
}

fn paint() -> Style {
    Style::new().for_stderr()
}

fn describe(entry: &TraceEntry) -> String {
    printable(&format!("{}. {} {}", entry.step, entry.action, entry.target))
}
